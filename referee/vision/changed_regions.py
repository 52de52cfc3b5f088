"""Where the table itself has changed, as opposed to where arms and their shadows have passed."""

import cv2
import numpy as np

from referee.base.arrays import Array, Picture

CHANGE = 0.2  # in the logarithm of brightness
_LOGARITHM = np.log(np.arange(256, dtype=np.float32) + 30)


class ChangedRegions:
    def __init__(self) -> None:
        self._seen: Array | None = None

    def since_last_look(self, picture: Picture, hidden: Array) -> Array:
        """`picture` has twice the cells of `hidden` each way; the answer has as many as `hidden`."""
        # Fine detail in logarithms is the same in shade and in light. In green, red pips are as dark as black ones.
        level = cv2.LUT(cv2.extractChannel(picture, 1), _LOGARITHM)
        detail = cv2.subtract(level, cv2.blur(level, (3, 3)))
        if self._seen is None:
            self._seen = detail
            return np.ones_like(hidden)
        clear = 1 - cv2.dilate(
            cv2.resize(hidden.view(np.uint8), detail.shape[::-1], interpolation=cv2.INTER_NEAREST), np.ones((3, 3))
        )
        changed = (cv2.absdiff(detail, self._seen) > CHANGE) & clear.view(bool)
        # The rest keeps its old look, so that a slow change adds up.
        cv2.copyTo(detail, cv2.dilate(changed.view(np.uint8), np.ones((5, 5))) * clear, self._seen)
        return np.asarray(cv2.resize(changed.view(np.uint8) * 4, hidden.shape[::-1], interpolation=cv2.INTER_AREA) > 0)
