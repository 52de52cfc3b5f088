"""Where the arms are, and whose each is."""

import cv2
import numpy as np

from referee.arrays import Array, Picture
from referee.vision.sighting import CELLS, FREE, OUT_OF_VIEW, UNKNOWN

_NEIGHBOURS = np.ones((3, 3), np.uint8)
SMALLEST = 5  # cells


class Stillness:
    """Corrects the arm network with what it cannot know from one picture: what has moved, and what has not."""

    def __init__(self) -> None:
        self._before: tuple[Picture, Picture] | None = None  # the last picture, and the table with no arms over it

    def arms(self, odds: Array, picture: Picture) -> Array:
        """`picture` has twice the cells of `odds` each way."""
        if self._before is None:
            self._before = (picture, picture.copy())
            return odds > 0
        last, table = self._before
        size = odds.shape[::-1]
        moved, changed = (cv2.resize(cv2.absdiff(picture, other).max(2), size, interpolation=cv2.INTER_AREA) for other in (last, table))
        if (moved > 12).mean() > 0.35:  # the light or the camera changed, not the arms
            self._before = None
            return odds > 0
        # A fast arm is a blur that the network misses; wood grain between two hands can look like a third.
        arms = odds + 3.5 * ((moved > 12) & (changed > 22)) + 1.0 * (changed > 40) - 2.5 * (changed < 8) > 0
        bare = (moved < 8) & (cv2.dilate((odds > -1).astype(np.uint8), _NEIGHBOURS) == 0)
        cv2.copyTo(picture, cv2.resize(bare.astype(np.uint8), picture.shape[1::-1], interpolation=cv2.INTER_NEAREST), table)
        self._before = (picture, table)
        return np.asarray(arms)


class ArmOwners:
    """An arm belongs to the player whose side it reaches in from."""

    def __init__(self, shape: tuple[int, int], row: float) -> None:
        self._before = np.full(shape, FREE, np.int8)
        self._y = np.broadcast_to((np.arange(shape[0])[:, None] + 0.5 - shape[0] / 2) / CELLS, shape)
        self._row = row

    def assign(self, arms: Array, in_view: Array) -> Array:
        """A Sighting's grid, from where there is any arm at all."""
        inner = cv2.erode(in_view.astype(np.uint8), _NEIGHBOURS, iterations=2, borderValue=0).astype(bool)
        seats = [(y > self._row + 0.9) | (~inner & (y > 1)) for y in (self._y, -self._y)]
        owners = np.where(in_view, FREE, OUT_OF_VIEW).astype(np.int8)
        count, labels = cv2.connectedComponents((arms & in_view).astype(np.uint8))
        for label in range(1, count):
            blob = labels == label
            if blob.sum() < SMALLEST:
                continue
            rooted = [player for player in (0, 1) if (blob & seats[player]).any()]
            if len(rooted) == 2:
                self._share(blob, seats, owners)
            elif rooted:
                owners[blob] = rooted[0]
            else:  # a hand whose sleeve looks like the table is whose it was a moment ago
                held = [(self._before[blob] == player).mean() for player in (0, 1)]
                owners[blob] = np.argmax(held) if max(held) > 0.15 else UNKNOWN
        self._before = owners
        return owners

    def _share(self, blob: Array, seats: list[Array], owners: Array) -> None:
        """Two arms touch. Each keeps what it covered, and spreads from there."""
        held = [(blob & (seats[p] | (self._before == p)) & ~seats[1 - p]).astype(np.uint8) for p in (0, 1)]
        while (rest := blob & (held[0] + held[1] == 0)).any():
            near = [rest & cv2.dilate(part, _NEIGHBOURS).astype(bool) for part in held]
            # Cells that both reach at once go by the nearer seat, which favours neither.
            held[0] |= near[0] & (~near[1] | (self._y > 0))
            held[1] |= near[1] & (~near[0] | (self._y < 0))
        for player in (0, 1):
            owners[held[player] > 0] = player
