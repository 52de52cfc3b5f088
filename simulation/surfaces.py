"""Tables, cloths and the clutter on them."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from referee.base.arrays import Array, Picture
from simulation.chance import pick


def clouds(rng: Generator, size: tuple[int, int], across: int, down: int) -> Array:
    """Smooth noise about zero, with so many bumps across and down."""
    return cv2.resize(rng.standard_normal((down, across), np.float32), size, interpolation=cv2.INTER_CUBIC)


def wood(rng: Generator, size: tuple[int, int]) -> Picture:
    base = np.array([rng.uniform(0.35, 0.8), rng.uniform(0.68, 0.85), 1]) * rng.uniform(70, 235)
    grain = clouds(rng, size, 4, size[1] // 4) * 0.5 + np.sin(clouds(rng, size, 3, 9) * rng.uniform(3, 14))
    return _bytes(base * (1 + grain[..., None] * rng.uniform(0.02, 0.14)))


def checked(rng: Generator, size: tuple[int, int]) -> Picture:
    """Gingham: bands of one dye on white, darker where they cross."""
    step = int(rng.integers(14, 70))
    dye = np.array([50.0, 40, 200]) if rng.random() < 0.4 else rng.uniform(20, 220, 3)
    dyed = (np.indices(size[::-1]) % step < step / 2).mean(0)[..., None]
    return _bytes(dye * dyed + rng.uniform(200, 245) * (1 - dyed))


def flowered(rng: Generator, size: tuple[int, int]) -> Picture:
    cloth = np.full((size[1], size[0], 3), rng.uniform(150, 245, 3) * rng.choice([0.3, 1, 1]), np.uint8)
    for _ in range(1 + size[0] * size[1] // 80_000):
        _flowers(rng, cloth)
    return cloth


def surface(rng: Generator, size: tuple[int, int], photos: Sequence[Picture] = ()) -> Picture:
    kind = rng.random()
    if kind < 0.33 and photos:
        photo = pick(rng, photos)
        side = int(min(photo.shape[:2]) * rng.uniform(0.4, 1))
        y, x = (rng.integers(n - side + 1) for n in photo.shape[:2])
        patch = cv2.resize(photo[y : y + side, x : x + side], size)
        return np.ascontiguousarray(patch[..., rng.permutation(3)] if rng.random() < 0.3 else patch)
    if kind < 0.5:
        return wood(rng, size)
    colour = rng.uniform(10, 230, 3) * 0.6 + rng.uniform(0, 90) if rng.random() < 0.65 else rng.uniform(200, 250)
    bumps = int(rng.choice([6, 20, 60, 130]))
    mottle = clouds(rng, size, bumps, bumps) * rng.choice([0.01, 0.03, 0.08, 0.22])
    cloth = _bytes(np.ones(3, np.float32) * colour * (1 + mottle[..., None]))
    if kind < 0.78:
        return cloth
    if kind < 0.86:  # checks, stripes and tiles
        step, second = int(rng.integers(12, 110)), rng.uniform(0, 255, 3).tolist()
        for axis in range(rng.integers(1, 3)):
            stripes = (np.indices(size[::-1])[axis] % step) < step * rng.choice([0.04, 0.2, 0.5])
            cloth[stripes] = cloth[stripes] * 0.4 + np.array(second) * 0.6
    elif kind < 0.93:
        _flowers(rng, cloth)
    else:
        _newsprint(rng, cloth)
    return cloth


def clutter(rng: Generator, photos: Sequence[Picture] = ()) -> Picture:
    """A book, note, remote control, coaster, mug or cable, as a sprite."""
    thing = surface(rng, (160, 160), photos)
    marking = rng.random()
    if marking < 0.4:
        _newsprint(rng, thing)
    elif marking < 0.65:
        _keypad(rng, thing)
    alpha = np.zeros((160, 160), np.uint8)
    shape = rng.random()
    if shape < 0.55:
        alpha[:] = 255
    elif shape < 0.8:
        cv2.circle(alpha, (80, 80), 78, 255, -1)
        cv2.circle(thing, (80, 80), 70, rng.uniform(100, 255, 3).tolist(), int(rng.integers(4, 20)))
    else:
        cable = np.stack([np.arange(160), 80 + 40 * np.sin(np.arange(160) / rng.uniform(15, 60))], 1)
        cv2.polylines(alpha, [cable.astype(np.int32)], False, 255, int(rng.integers(2, 8)))
    return np.dstack([thing, alpha])


def _flowers(rng: Generator, cloth: Picture) -> None:
    palette = rng.uniform(0, 255, (4, 3))
    for _ in range(rng.integers(8, 60)):
        middle, radius = rng.uniform(0, cloth.shape[1::-1]), rng.uniform(4, 22)
        colour = palette[rng.integers(4)].tolist()
        for turn in rng.uniform(0, 2 * np.pi, 5):
            x, y = middle + radius * np.array([np.cos(turn), np.sin(turn)])
            cv2.ellipse(cloth, ((x, y), (2 * radius, radius), np.degrees(turn)), colour, -1, cv2.LINE_AA)


def _keypad(rng: Generator, thing: Picture) -> None:
    """Rows of keys, which lie much as pips do."""
    case = rng.uniform(10, 60) if rng.random() < 0.7 else rng.uniform(170, 245)
    thing[:] = case
    keys = (np.abs(rng.uniform(150, 255) - case) + rng.normal(0, 12, 3)).tolist()
    columns, rows, labelled = int(rng.integers(2, 6)), int(rng.integers(3, 9)), rng.random() < 0.5
    size = len(thing) / np.array([columns + 0.5, rows + 0.5])
    half = size * rng.uniform(0.12, 0.36, 2)
    for place in np.ndindex(columns, rows):
        middle = (np.array(place) + 0.75) * size
        if labelled:
            at = (middle + np.array([-5, 5])).astype(int).tolist()
            cv2.putText(thing, str(rng.integers(10)), at, cv2.FONT_HERSHEY_SIMPLEX, 0.5, keys, 2)
        else:
            cv2.ellipse(thing, (middle.tolist(), (2 * half).tolist(), 0), keys, -1, cv2.LINE_AA)


def _newsprint(rng: Generator, paper: Picture) -> None:
    colour = [(20, 20, 20), (30, 30, 190), (240, 240, 240)][rng.choice(3, p=[0.6, 0.2, 0.2])]
    y, letters = 0, list("AJQK1023456789 etaoinshrdlu ETBPRS  ")
    while y < len(paper):
        scale = float(rng.choice([0.35, 0.5, 0.8, 1.6]))
        y += int(scale * rng.uniform(28, 60))
        at = (int(rng.integers(-10, 40)), y)
        cv2.putText(paper, "".join(rng.choice(letters, 50)), at, int(rng.integers(5)), scale, colour, 1 + int(scale))


def _bytes(picture: Array) -> Picture:
    return np.clip(picture, 0, 255).astype(np.uint8)
