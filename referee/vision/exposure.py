"""Brings a dim picture up to the brightness that the finders know best."""

import numpy as np

from referee.base.arrays import Picture

WHITE = 225  # the level, out of 255, that the brightest part is brought to
BELOW_WHITE = 0.993  # the share of the picture that is darker than that part
MOST_GAIN = 4
SAMPLES = 40  # pixels looked at, along the shorter side


def gain_for(picture: Picture) -> float:
    step = max(min(picture.shape[:2]) // SAMPLES, 1)
    darker = np.bincount(picture[::step, ::step].ravel()).cumsum()
    brightest = int(np.searchsorted(darker, BELOW_WHITE * darker[-1]))
    return min(max(WHITE / max(brightest, 1), 1), MOST_GAIN)
