"""Recovers the table's plane from cards lying on it, whose true shape is known."""

import numpy as np

from referee.arrays import Array
from referee.table import shapes

CARD_HEIGHT = 1.45  # in card widths: between poker size and bridge size


def flattening(outlines: Array) -> Array | None:
    """A homography from the picture to the table seen from above, in card widths, at some turn and offset."""
    middles, across, down = shapes.axes(outlines.astype(np.float64))
    centre, spread = middles.mean(0), middles.std(0).max() + 1
    # In perspective, the cube root of a card's area is linear in its place in the picture.
    size = np.cbrt(abs(across[:, 0] * down[:, 1] - across[:, 1] * down[:, 0]))
    places = np.vstack([(middles - centre) / spread, 0.3 * np.eye(2)])  # the last two rows lean towards overhead
    slope = np.linalg.lstsq(places, np.append(size / size.mean() - 1, [0, 0]), rcond=None)[0] / spread
    if ((middles - centre) @ slope).min() < -0.6:
        return None
    level = np.array([[1, 0, 0], [0, 1, 0], [*slope, 1]]) @ np.array(
        [[1, 0, -centre[0]], [0, 1, -centre[1]], [0, 0, 1]]
    )

    # What is left is a stretch: find the metric in which every card is a rectangle of the right size.
    _, across, down = shapes.axes(shapes.moved(outlines, level))
    terms = [_products(across, across), _products(down, down) / CARD_HEIGHT**2, _products(across, down)]
    xx, xy, yy = np.linalg.lstsq(np.vstack(terms), np.repeat([0.25, 0.25, 0], len(outlines)), rcond=None)[0]
    if xx <= 0 or xx * yy <= xy**2:
        return None
    stretch = np.eye(3)
    stretch[:2, :2] = np.linalg.cholesky([[xx, xy], [xy, yy]]).T
    return np.asarray(stretch @ level)


def _products(a: Array, b: Array) -> Array:
    return np.stack([a[:, 0] * b[:, 0], a[:, 0] * b[:, 1] + a[:, 1] * b[:, 0], a[:, 1] * b[:, 1]], 1)
