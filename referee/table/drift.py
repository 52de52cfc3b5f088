"""Notices that the camera has moved, from cards that all seem to slide at once."""

import cv2
import numpy as np

from referee.base.arrays import Array

MEMORY = 3.0  # seconds for which a card's last position counts
SLID = 0.12  # card widths


class Drift:
    def __init__(self) -> None:
        self._landmarks: dict[int, tuple[float, complex]] = {}

    def correction(self, t: float, cards: dict[int, complex]) -> Array | None:
        """Given where each clearly read card lies, the homography that puts them back, if the camera has moved."""
        known = {n: self._landmarks[n][1] for n in cards if n in self._landmarks and t - self._landmarks[n][0] < MEMORY}
        back = None
        if len(known) >= 3 and sum(abs(cards[n] - known[n]) > SLID for n in known) >= 0.7 * len(known):
            now, before = (np.array([(points[n].real, points[n].imag) for n in known]) for points in (cards, known))
            fitted, agree = cv2.estimateAffinePartial2D(now, before, ransacReprojThreshold=2 * SLID)
            if fitted is None or agree.sum() < max(3, 0.6 * len(known)):
                return None
            back = np.vstack([fitted, [0, 0, 1]])
        for number, point in cards.items():
            if back is not None:
                point = complex(*back[:2] @ (point.real, point.imag, 1))
            elif number in known and abs(point - known[number]) < 3 * SLID:
                point = known[number]  # a landmark stays put through small shifts, so that a slow slide adds up
            self._landmarks[number] = (t, point)
        return back
