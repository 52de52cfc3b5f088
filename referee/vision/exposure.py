"""Brings a dim picture up to the brightness that the finders know best."""

import numpy as np

from referee.arrays import Picture

WHITE = 225
MOST_GAIN = 4


def gain_for(picture: Picture) -> float:
    step = max(min(picture.shape[:2]) // 48, 1)
    brightest = np.percentile(picture[::step, ::step].max(2), 98.5)
    return float(np.clip(WHITE / max(brightest, 1), 1, MOST_GAIN))
