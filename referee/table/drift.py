"""Notices that the camera has moved, from cards that all seem to slide at once."""

import cv2
import numpy as np

from referee.arrays import Array

MEMORY = 3.0  # seconds for which a card's last position counts
SLID = 0.1  # card widths


class Drift:
    def __init__(self) -> None:
        self._landmarks: dict[int, tuple[float, Array]] = {}

    def correction(self, t: float, cards: dict[int, Array]) -> Array | None:
        """Given where each clearly read card lies, the homography that puts them back, if the camera has moved."""
        known = [number for number in cards if number in self._landmarks and t - self._landmarks[number][0] < MEMORY]
        back = None
        if len(known) >= 3:
            now, before = np.array([cards[n] for n in known]), np.array([self._landmarks[n][1] for n in known])
            if (np.linalg.norm(now - before, axis=1) > SLID).mean() >= 0.7:
                fitted, agree = cv2.estimateAffinePartial2D(now, before, ransacReprojThreshold=2 * SLID)
                if fitted is None or agree.sum() < max(3, 0.6 * len(known)):
                    return None
                back = np.vstack([fitted, [0, 0, 1]])
        for number, point in cards.items():
            point = point if back is None else back[:2] @ [*point, 1]
            # A landmark stays put through small shifts, so that a slow slide adds up and is noticed.
            held = number in known and np.linalg.norm(point - self._landmarks[number][1]) < 3 * SLID
            self._landmarks[number] = (t, self._landmarks[number][1] if held and back is None else point)
        return back
