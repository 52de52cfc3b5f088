"""Prints card backs."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from referee.base.arrays import Picture
from simulation.chance import pick
from simulation.decks import HEIGHT, WIDTH


def back(rng: Generator, photos: Sequence[Picture] = ()) -> Picture:
    """A card back: lace, a lattice or a picture, usually inside a white border."""
    hue = rng.choice([0, 175, 110, 115, int(rng.integers(180))])
    hsv = np.array([[[hue, rng.uniform(120, 255), rng.uniform(60, 220)]]], np.uint8)
    colour = cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)[0, 0]
    kind = rng.random()
    if kind < 0.6:
        cells = int(rng.integers(5, 45))
        quarter = cv2.resize(rng.random((cells * 7 // 5, cells), np.float32), (100, 140), interpolation=cv2.INTER_CUBIC)
        half = np.hstack([quarter, quarter[:, ::-1]])
        light = np.clip((np.vstack([half, half[::-1]]) - rng.uniform(0.35, 0.75)) * rng.uniform(2, 9), 0, 1)
    else:
        y, x = np.mgrid[:HEIGHT, :WIDTH] * rng.uniform(0.15, 0.9)
        light = (np.sin(x + y) * np.sin(x - y) > rng.uniform(-0.1, 0.7)) * rng.uniform(0.3, 1)
    picture = (colour + light[..., None] * (255 - colour)).astype(np.uint8)
    if photos and rng.random() < 0.2:
        picture = cv2.resize(pick(rng, photos), (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
    for y_at in ((), (140,), (80, 200))[rng.choice(3, p=[0.6, 0.2, 0.2])]:
        cv2.circle(picture, (100, y_at), 34, colour.tolist(), -1)
        cv2.circle(picture, (100, y_at), 26, (235, 235, 235), 5)
    if rng.random() < 0.88:
        cv2.rectangle(picture, (0, 0), (WIDTH, HEIGHT), (255, 255, 255), int(rng.integers(12, 32)))
    return np.asarray(picture)
