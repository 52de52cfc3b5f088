"""Where the arms are, whose each is, and which lies on top."""

import cv2
import numpy as np

from referee.arrays import Array, Picture
from referee.vision.sighting import CELLS, FREE, OUT_OF_VIEW, UNKNOWN, Sighting

_NEIGHBOURS = np.ones((3, 3), np.uint8)
SMALLEST = 5  # cells


def _grown(cells: Array, by: int = 1) -> Array:
    return cv2.dilate(cells.view(np.uint8), _NEIGHBOURS, iterations=by).view(bool)


def _difference(a: Picture, b: Picture, size: tuple[int, ...]) -> Array:
    blue, green, red = cv2.split(cv2.absdiff(a, b))
    return cv2.resize(cv2.max(cv2.max(blue, green), red), size, interpolation=cv2.INTER_AREA)


class Stillness:
    """Corrects the arm network with what it cannot know from one picture: what has moved, and what has not."""

    def __init__(self) -> None:
        self._before: tuple[Picture, Picture] | None = None  # the last picture, and the table with no arms over it

    def arms(self, odds: Array, picture: Picture) -> Array:
        """`picture` has twice the cells of `odds` each way."""
        last, table = self._before or (picture, picture.copy())
        moved, changed = (_difference(picture, other, odds.shape[::-1]) for other in (last, table))
        if self._before is None or (moved > 12).mean() > 0.35:  # the light or the camera changed, not the arms
            self._before = (picture, picture.copy())
            return odds > 0
        # A fast arm is a blur that the network misses; wood grain between two hands can look like a third.
        arms = odds + 3.5 * ((moved > 12) & (changed > 22)) + 1.0 * (changed > 40) - 2.5 * (changed < 8) > 0
        bare = ((moved < 8) & ~_grown(odds > -1)).view(np.uint8)
        cv2.copyTo(picture, cv2.resize(bare, picture.shape[1::-1], interpolation=cv2.INTER_NEAREST), table)
        self._before = (picture, table)
        return np.asarray(arms)


class ArmOwners:
    """An arm belongs to the player whose side it reaches in from. One from the end of the table is nobody's."""

    def __init__(self, shape: tuple[int, int], row: float) -> None:
        self._before = np.full(shape, FREE, np.int8)
        self._y = np.broadcast_to((np.arange(shape[0])[:, None] + 0.5 - shape[0] / 2) / CELLS, shape)
        self._row = row

    def assign(self, arms: Array, in_view: Array) -> Array:
        """A Sighting's grid, from where there is any arm at all."""
        rim = ~cv2.erode(in_view.view(np.uint8), _NEIGHBOURS, iterations=2, borderValue=0).view(bool)
        seats = [(y > self._row + 0.9) | (rim & (y > self._row - 0.4)) for y in (self._y, -self._y)]
        seats.insert(UNKNOWN, rim & (abs(self._y) < self._row - 1))
        owners = np.where(in_view, FREE, OUT_OF_VIEW).astype(np.int8)
        count, labels = cv2.connectedComponents((arms & in_view).view(np.uint8))
        for label in range(1, count):
            blob = labels == label
            if (size := np.count_nonzero(blob)) < SMALLEST:
                continue
            # A hand whose sleeve looks like the table is whose it was a moment ago.
            held = np.bincount(self._before[blob] + 1, minlength=4)[1:4]
            seated = [who for who, seat in enumerate(seats) if (blob & seat).any()]
            # A player's own arm may brush the end of the view. Somebody else's was there before the two touched.
            if UNKNOWN in seated and len(seated) > 1 and held[UNKNOWN] < SMALLEST:
                seated.remove(UNKNOWN)
            loose = [p for p in (0, 1) if p not in seated and held[p] > max(10, 0.2 * size) and self._cut_off(p, blob)]
            if len(claims := seated + loose) > 1:
                self._share(blob, {who: seats[who] for who in claims}, owners)
            else:
                owners[blob] = claims[0] if claims else held.argmax() if held.max() > 0.15 * size else UNKNOWN
        self._before = owners
        return owners

    def _cut_off(self, player: int, blob: Array) -> bool:
        """Whether the player's hand is still part of this blob, and has not just slid out from under it."""
        return bool((self._y[blob] * (-1 if player else 1)).max() > 1.0)

    def _share(self, blob: Array, seats: dict[int, Array], owners: Array) -> None:
        """Arms touch. Each keeps what it covered, and spreads from there."""
        seated = np.any(list(seats.values()), axis=0)
        held = {who: blob & (seat | ((self._before == who) & ~seated)) for who, seat in seats.items()}
        for who, cells in held.items():
            owners[cells] = who
        while (rest := blob & (owners == FREE)).any():
            near = {who: rest & _grown(owners == who) for who in held}
            for who, cells in near.items():
                owners[cells] = who
            if 0 in near and 1 in near:  # cells that both reach at once go by the nearer seat, which favours neither
                both = near[0] & near[1]
                owners[both] = self._y[both] < 0
            if not any(cells.any() for cells in near.values()):
                owners[rest] = UNKNOWN


class Overlap:
    """Tells which of two touching hands is on top, by whose colour shows where they meet."""

    def __init__(self) -> None:
        self._colours: list[Array | None] = [None, None]

    def upper(self, sighting: Sighting, picture: Picture) -> int | None:
        """None when they do not touch, or look too alike."""
        colours = cv2.resize(picture, sighting.arms.shape[::-1], interpolation=cv2.INTER_AREA)
        arms = [sighting.arms == player for player in (0, 1)]
        if not sighting.touching:
            for player, tips in enumerate(sighting.hands):
                if tips is not None and abs(tips.imag) < 2:
                    row = int((tips.imag + (-0.6 if player else 0.6)) * CELLS + len(colours) / 2)
                    back = colours[row - 1 : row + 2][~_grown(~arms[player])[row - 1 : row + 2]]
                    self._colours[player] = np.median(back, axis=0) if len(back) >= 3 else self._colours[player]
            return None
        first, second = self._colours
        meeting = colours[_grown(arms[0], 2) & _grown(arms[1], 2) & ~_grown(~(arms[0] | arms[1]))]
        if first is None or second is None or np.linalg.norm(first - second) < 45 or len(meeting) < 8:
            return None
        seconds = np.mean(np.linalg.norm(meeting - second, axis=1) < np.linalg.norm(meeting - first, axis=1))
        return int(seconds > 0.5) if abs(seconds - 0.5) > 0.35 else None
