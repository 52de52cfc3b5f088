"""What the networks take and give. Training and inference both read it from here."""

from enum import IntEnum
from typing import NamedTuple


class Crop(NamedTuple):
    size: tuple[int, int]
    margin: float


CARD_CROP = Crop((72, 96), 1.1)
INDEX_CROP = Crop((32, 48), 1.3)
FIT_CROP = Crop((64, 80), 1.35)
FIT_GAIN = 8  # the fitter gives its corrections so many times too big, which suits training
CROPS = {"card-reader": CARD_CROP, "index-reader": INDEX_CROP}
FINDER_CARD_WIDTH = 40  # pixels, when the scale is known
ARM_CARD_WIDTH = 20  # pixels to a card's width in what the arm network sees
ARM_STRIDE = 4


class Kind(IntEnum):
    """A reader gives 13 ranks, 4 suits, then these, then the features that it went by."""

    FACE = 0
    BACK = 1
    JOKER = 2
    NOTHING = 3  # not a card, or not the uppermost one
