"""Recovers the table's plane from cards lying on it, whose true shape is known."""

import numpy as np

from referee.base.arrays import Array
from referee.table import shapes

CARD_HEIGHT = 1.45  # in card widths: between poker size and bridge size
USUAL_DISTANCE = 13  # card widths from a camera to the table
USUAL_WEIGHT = 0.5  # of the perspective at that distance: it counts like two cards lying so many card widths apart
FURTHEST = 4  # times as far as the cards' middle. A card beyond that is near the horizon, so the fit is wrong.
USUAL_MISFIT = 0.06  # as `misfit` gives it, for a card that lies on the table
MOST_MISFIT = 0.35  # likewise of an outline that is taken for a card
REFITS = 3


def flattening(outlines: Array, trust: Array | None = None) -> Array | None:
    """A homography from the picture to the table seen from above, in card widths, at some turn and offset.

    `trust` has a weight for each outline. Those that fit badly, as a card in the air does, lose theirs.
    """
    outlines = outlines.astype(np.float64)
    weights = trust = np.ones(len(outlines)) if trust is None else trust
    flat = None
    for _ in range(REFITS):
        level = _without_perspective(outlines, weights)
        stretch = None if level is None else _to_true_shape(shapes.moved(outlines, level), weights)
        if level is None or stretch is None:
            break
        flat = np.asarray(stretch @ level)
        weights = trust / (1 + (misfit(shapes.moved(outlines, flat)) / USUAL_MISFIT) ** 2)
        weights *= trust.max() / weights.max()
    return flat


def misfit(on_table: Array) -> Array:
    """How far each outline is from a card's size and shape: 0.1 is a side 10% out, or a corner 0.1 radians."""
    _, across, down = shapes.axes(on_table)
    width, height = 2 * np.linalg.norm(across, axis=-1), 2 * np.linalg.norm(down, axis=-1)
    skew = 4 * (across * down).sum(-1) / (width * height)
    return np.asarray(np.linalg.norm([np.log(width), np.log(height / CARD_HEIGHT), skew], axis=0))


def _without_perspective(outlines: Array, weights: Array) -> Array | None:
    """The homography after which near and far cards have the same area."""
    middles, across, down = shapes.axes(outlines)
    centre = np.average(middles, axis=0, weights=weights)
    # In perspective, the cube root of a card's area is linear in its place in the picture.
    nearness = np.cbrt(abs(across[:, 0] * down[:, 1] - across[:, 1] * down[:, 0]))
    nearness = nearness / np.average(nearness, weights=weights) - 1
    # A few cards say little of the slope, so it leans towards that of an upright camera which squashes them so.
    sides = np.stack([2 * across, 2 * down / CARD_HEIGHT])
    wide, deep = np.sqrt(np.average((sides**2).sum(0), axis=0, weights=weights))  # pixels to a card's width
    usual = np.array([0, np.sqrt(max(wide**2 - deep**2, 0)) / (deep * wide * USUAL_DISTANCE)])
    lean, root = USUAL_WEIGHT * np.array([wide, deep]), np.sqrt(weights)
    places = np.vstack([(middles - centre) * root[:, None], np.diag(lean)])
    slope = np.linalg.lstsq(places, np.append(nearness * root, lean * usual), rcond=None)[0]
    if 1 + ((middles - centre) @ slope).min() < 1 / FURTHEST:
        return None
    to_centre = np.array([[1, 0, -centre[0]], [0, 1, -centre[1]], [0, 0, 1]])
    return np.asarray(np.array([[1, 0, 0], [0, 1, 0], [*slope, 1]]) @ to_centre)


def _to_true_shape(outlines: Array, weights: Array) -> Array | None:
    """The stretch after which every card is a rectangle of the right size."""
    _, across, down = shapes.axes(outlines)
    terms = np.vstack([_products(across, across), _products(down, down) / CARD_HEIGHT**2, _products(across, down)])
    root = np.tile(np.sqrt(weights), 3)
    wanted = np.repeat([0.25, 0.25, 0], len(outlines))  # half-sides of a half, at right angles
    xx, xy, yy = np.linalg.lstsq(terms * root[:, None], wanted * root, rcond=None)[0]
    if xx <= 0 or xx * yy <= xy**2:
        return None
    stretch = np.eye(3)
    stretch[:2, :2] = np.linalg.cholesky([[xx, xy], [xy, yy]]).T
    return stretch


def _products(a: Array, b: Array) -> Array:
    return np.stack([a[:, 0] * b[:, 0], a[:, 0] * b[:, 1] + a[:, 1] * b[:, 0], a[:, 1] * b[:, 1]], 1)
