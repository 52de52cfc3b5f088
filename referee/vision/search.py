"""Looks for a dealt Spit table."""

import numpy as np

from referee.rules.position import PLACES
from referee.sources.frame import Frame
from referee.table import shapes
from referee.table.layout import Layout, find_layout
from referee.vision.networks import Networks
from referee.vision.photos import uncovered_cards

EVERY = 0.4  # seconds between looks
PATIENCE = 1.5  # how long fewer than ten face-up piles must stay the same to count as a finished deal


class TableSearch:
    def __init__(self, networks: Networks) -> None:
        self.cards_seen = 0  # the most in one picture
        self.in_play = False  # whether the table that was found had cards in the centre
        self._networks = networks
        self._next = 0.0
        self._steady: tuple[float, list[int]] = (0.0, [])

    def look(self, frame: Frame, fresh_deal: bool) -> Layout | None:
        """With `fresh_deal`, the last round's piles are passed over: the centre must be bare."""
        if frame.t < self._next:
            return None
        self._next = frame.t + EVERY
        cards = uncovered_cards(self._networks, frame.picture)
        self.cards_seen = max(self.cards_seen, len(cards))
        outlines, face_up = np.array([card.corners for card in cards]), np.array([c.card != "back" for c in cards])
        layout = find_layout(outlines, face_up)
        if layout is None:
            self._steady = (frame.t, [])
            return None
        middles = shapes.moved(outlines.mean(1), layout.to_table)
        inside = (abs(middles) < layout.reach).all(1)
        owners = [layout.owner(complex(*middle)) for middle in middles[face_up & inside]]
        faces = [owners.count(0), owners.count(1), owners.count(None)]
        self.in_play = faces[2] > 0
        if self.in_play and fresh_deal:
            return None
        piles = [len(places) for places in layout.places]
        if faces != self._steady[1]:
            self._steady = (frame.t, faces)
        # While any pile is face down and the centre is bare, the deal is still going on.
        dealt = faces[:2] == piles or faces[2]
        waited = frame.t - self._steady[0] >= PATIENCE or (faces[2] and sum(piles) >= 8)
        return layout if dealt and (piles == [PLACES, PLACES] or waited) else None
