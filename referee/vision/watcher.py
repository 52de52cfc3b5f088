"""Turns frames of a known table into sightings."""

from dataclasses import replace

import cv2
import numpy as np

from referee.arrays import Array, Picture
from referee.sources.frame import Frame
from referee.table import shapes
from referee.table.drift import Drift
from referee.table.layout import Layout
from referee.vision.arms import ArmMask, ArmOwners, HandOrder
from referee.vision.changes import Changes
from referee.vision.networks import Networks
from referee.vision.prepared_frame import PreparedFrame
from referee.vision.sighting import CELLS, FREE, Sighting
from referee.vision.table_cards import RETRY, TableCards

STILL = 14  # levels, once the view is brightened, by which some cell must differ for a frame to be looked at


class Watcher:
    def __init__(self, networks: Networks, layout: Layout) -> None:
        self.layout = layout
        self._networks = networks
        # An even number of cells keeps the arm network's input a multiple of its stride.
        columns, rows = (2 * int(np.ceil(reach * CELLS)) for reach in layout.reach)
        self._grid = (columns, rows)
        self._arm_mask, self._owners, self._hand_order = ArmMask(), ArmOwners((rows, columns), layout.row), HandOrder()
        self._changes, self._cards, self._drift = Changes(), TableCards(networks, (rows, columns)), Drift()
        self._in_view: Array | None = None
        self._gain = 0.0
        self._prepared: dict[float, PreparedFrame] = {}
        self._prepared_cells: Picture | None = None
        self._looked: tuple[Picture, Sighting] | None = None

    def prepare(self, frame: Frame) -> None:
        """May be called on another thread, before `look`. It changes how soon that answers, and never what."""
        prepared = PreparedFrame(self._networks, frame, self.layout, self._grid)
        before, self._prepared_cells = self._prepared_cells, prepared.cells
        if before is None or prepared.gain * cv2.norm(prepared.cells, before, cv2.NORM_INF) >= STILL:
            prepared.arm_odds()
        self._prepared[frame.t] = prepared

    def look(self, frame: Frame, arms_only: bool = False) -> Sighting:
        prepared = self._prepared.get(frame.t)
        for t in [t for t in list(self._prepared) if t <= frame.t]:
            del self._prepared[t]
        if prepared is None or prepared.layout is not self.layout:
            prepared = PreparedFrame(self._networks, frame, self.layout, self._grid)
        self._gain += (prepared.gain - self._gain) * (0.2 if self._gain else 1)
        view, cells = prepared.view, cv2.convertScaleAbs(prepared.cells, alpha=self._gain)
        view.gain = self._gain
        if self._looked:
            before, sighting = self._looked
            if frame.t - sighting.t < 2 * RETRY and cv2.norm(cells, before, cv2.NORM_INF) < STILL:
                return sighting.replaced(t=frame.t)
        arms = self._arm_mask.arms(prepared.arm_odds(), cells)
        sighting = Sighting(frame.t, [], self._owners.assign(arms, self._cells_in_view(frame.picture)))
        sighting = sighting.replaced(upper=self._hand_order.upper(sighting, cells))
        if arms_only:
            return sighting
        changed = self._changes.since_last_look(cells, sighting.arms != FREE)
        sighting = self._cards.added_to(sighting, view, changed)
        self._looked = (cells, sighting)
        return self._steadied(sighting)

    def _cells_in_view(self, picture: Picture) -> Array:
        if self._in_view is None:
            columns, rows = self._grid
            to_cells = np.array([[CELLS, 0, columns / 2 - 0.5], [0, CELLS, rows / 2 - 0.5], [0, 0, 1]])
            whole = np.ones(picture.shape[:2], np.uint8)
            self._in_view = (
                cv2.warpPerspective(whole, to_cells @ self.layout.to_table, self._grid, flags=cv2.INTER_NEAREST) > 0
            )
        return self._in_view

    def _steadied(self, sighting: Sighting) -> Sighting:
        read = ((card, card.chances) for card in sighting.cards if card.chances is not None and card.score > 0.6)
        back = self._drift.correction(sighting.t, {int(c.argmax()): card.middle for card, c in read if c.max() > 0.8})
        if back is None:
            return sighting
        self.layout = replace(self.layout, to_table=back @ self.layout.to_table)
        self._looked, self._in_view, self._cards = None, None, TableCards(self._networks, self._grid[::-1])
        cards = [replace(card, corners=shapes.moved(card.corners, back)) for card in sighting.cards]
        return sighting.replaced(cards=cards, indices=())
