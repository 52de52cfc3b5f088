"""Brings a dim picture up to the brightness that the finders know best."""

import numpy as np

from referee.arrays import Picture

WHITE = 225
MOST_GAIN = 4


def gain_for(picture: Picture) -> float:
    step = max(min(picture.shape[:2]) // 40, 1)
    darker = np.bincount(picture[::step, ::step].ravel()).cumsum()
    brightest = int(np.searchsorted(darker, 0.993 * darker[-1]))
    return min(max(WHITE / max(brightest, 1), 1), MOST_GAIN)
