"""Turns frames of a known table into sightings."""

from dataclasses import replace

import cv2
import numpy as np

from referee.base.arrays import Array, Picture
from referee.media.frame import Frame
from referee.table import shapes
from referee.table.drift import Drift
from referee.table.layout import Layout
from referee.table.refining import PlaneRefiner
from referee.table.sighting import CELLS, FREE, Sighting
from referee.vision.arms import ArmMask, ArmOwners, HandOrder
from referee.vision.changed_regions import ChangedRegions
from referee.vision.networks import Networks
from referee.vision.prepared_frame import PreparedFrame
from referee.vision.shake import Shake
from referee.vision.table_cards import RETRY, TableCards

STILL = 14  # levels, once the view is brightened, by which some cell must differ for a frame to be looked at
REUSED_FOR = 2 * RETRY  # seconds, after which even a still table is looked at again
GAIN_SMOOTHING = 0.2  # the weight of the latest frame's brightness
CLEAR_SCORE, CLEAR_NAME = 0.6, 0.8  # of a card that the plane may be corrected by
IN_PLAIN_VIEW = 0.1  # the most of such a card that may be hidden, for its shape to count


class Watcher:
    def __init__(self, networks: Networks, layout: Layout) -> None:
        self.layout = layout
        self._networks = networks
        # An even number of cells keeps the arm network's input a multiple of its stride.
        columns, rows = (2 * int(np.ceil(reach * CELLS)) for reach in layout.reach)
        self._grid = (columns, rows)
        self._arm_mask, self._owners, self._hand_order = ArmMask(), ArmOwners((rows, columns), layout.row), HandOrder()
        self._changes, self._cards = ChangedRegions(), TableCards(networks, (rows, columns))
        self._shake, self._drift, self._refiner = Shake(), Drift(), PlaneRefiner()
        self._in_view: Array | None = None
        self._gain = 0.0
        self._prepared: dict[float, PreparedFrame] = {}
        self._prepared_cells: Picture | None = None
        self._looked: tuple[Picture, Sighting] | None = None

    def prepare(self, frame: Frame) -> None:
        """May be called on another thread, before `look`. It changes how soon that answers, and never what."""
        if self._shake.is_moving:  # the layout will have changed by then
            return
        prepared = PreparedFrame(self._networks, frame, self.layout, self._grid)
        before, self._prepared_cells = self._prepared_cells, prepared.cells
        if before is None or prepared.gain * cv2.norm(prepared.cells, before, cv2.NORM_INF) >= STILL:
            prepared.arm_odds()
        self._prepared[frame.t] = prepared

    def look(self, frame: Frame, arms_only: bool = False) -> Sighting:
        """With `arms_only` no cards are read, and the layout stays as it is."""
        prepared = self._as_prepared(frame)
        if not arms_only and (to_table := self._shake.correction(frame.t, prepared.grey, self.layout)) is not None:
            self.layout, self._in_view = replace(self.layout, to_table=to_table), None
            prepared = self._as_prepared(frame)
        self._gain += (prepared.gain - self._gain) * (GAIN_SMOOTHING if self._gain else 1)
        view, cells = prepared.view, cv2.convertScaleAbs(prepared.cells, alpha=self._gain)
        view.gain = self._gain
        if self._looked:
            before, sighting = self._looked
            if frame.t - sighting.t < REUSED_FOR and cv2.norm(cells, before, cv2.NORM_INF) < STILL:
                return sighting.replaced(t=frame.t)  # nothing has moved, so the last look still holds
        arms = self._arm_mask.arms(prepared.arm_odds(), cells)
        sighting = Sighting(frame.t, [], self._owners.assign(arms, self._cells_in_view(frame.picture)))
        sighting = sighting.replaced(upper=self._hand_order.upper(sighting, cells))
        if arms_only:
            return sighting
        changed = self._changes.since_last_look(cells, sighting.arms != FREE)
        sighting = self._cards.added_to(sighting, view, changed)
        self._looked = (cells, sighting)
        self._shake.remember(frame.t, prepared.grey, clear=sighting.arms == FREE)
        return self._on_a_truer_plane(sighting)

    def _as_prepared(self, frame: Frame) -> PreparedFrame:
        prepared = self._prepared.get(frame.t)
        for t in [t for t in list(self._prepared) if t <= frame.t]:
            del self._prepared[t]
        if prepared is None or prepared.layout is not self.layout:
            return PreparedFrame(self._networks, frame, self.layout, self._grid)
        return prepared

    def _cells_in_view(self, picture: Picture) -> Array:
        if self._in_view is None:
            columns, rows = self._grid
            to_cells = np.array([[CELLS, 0, columns / 2 - 0.5], [0, CELLS, rows / 2 - 0.5], [0, 0, 1]])
            whole = np.ones(picture.shape[:2], np.uint8)
            self._in_view = (
                cv2.warpPerspective(whole, to_cells @ self.layout.to_table, self._grid, flags=cv2.INTER_NEAREST) > 0
            )
        return self._in_view

    def _on_a_truer_plane(self, sighting: Sighting) -> Sighting:
        """Corrects the layout if the cards show that the camera was knocked, or that the plane is not quite theirs."""
        faces = ((card, card.chances) for card in sighting.cards if card.chances is not None)
        clear = {int(c.argmax()): card for card, c in faces if card.score > CLEAR_SCORE and c.max() > CLEAR_NAME}
        whole = {n: card.corners for n, card in clear.items() if sighting.hidden(card.corners) < IN_PLAIN_VIEW}
        if (back := self._drift.correction(sighting.t, {n: card.middle for n, card in clear.items()})) is not None:
            self._refiner = PlaneRefiner()
        elif (back := self._refiner.correction(sighting.t, whole, self.layout.to_picture)) is not None:
            self._drift = Drift()
        else:
            return sighting
        self._shake = Shake()
        self.layout = replace(self.layout, to_table=back @ self.layout.to_table)
        self._looked, self._in_view, self._cards = None, None, TableCards(self._networks, self._grid[::-1])
        cards = [replace(card, corners=shapes.moved(card.corners, back)) for card in sighting.cards]
        return sighting.replaced(cards=cards, indices=())
