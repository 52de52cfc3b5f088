"""A card's outline as a parallelogram: four corners, clockwise from one that has an index."""

import math

import cv2
import numpy as np

from referee.base.arrays import Array, Picture

_SIGNS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
_TO_AXES = np.vstack([np.ones(4), _SIGNS.T]).astype(np.float32) / 4


def axes(corners: Array) -> tuple[Array, Array, Array]:
    """The middle, and the half-sides across and down, of any number of outlines."""
    parts = _TO_AXES @ corners
    return parts[..., 0, :], parts[..., 1, :], parts[..., 2, :]


def outline(middle: Array, across: Array, down: Array) -> Array:
    return np.asarray(middle[..., None, :] + _SIGNS @ np.stack([across, down], -2), np.float32)


def upright(middle: complex, half_width: float, half_height: float) -> Array:
    return np.asarray(_SIGNS * (half_width, half_height) + (middle.real, middle.imag))


def width(corners: Array) -> Array:
    return np.asarray(2 * np.linalg.norm(axes(corners)[1], axis=-1))


def turned(vectors: Array, factor: float) -> Array:
    """The same lengths at `factor` times the angle.

    A card looks the same after half a turn, so its sides have no one direction for a network to learn.
    Their doubled angles do.
    """
    angle = np.arctan2(vectors[..., 1], vectors[..., 0]) * factor
    return np.asarray(np.stack([np.cos(angle), np.sin(angle)], -1) * np.linalg.norm(vectors, axis=-1, keepdims=True))


def spread(columns: int, rows: int) -> Array:
    """Weights that turn four corners into a grid of points across the outline."""
    x, y = np.meshgrid(np.linspace(-0.85, 0.85, columns), np.linspace(-0.88, 0.88, rows))
    return np.asarray(np.stack([np.ones(x.size), x.ravel(), y.ravel()], 1) @ _TO_AXES)


def overlap(a: Array, b: Array) -> float:
    """The share of the smaller outline that lies in the other."""
    a, b = a.astype(np.float32), b.astype(np.float32)
    return cv2.intersectConvexConvex(a, b)[0] / max(min(cv2.contourArea(a), cv2.contourArea(b)), 1e-6)


def moved(points: Array, homography: Array) -> Array:
    """Points, in an array of any shape that ends in x and y, taken through a homography."""
    if not points.size:
        return points
    return cv2.perspectiveTransform(points.reshape(1, -1, 2).astype(np.float64), homography).reshape(points.shape)


def scale_at(point: complex, homography: Array) -> float:
    """How many times a homography enlarges lengths near a point, as the geometric mean over all directions."""
    depth = homography[2] @ (point.real, point.imag, 1)
    return float(np.sqrt(abs(np.linalg.det(homography) / depth**3)))


def least_scale_at(point: complex, homography: Array) -> float:
    """Likewise in the direction that it enlarges least."""
    (a, b, _), (c, d, _), (g, h, _) = homography.tolist()
    x, y, depth = (homography @ (point.real, point.imag, 1)).tolist()
    # Its slopes there, times the depth, are the matrix [[a, b], [c, d]].
    a, b = a - g * x / depth, b - h * x / depth
    c, d = c - g * y / depth, d - h * y / depth
    # That is a turn plus a reflection, and its least singular value is their difference. NumPy's SVD is far slower.
    turn, reflection = math.hypot(a + d, b - c) / 2, math.hypot(a - d, b + c) / 2
    return abs((turn - reflection) / float(depth))


def straightened(picture: Picture, corners: Array, size: tuple[int, int], margin: float) -> Picture:
    """What lies in an outline, and a margin around it, upright at `size`."""
    (x, y), (across_x, across_y), (down_x, down_y) = (_TO_AXES @ corners).tolist()
    # Sampling a big card directly would alias its thin strokes away.
    fine = min(max(round(2 * margin * math.hypot(down_x, down_y) / size[1] + 0.1), 1), 6)
    w, h = size[0] * fine, size[1] * fine
    right, below = complex(across_x, across_y) * 2 * margin / w, complex(down_x, down_y) * 2 * margin / h
    first = complex(x, y) - right * (w - 1) / 2 - below * (h - 1) / 2
    warp = np.array([[right.real, below.real, first.real], [right.imag, below.imag, first.imag]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(picture, warp, (w, h), flags=flags, borderValue=(114, 114, 114))
    return crop if fine == 1 else cv2.resize(crop, size, interpolation=cv2.INTER_AREA)
