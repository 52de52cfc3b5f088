"""Smooth, rounded things that are on many tables and are nobody's arm."""

import cv2
import numpy as np
from numpy.random import Generator

from referee.base.arrays import Array, Picture
from referee.vision.formats import ARM_CARD_WIDTH

GLOW_RADIUS, THING_RADIUS = (0.4, 2.2), (0.25, 1.7)  # card widths


def with_glow(rng: Generator, table: Picture) -> Picture:
    """A patch of sun, or a lamp's reflection in the polish."""
    shape = np.exp(-(_distances(rng, len(table), GLOW_RADIUS, squareness=2) ** rng.uniform(1.2, 4)))
    warmth = rng.normal(0.15, 0.2)
    light = rng.uniform(25, 150) * np.exp([-warmth, 0, warmth / 2])
    return cv2.add(table, cv2.merge([shape * np.float32(channel) for channel in light]), dtype=cv2.CV_8U)


def with_thing(rng: Generator, table: Picture) -> Picture:
    """A phone, a wallet, a bowl or a toy, with its shadow."""
    distances = _distances(rng, len(table), THING_RADIUS, squareness=rng.uniform(2, 6))
    cover = cv2.blur((distances < 1).astype(np.float32), (2, 2))
    shadow = cv2.blur(np.roll(cover, rng.integers(-4, 5, 2), (0, 1)), (5, 5)) * rng.uniform(0, 0.5)
    colour = rng.uniform(0, 255, 3) if rng.random() < 0.5 else rng.choice([20, 45, 120, 220]) * rng.uniform(0.9, 1.1, 3)
    shading = cover * (1 - rng.uniform(0, 0.5) * np.minimum(distances, 1) ** 3)
    picture = table * ((1 - cover) * (1 - shadow))[..., None] + shading[..., None] * colour.astype(np.float32)
    return np.asarray(cv2.convertScaleAbs(picture))


def _distances(rng: Generator, side: int, radii: tuple[float, float], squareness: float) -> Array:
    """From the middle of an oval that lies anywhere, with 1 at its rim. A squareness of 2 makes it an ellipse."""
    y, x = np.indices((side, side), np.float32) - rng.uniform(0, side, (2, 1, 1)).astype(np.float32)
    turn = rng.uniform(0, np.pi)
    cos, sin = float(np.cos(turn)), float(np.sin(turn))
    length, width = (rng.uniform(*radii) * ARM_CARD_WIDTH for _ in range(2))
    along, across = abs(x * cos + y * sin) / length, abs(y * cos - x * sin) / width
    return np.asarray((along**squareness + across**squareness) ** (1 / squareness))
