"""Tells a frozen camera from a still table. An unplugged camera can repeat its last picture for ever."""

import numpy as np

from referee.base.arrays import Picture

SAMPLE_STEP = 16  # pixels
GRAIN_SHARE = 0.3  # of the pixels, which a sensor's grain changes in every frame
GRAINY_FRAMES = 10  # running, after which a camera is known to have grain
MOST_COPIES = 3  # that a virtual camera makes of each picture, to keep up its own frame rate


class FreezeWatch:
    """Grain never repeats. But a virtual camera or a compressed stream may have none, and repeats a still table."""

    def __init__(self) -> None:
        self._before: Picture = np.zeros(0)
        self._grainy_frames = 0
        self._copies = 0

    def is_fresh(self, picture: Picture) -> bool:
        sample = picture[::SAMPLE_STEP, ::SAMPLE_STEP, 1].copy()
        changed = float(np.mean(sample != self._before)) if sample.shape == self._before.shape else 1
        self._before = sample
        if changed:
            self._grainy_frames = self._grainy_frames + 1 if changed > GRAIN_SHARE else 0
            self._copies = 0
            return True
        if self._grainy_frames >= GRAINY_FRAMES:
            return False
        self._copies += 1
        if self._copies > MOST_COPIES:
            self._grainy_frames = 0
        return True
