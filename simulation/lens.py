"""What a room's light and a cheap camera do to a picture."""

import cv2
import numpy as np
from numpy.random import Generator

from referee.base.arrays import Array, Picture
from simulation.canvas import smeared
from simulation.surfaces import clouds


def tilted(tilt: float, roll: float, distance: float) -> Array:
    """The table's plane seen from `distance`, leaning by `tilt`. The origin stays put and keeps its scale."""
    lean = np.array([[1, 0, 0], [0, np.cos(tilt), 0], [0, -np.sin(tilt) / distance, 1]])
    c, s = np.cos(roll), np.sin(roll)
    return np.asarray(np.array([[c, -s, 0], [s, c, 0], [0, 0, 1]]) @ lean)


def barrel_map(size: tuple[int, int], barrel: float) -> tuple[Array, Array]:
    """The x and y that each pixel of a wide lens's picture comes from. The corners come from `barrel` further out."""
    middle_x, middle_y = size[0] / 2, size[1] / 2
    x, y = np.meshgrid(np.arange(size[0]) - middle_x, np.arange(size[1]) - middle_y)
    stretch = 1 + barrel * (x**2 + y**2) / (middle_x**2 + middle_y**2)
    return (middle_x + x * stretch).astype(np.float32), (middle_y + y * stretch).astype(np.float32)


def through_barrel(points: Array, size: tuple[int, int], barrel: float) -> Array:
    """Where that lens shows these points of an undistorted picture."""
    middle = np.array(size) / 2
    offsets = points - middle
    for _ in range(5):  # each pass is several times closer
        offsets = (points - middle) / (1 + barrel * (offsets**2).sum(-1, keepdims=True) / (middle**2).sum())
    return np.asarray(middle + offsets)


def photographed(rng: Generator, picture: Picture, card_width: float) -> Picture:
    """Random light, shadow, glare, blur, noise and compression, no worse than cards of this size can bear."""
    size = (picture.shape[1], picture.shape[0])
    light = 1 + clouds(rng, size, 3, 3) * rng.uniform(0, 0.14)
    if rng.random() < 0.22:
        shadow = (clouds(rng, size, 4, 4) > 0.3).astype(np.float32)
        light *= 1 - cv2.blur(shadow, (int(rng.integers(2, 40)),) * 2) * rng.uniform(0.15, 0.78)
    gain = rng.uniform(0.7, 1.15) if rng.random() < 0.72 else rng.uniform(0.25, 0.7)
    warmth = rng.normal(0.04, 0.11)
    cast = gain * np.exp(np.array([-warmth, 0, warmth * 0.6]) + rng.normal(0, 0.025, 3))
    lit = picture * cv2.merge([light * float(c) for c in cast])
    if rng.random() < 0.2:
        glare = np.clip(clouds(rng, size, 5, 5) - 0.4, 0, 1)[..., None] * np.float32(rng.uniform(0.2, 0.65))
        lit += (255 * min(1, gain * 1.2) - lit) * glare
    shot = cv2.convertScaleAbs(np.maximum(lit, 0), beta=rng.uniform(0, 28) * gain)
    shot = cv2.GaussianBlur(shot, (0, 0), 0.3 + rng.random() ** 2 * card_width / 75)
    if rng.random() < 0.12:
        shot = smeared(shot, *rng.normal(0, card_width / 30, 2))
    if rng.random() < 0.3:  # webcams sharpen
        shot = cv2.addWeighted(shot, 1.8, cv2.GaussianBlur(shot, (0, 0), 1.5), -0.8, 0)
    grain = rng.standard_normal((*shot.shape[:2], 1), np.float32) * np.float32(rng.uniform(0, 6) * gain**0.5)
    shot = np.clip(shot + grain, 0, 255).astype(np.uint8)
    packed = cv2.imencode(".jpg", shot, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(30, 96))])[1]
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
