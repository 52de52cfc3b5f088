"""All that later stages know of one frame. There are no pixels beyond this point."""

from copy import copy
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import cv2
import numpy as np

from referee.base.arrays import Array
from referee.table import shapes

CELLS = 5  # of the arms' grid, to a card's width
FREE, UNKNOWN, OUT_OF_VIEW = -1, 2, 3  # a cell holds one of these, or the player whose arm is over it
NARROWEST_ARM = 3  # cells
_POINTS = shapes.spread(5, 7) * CELLS


@lru_cache(256)
def _cells_under(corners: bytes, kind: np.dtype[Any], grid: tuple[int, int]) -> Array:
    """The flat indices of the cells under an outline. Cached, as most outlines stay put from frame to frame."""
    x, y = (_POINTS @ np.frombuffer(corners, kind).reshape(4, 2) + (grid[1] / 2, grid[0] / 2)).astype(int).T
    return np.asarray(np.ravel_multi_index((y, x), grid, mode="clip"))


class Cover(NamedTuple):
    """Shares of an outline."""

    hidden: float
    arms: tuple[float, float]  # under each player's arm
    unknown: float  # under something that is nobody's


@dataclass(frozen=True, eq=False)
class SeenCard:
    corners: Array  # on the table
    score: float  # that an uncovered card lies here
    chances: Array | None  # of each card in DECK; None when it is face down

    @cached_property
    def pose(self) -> tuple[complex, complex]:
        """Its middle and its long half-side, as x + yj: far quicker than arrays of two."""
        middle, _, down = shapes.axes(self.corners)
        return complex(*middle.tolist()), complex(*down.tolist())

    @cached_property
    def middle(self) -> complex:
        return self.pose[0]


@dataclass(frozen=True, eq=False)
class SeenIndex:
    """A corner index in the centre. Its card may be uncovered, or lie under others."""

    middle: complex  # of the index, on the table
    score: float  # that it is an index at all
    chances: Array  # of each card in DECK


@dataclass(frozen=True, eq=False)
class Sighting:
    t: float
    cards: list[SeenCard]
    arms: Array  # a grid centred on the middle of the table
    upper: int | None = None  # whose hand lies on the other's
    joker: bool = False  # one is in plain view
    indices: tuple[SeenIndex, ...] = ()

    def cover(self, corners: Array) -> Cover:
        if (cover := self._covers.get(key := corners.tobytes())) is None:
            cover = self._covers[key] = self._cover(corners)
        return cover

    def replaced(self, **changes: object) -> "Sighting":
        """Like `dataclasses.replace` for anything but the arms, keeping all that has been worked out from them."""
        other = copy(self)
        vars(other).update(changes)
        return other

    @cached_property
    def _covers(self) -> dict[bytes, Cover]:
        return {}

    def _cover(self, corners: Array) -> Cover:
        over = self.arms.take(_cells_under(corners.tobytes(), corners.dtype, self.arms.shape)).tolist()
        share = 1 / len(over)
        return Cover(
            1 - over.count(FREE) * share, (over.count(0) * share, over.count(1) * share), over.count(UNKNOWN) * share
        )

    def hidden(self, corners: Array) -> float:
        return self.cover(corners).hidden

    def gaps(self, corners: Array) -> tuple[float, float, float]:
        """Card widths from an outline to each player's nearest arm, and to any that is nobody's."""
        cells = _cells_under(corners.tobytes(), corners.dtype, self.arms.shape)
        near, far, other = (self._cells_to_arms.take(cells, 1).min(1) / CELLS).tolist()
        return near, far, other

    @cached_property
    def _cells_to_arms(self) -> Array:
        elsewhere = ((self.arms != owner).view(np.uint8) for owner in (0, 1, UNKNOWN))
        return np.stack([cv2.distanceTransform(cells, cv2.DIST_L2, 3).ravel() for cells in elsewhere])

    def arms_across(self, player: int, y: float) -> int:
        """How many of the player's arms cross a line so far from the middle of the table."""
        line = self.arms[int(len(self.arms) / 2 + (-y if player else y) * CELLS)] == player
        return sum(len(run) >= NARROWEST_ARM for run in line.tobytes().split(b"\0"))

    @cached_property
    def touching(self) -> bool:
        """Whether the two players' arms meet."""
        near, far = self.arms == 0, self.arms == 1
        return bool(
            (near[1:] & far[:-1]).any() or (near[:, 1:] & far[:, :-1]).any() or (near[:, :-1] & far[:, 1:]).any()
        )

    @cached_property
    def hands(self) -> tuple[complex | None, complex | None]:
        """The fingertips of each player's furthest-reaching hand."""
        return self._fingertips(0), self._fingertips(1)

    def _fingertips(self, player: int) -> complex | None:
        rows, columns = self.arms.shape
        cells, mark = self.arms.astype(np.int8, copy=False).tobytes(), bytes([player])
        if (furthest := cells.rfind(mark) if player else cells.find(mark)) < 0:
            return None
        y = furthest // columns
        x = np.nonzero(self.arms[max(y - 2, 0) : y + 3] == player)[1].tolist()
        return complex(sum(x) / len(x) + 0.5 - columns / 2, y + 0.5 - rows / 2) / CELLS
