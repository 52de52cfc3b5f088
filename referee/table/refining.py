"""Fits the plane again as play goes on. A table that was found from a few cards is truly flat only near those."""

import math

import cv2
import numpy as np

from referee.base.arrays import Array
from referee.table import shapes
from referee.table.plane import MOST_MISFIT, flattening, misfit

EVERY = 1.0  # seconds between looks at which cards lie still
AT_REST = 0.06  # card widths, from one of those looks to the next
FEWEST_OUTLINES = 6
BETTER_BY, BY_AT_LEAST = 1.3, 0.015  # times less mean misfit, and so much less, for a new plane to be worth having
LONGEST_STEP = 0.35  # card widths that one correction may move a card, so that it stays at its place


class PlaneRefiner:
    def __init__(self) -> None:
        self._looked_at = -math.inf
        self._middles: dict[int, Array] = {}  # of each card at the last look
        self._outlines: dict[tuple[int, int], Array] = {}  # of the last card to lie in each square of the table

    def correction(self, t: float, cards: dict[int, Array], to_picture: Array) -> Array | None:
        """Given the outline of each card in plain view, the homography that makes them truer, if there is one."""
        if t - self._looked_at < EVERY:
            return None
        self._looked_at = t
        self._note_those_at_rest(cards)
        if len(self._outlines) < FEWEST_OUTLINES:
            return None
        outlines = np.array(list(self._outlines.values()), float)
        back = _to_better_plane(outlines, to_picture)
        if back is not None:
            self._outlines = dict(zip(self._outlines, shapes.moved(outlines, back), strict=True))
        return back

    def _note_those_at_rest(self, cards: dict[int, Array]) -> None:
        before, self._middles = self._middles, {number: corners.mean(0) for number, corners in cards.items()}
        for number, (x, y) in self._middles.items():
            if number in before and math.dist(before[number], (x, y)) < AT_REST:
                self._outlines[round(x), round(y)] = cards[number]


def _to_better_plane(outlines: Array, to_picture: Array) -> Array | None:
    flat = flattening(shapes.moved(outlines, to_picture))
    if flat is None:
        return None
    refitted = shapes.moved(outlines, flat @ to_picture)
    old, new = (np.minimum(misfit(on_table), MOST_MISFIT).mean() for on_table in (outlines, refitted))
    if old < max(BETTER_BY * new, new + BY_AT_LEAST):
        return None
    # The new plane is laid on the old one so that the cards move least: the orthogonal Procrustes problem.
    corners, refitted = outlines.reshape(-1, 2), refitted.reshape(-1, 2) - refitted.mean((0, 1))
    left, _, right = np.linalg.svd(refitted.T @ corners)
    steps = refitted @ left @ right + corners.mean(0) - corners
    share = min(LONGEST_STEP / np.linalg.norm(steps, axis=1).max(), 1)
    back: Array | None = cv2.findHomography(corners, corners + share * steps)[0]
    return back
