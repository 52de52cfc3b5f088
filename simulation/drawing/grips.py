"""The shape of the fingers in each grip. Angles are in degrees."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from referee.base.arrays import Array
from simulation.moment import Grip


@dataclass(frozen=True)
class Shape:
    """Each array has a row for the thumb and then for each finger, with a column for each bone from the palm out."""

    spread: Array  # how far each bone points towards the thumb's side
    droop: Array  # how far each bone points below the back of the hand
    roll: float  # 0 is palm down, 90 thumb up and 180 palm up
    thumb_on_top: float  # 1 when the thumb lies on a card with the fingers beneath it, 0 when the fingers lie on it

    def towards(self, other: "Shape", share: float) -> "Shape":
        return Shape(
            self.spread + (other.spread - self.spread) * share,
            self.droop + (other.droop - self.droop) * share,
            self.roll + (other.roll - self.roll) * share,
            self.thumb_on_top + (other.thumb_on_top - self.thumb_on_top) * share,
        )

    def varied(self, rng: Generator, by: float) -> "Shape":
        """Somebody's own way of making this shape, with each joint off by about `by` degrees."""
        fanned = np.array([[1.0], [0.6], [0.1], [-0.4], [-1.0]]) * rng.normal(0, 0.7 * by)
        bends = rng.normal(0, by, (5, 1)) * 0.5 + rng.normal(0, by, 3) * 0.7
        droop = np.maximum(self.droop + bends.cumsum(1), -8)
        return Shape(self.spread + fanned, droop, self.roll + rng.normal(0, 1.3 * by), self.thumb_on_top)


Bones = tuple[float, float, float]


def _shape(index: Bones, little: Bones, fan: float, thumb: tuple[Bones, Bones], roll: float, on_top: bool) -> Shape:
    """From the bend at each joint of the index and little fingers, and the thumb's spread and droop."""
    fingers = np.linspace(index, little, 4).cumsum(1)
    fanned = np.array([[0.6], [0.0], [-0.55], [-1.3]]) * fan * np.ones(3)
    return Shape(np.vstack([thumb[0], fanned]), np.vstack([thumb[1], fingers]), roll, float(on_top))


SHAPES = {
    Grip.RELAXED: _shape((14, 22, 12), (24, 36, 18), 6, ((42, 26, 14), (28, 28, 26)), 14, False),
    Grip.PRESS: _shape((22, 16, 8), (16, 20, 10), 8, ((46, 34, 26), (26, 28, 22)), 5, False),
    Grip.PINCH: _shape((28, 28, 12), (34, 52, 26), 3, ((34, 8, -6), (38, 36, 30)), 24, False),
    Grip.SIDE: _shape((36, 42, 20), (56, 68, 32), 1, ((42, 16, 2), (28, 28, 36)), 66, True),
    Grip.CORNER: _shape((34, 38, 16), (48, 62, 30), 2, ((38, 12, -2), (32, 32, 32)), 44, False),
    Grip.FLAT: _shape((4, 3, 2), (4, 4, 2), 12, ((52, 46, 48), (16, 10, 4)), 0, False),
    Grip.PACKET: _shape((26, 30, 14), (34, 42, 22), 3, ((44, 14, -6), (30, 30, 32)), 112, True),
}
