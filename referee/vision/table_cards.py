"""Reads the cards on a known table, doing again only what has changed."""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.arrays import Array, Picture
from referee.sources.frame import Frame
from referee.table import shapes
from referee.table.layout import Layout
from referee.vision.formats import Kind
from referee.vision.networks import Networks
from referee.vision.sighting import CELLS, SeenCard, Sighting

REREAD = 1.0  # seconds after which even an unchanged card is read again
CHANGE = 26  # levels by which a cell over a card must differ for the card to be read again
REMEMBERED = 0.4  # the finder's score for a place where it saw a card before and sees none now


@dataclass(frozen=True, eq=False)
class _Read:
    t: float
    card: SeenCard
    patch: Picture


class TableCards:
    def __init__(self, networks: Networks) -> None:
        self._networks = networks
        self._reads: list[_Read] = []
        self._under_arms: list[SeenCard] = []

    def read(
        self, frame: Frame, layout: Layout, outlines: Array, scores: Array, cells: Picture, arms: Sighting
    ) -> list[SeenCard]:
        """`outlines` are the finder's, on the table. `cells` is a small view of it, two to a cell of the arms' grid."""
        sized = abs(np.log(shapes.width(outlines) + 1e-6)) < 0.3
        wanted = [SeenCard(outline, score, None) for outline, score in zip(outlines[sized], scores[sized], strict=True)]
        # The finder blinks, and the reader can tell whether a card is still there.
        before, self._under_arms = [r.card for r in self._reads if r.card.score > 0.45] + self._under_arms, []
        for card in before:
            if arms.hidden(card.corners) > 0.4:
                if all(abs(card.middle - other.middle) > 0.8 for other in self._under_arms):
                    self._under_arms.append(card)
            elif all(abs(card.middle - other.middle) > 0.8 for other in wanted):
                wanted.append(SeenCard(card.corners, REMEMBERED, None))

        kept = [self._unchanged(frame.t, card, cells) for card in wanted]
        fresh = [card for card, read in zip(wanted, kept, strict=True) if read is None]
        in_picture = shapes.moved(np.array([card.corners for card in fresh]), np.linalg.inv(layout.to_table))
        readings = self._networks.read_cards(frame.picture, in_picture)
        self._reads = [read for read in dict.fromkeys(kept) if read]
        for card, kinds, chances in zip(fresh, readings.kinds, readings.cards, strict=True):
            face_down = kinds[Kind.BACK] > kinds[Kind.FACE]
            score = float(np.sqrt(card.score) * kinds[Kind.BACK if face_down else Kind.FACE])
            seen = SeenCard(card.corners, score, None if face_down else chances)
            self._reads.append(_Read(frame.t, seen, _patch(cells, card.middle)))
        return [read.card for read in self._reads if read.card.score > 0.1]

    def _unchanged(self, t: float, card: SeenCard, cells: Picture) -> _Read | None:
        for read in self._reads:
            sure = read.card.score > 0.6 and (read.card.chances is None or read.card.chances.max() > 0.9)
            # A poor reading is worth another try sooner.
            if t - read.t < REREAD * (1 if sure else 0.1) and abs(read.card.middle - card.middle) < 0.06:
                patch = _patch(cells, read.card.middle)
                if patch.size and cv2.norm(patch, read.patch, cv2.NORM_INF) < CHANGE:
                    return read
        return None


def _patch(cells: Picture, middle: complex) -> Picture:
    """The cells over a card and a little around it."""
    x, y = int(middle.real * 2 * CELLS + cells.shape[1] / 2), int(middle.imag * 2 * CELLS + cells.shape[0] / 2)
    return cells[max(y - 7, 0) : max(y + 8, 0), max(x - 6, 0) : max(x + 7, 0)]
