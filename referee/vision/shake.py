"""Follows a camera that shakes, by the marks on the table and its cards, so that what lies still seems to."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from referee.base.arrays import Array, Picture
from referee.table import shapes
from referee.table.layout import Layout
from referee.vision.formats import ARM_CARD_WIDTH

# In seconds.
CHECK_EVERY = 0.25  # while the camera stands still; otherwise every frame is checked
SETTLED_AFTER = 1.5  # with no movement, it stands still
MARKS_KEPT = 1.5

MOST_MARKS, FEWEST_MARKS = 50, 10
FAINTEST_MARK = 0.02  # as a share of the plainest
AGREEING = 0.3  # the least share of the marks that must move as one; the rest are under hands, or on cards in play

# In card widths.
MARKS_APART = 0.4
MOVED = 0.025  # any less is left uncorrected
AGREE_WITHIN = 0.04
LEAST_SPREAD = 0.9  # of the marks that agree, as a standard deviation: more than those of one sliding heap

_WINDOW, _HALVINGS = (11, 11), 2
_CLEAR_OF_ARMS = np.ones((5, 5), np.uint8)


class _Marks(NamedTuple):
    t: float
    grey: Picture
    pixels: Array


class Shake:
    """Its pictures are grey, straightened at ARM_CARD_WIDTH, and centred on the middle of the table."""

    def __init__(self) -> None:
        self._marks: _Marks | None = None
        self._checked_at = self._moved_at = -math.inf

    @property
    def is_moving(self) -> bool:
        return self._checked_at - self._moved_at < SETTLED_AFTER

    def remember(self, t: float, grey: Picture, clear: Array) -> None:
        """Picks marks to go by, if the last are old. `clear` is a grid that is true wherever the table shows."""
        if self._marks and t - self._marks.t < MARKS_KEPT:
            return
        mask = cv2.resize(cv2.erode(clear.view(np.uint8), _CLEAR_OF_ARMS), grey.shape[::-1])
        pixels = cv2.goodFeaturesToTrack(grey, MOST_MARKS, FAINTEST_MARK, MARKS_APART * ARM_CARD_WIDTH, mask=mask)
        self._marks = None if pixels is None else _Marks(t, grey, pixels.reshape(-1, 2))

    def correction(self, t: float, grey: Picture, layout: Layout) -> Array | None:
        """If the camera has moved, the `to_table` that puts the marks back. `layout` is what straightened `grey`."""
        marks = self._marks
        if marks is None or (not self.is_moving and t - self._checked_at < CHECK_EVERY):
            return None
        self._checked_at = t
        flowed, found, _ = cv2.calcOpticalFlowPyrLK(
            marks.grey, grey, marks.pixels, marks.pixels.copy(), winSize=_WINDOW, maxLevel=_HALVINGS
        )
        middle = np.array(grey.shape[::-1]) / 2 - 0.5
        before, now = ((pixels[found.ravel() == 1] - middle) / ARM_CARD_WIDTH for pixels in (marks.pixels, flowed))
        shifts = np.linalg.norm(now - before, axis=1)
        if len(now) < FEWEST_MARKS or np.median(shifts) < MOVED:
            return None
        # A camera that turns a little slides and turns its picture, whatever that does to the straightened table.
        back, agree = cv2.estimateAffinePartial2D(
            shapes.moved(now, layout.to_picture),
            shapes.moved(before, layout.to_picture),
            ransacReprojThreshold=AGREE_WITHIN * layout.card_width,
        )
        agree = agree.ravel() == 1
        enough = agree.sum() >= max(FEWEST_MARKS, AGREEING * len(now))
        if not enough or np.linalg.norm(before[agree].std(0)) < LEAST_SPREAD or np.median(shifts[agree]) < MOVED:
            return None
        self._moved_at = t
        return np.asarray(layout.to_table @ np.vstack([back, (0, 0, 1)]))
