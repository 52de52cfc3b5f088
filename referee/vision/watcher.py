"""Turns frames of a known table into sightings."""

from dataclasses import replace

import cv2
import numpy as np

from referee.arrays import Array, Picture
from referee.sources.frame import Frame
from referee.table import shapes
from referee.table.drift import Drift
from referee.table.layout import Layout
from referee.vision.arms import ArmOwners, Stillness
from referee.vision.exposure import gain_for
from referee.vision.formats import ARM_CARD_WIDTH, ARM_STRIDE
from referee.vision.networks import Networks
from referee.vision.sighting import CELLS, Sighting
from referee.vision.table_cards import REREAD, TableCards

VIEW = 40  # pixels to a card's width in the straightened view
CHANGE = 14  # levels, once the view is brightened, by which a cell must differ to be looked at again


class Watcher:
    def __init__(self, networks: Networks, layout: Layout) -> None:
        self.layout = layout
        self._networks = networks
        # An even number of cells keeps every network's input a multiple of its stride.
        columns, rows = (2 * int(np.ceil(reach * CELLS)) for reach in layout.reach)
        self._grid = (columns, rows)
        self._size = (columns * VIEW // CELLS, rows * VIEW // CELLS)
        self._to_view = np.array([[VIEW, 0, self._size[0] / 2 - 0.5], [0, VIEW, self._size[1] / 2 - 0.5], [0, 0, 1]])
        self._owners = ArmOwners((rows, columns), layout.row)
        self._drift = Drift()
        self._stillness = Stillness()
        self._cards = TableCards(networks)
        self._gain = 0.0
        self._looked: tuple[Picture, Sighting] | None = None

    def look(self, frame: Frame) -> Sighting:
        view = self._view(frame.picture)
        small = cv2.resize(view, None, fx=ARM_CARD_WIDTH / VIEW, fy=ARM_CARD_WIDTH / VIEW, interpolation=cv2.INTER_AREA)
        cells = cv2.resize(small, None, fx=2 / ARM_STRIDE, fy=2 / ARM_STRIDE, interpolation=cv2.INTER_AREA)
        if self._looked:
            before, sighting = self._looked
            if frame.t - sighting.t < REREAD and cv2.absdiff(cells, before).max() < CHANGE:
                return replace(sighting, t=frame.t)
        arms = self._stillness.arms(self._networks.find_arms(small), cells)
        sighting = Sighting(frame.t, [], self._owners.assign(arms, self._in_view(frame.picture)))
        outlines, scores = self._networks.find_cards(view, 0.12)
        outlines = shapes.moved(outlines, np.linalg.inv(self._to_view))
        sighting = replace(sighting, cards=self._cards.read(frame, self.layout, outlines, scores, cells, sighting))
        self._looked = (cells, sighting)
        return self._steadied(sighting)

    def _view(self, picture: Picture) -> Picture:
        """The table from above, at an even brightness."""
        to_view = self._to_view @ self.layout.to_table
        unit = shapes.moved(np.array([[0.0, 0], [1, 0]]), np.linalg.inv(self.layout.to_table))
        card_width = np.linalg.norm(unit[1] - unit[0])
        while card_width > 1.4 * VIEW:  # warping straight down would alias
            h, w = picture.shape[0] // 2, picture.shape[1] // 2
            picture = cv2.resize(picture[: 2 * h, : 2 * w], (w, h), interpolation=cv2.INTER_AREA)
            to_view, card_width = to_view @ np.array([[2, 0, 0.5], [0, 2, 0.5], [0, 0, 1]]), card_width / 2
        view = cv2.warpPerspective(picture, to_view, self._size, borderMode=cv2.BORDER_REPLICATE)
        self._gain += (gain_for(view) - self._gain) * (0.2 if self._gain else 1)
        return cv2.convertScaleAbs(view, alpha=self._gain)

    def _in_view(self, picture: Picture) -> Array:
        columns, rows = self._grid
        to_cells = np.array([[CELLS, 0, columns / 2 - 0.5], [0, CELLS, rows / 2 - 0.5], [0, 0, 1]])
        whole = np.ones((picture.shape[0] // 8, picture.shape[1] // 8), np.uint8)
        warp = to_cells @ self.layout.to_table @ np.diag([8, 8, 1])
        return cv2.warpPerspective(whole, warp, self._grid, flags=cv2.INTER_NEAREST).astype(bool)

    def _steadied(self, sighting: Sighting) -> Sighting:
        clear = {
            int(card.chances.argmax()): card.corners.mean(0)
            for card in sighting.cards
            if card.chances is not None and card.score * card.chances.max() > 0.6 and sighting.hidden(card.corners) < 0.1
        }
        back = self._drift.correction(sighting.t, clear)
        if back is None:
            return sighting
        self.layout = replace(self.layout, to_table=back @ self.layout.to_table)
        self._looked = None
        cards = [replace(card, corners=shapes.moved(card.corners, back)) for card in sighting.cards]
        return replace(sighting, cards=cards)
