"""Points on simulated cards, and which parts of the cards on the table are not under others."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from referee.base.arrays import Array
from referee.table.plane import CARD_HEIGHT
from referee.vision.centre_indices import REACH
from simulation.moment import CardPose
from simulation.motion import turned

PIXELS = 14  # to a card's width, in the map of which card is uppermost
UNCOVERED, PEEKING = 0.8, 0.3  # shares of a card that no other lies on
HEAPED = 0.2  # the share of a card's surroundings that is other faces

# Points on a card, as x + yj from its middle. Corners go clockwise from one that has an index.
CORNERS = (np.array([-1, 1, 1, -1]) + 1j * np.array([-1, -1, 1, 1]) * CARD_HEIGHT) / 2
FACE = np.add.outer(np.linspace(-0.4, 0.4, 4), 1j * np.linspace(-0.6, 0.6, 6)).ravel()
SURROUNDINGS = np.concatenate([CORNERS, (CORNERS + np.roll(CORNERS, 1)) / 2]) * 1.3
# For each corner: the middle of its index, then the rank and the suit.
INDEX_POINTS = np.add.outer(CORNERS.real * 0.76 + 0.72j * CORNERS.imag, np.array([0, -0.09j, 0.09j]))
_ALL_POINTS = np.concatenate([CORNERS, FACE, SURROUNDINGS, INDEX_POINTS.ravel()])
_PARTS = np.cumsum([len(CORNERS), len(FACE), len(SURROUNDINGS)])


def in_centre(spot: complex) -> bool:
    """Whether vision looks for indices here."""
    return abs(spot.real) < REACH[0] and abs(spot.imag) < REACH[1]


def on_cards(poses: Sequence[CardPose], points: Array) -> Array:
    """The spots beneath these points of each card. One that is turning over is narrower."""
    middles = np.array([complex(pose.x, pose.y) for pose in poses])
    axes = [(turned(pose.turn) * abs(math.cos(pose.roll)), turned(pose.turn) * 1j) for pose in poses]
    across, down = np.array(axes).reshape(-1, 2).T
    return np.asarray(middles[:, None] + across[:, None] * points.real + down[:, None] * points.imag)


class Lying:
    """The cards on the table, and the indices in the centre, that would show if nothing were in the air."""

    def __init__(self, poses: tuple[CardPose, ...], index_corners: Sequence[int], reach: complex) -> None:
        """`reach` is half the width and depth of the part of the table that is watched."""
        self.poses = poses
        self.showing: list[tuple[CardPose, str, Array]] = []  # each with how it lies, and its corners
        self.indices: list[tuple[CardPose, str, int, complex]] = []  # likewise, then which corner, and where
        spots = on_cards(poses, _ALL_POINTS)
        corners, face, _, index = np.split(spots, _PARTS, axis=1)
        _, on_face, around, on_index = np.split(_uppermost_at(spots, reach), _PARTS, axis=1)
        own = np.arange(1, len(poses) + 1)[:, None]
        face_up = np.array([False] + [math.cos(pose.roll) > 0 for pose in poses])
        free_shares = (on_face == own).mean(axis=1).tolist()
        heaped = (face_up[around].mean(axis=1) > HEAPED).tolist()
        index = index.reshape(-1, *INDEX_POINTS.shape)
        index_free = (on_index == own).reshape(index.shape).all(axis=2).tolist()

        shown, shown_indices = [], []
        for n, pose in enumerate(poses):
            covered = free_shares[n] < UNCOVERED
            if not covered or (free_shares[n] > PEEKING and face_up[n + 1]):
                lies = "covered" if covered else "heaped" if heaped[n] else "alone"
                self.showing.append((pose, lies, corners[n]))
                shown.append(n)
            for corner in index_corners:
                if index_free[n][corner] and face_up[n + 1] and in_centre(middle := complex(index[n, corner, 0])):
                    self.indices.append((pose, "covered" if covered else "top", corner, middle))
                    shown_indices.append(index[n, corner])
        self.face_points = face[shown]
        self.index_points = np.array(shown_indices, complex).reshape(-1, INDEX_POINTS.shape[1])


def _uppermost_at(spots: Array, reach: complex) -> Array:
    """The number, from 1, of the top card at each spot, or 0. Each row of `spots` begins with a card's corners."""
    pixels = (spots + reach) * PIXELS + (1 + 1j)
    columns, rows = pixels.real.astype(np.int32), pixels.imag.astype(np.int32)
    numbers = np.zeros((int(2 * reach.imag * PIXELS) + 2, int(2 * reach.real * PIXELS) + 2), np.uint8)
    for number, outline in enumerate(np.stack([columns[:, :4], rows[:, :4]], axis=-1), 1):
        cv2.fillConvexPoly(numbers, outline, number)
    numbers[[0, -1]] = numbers[:, [0, -1]] = 0  # spots beyond the edge read the edge
    return np.asarray(numbers.take(np.ravel_multi_index((rows, columns), numbers.shape, "clip")))
