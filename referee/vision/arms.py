"""Where the arms are, whose each is, and which lies on top."""

import cv2
import numpy as np

from referee.base.arrays import Array, Picture
from referee.table.sighting import CELLS, FREE, OUT_OF_VIEW, UNKNOWN, Sighting

_NEIGHBOURS = np.ones((3, 3), np.uint8)
SMALLEST_ARM = 5  # cells

# Differences between two pictures of a cell, in levels out of 255.
AT_REST, MOVING = 8, 12  # from the frame before
LIKE_TABLE, UNLIKE_TABLE, NOTHING_LIKE_TABLE = 8, 22, 40  # from the bare table
WHOLE_VIEW_MOVED = 0.35  # the share of moving cells beyond which the light or the camera has changed, not the arms
# What each is worth, added to the network's log odds of an arm.
ODDS_IF_MOVING, ODDS_IF_NOTHING_LIKE_TABLE, ODDS_IF_LIKE_TABLE = 3.5, 1.0, -2.5
POSSIBLE_ARM = -1  # log odds above which a cell is not learned as bare table

# Where arms come in, in card widths beyond a player's row. The last two are on the rim of the view.
SEAT_BEYOND_ROW, SEAT_ON_RIM, TABLE_END_ON_RIM = 0.9, -0.4, -1
STILL_JOINED_CELLS, STILL_JOINED_SHARE = 10, 0.2  # of a blob, held by a player in the last frame, to be part theirs
INHERITED_SHARE = 0.15  # likewise for a blob that touches no seat to be wholly theirs
OWN_SIDE = 1.0  # card widths from the middle of the table
SLOWING = 0.7  # the share of its pace that an arm is taken to keep, in each frame in which it touches another
RESTING_GAIN = 4.0  # cells a frame, that an arm at rest seems to come over
LONGEST_WAIT = 8  # steps that a quick arm grows by, for each of a slow one's

HAND_IN_CENTRE = 2  # card widths from the middle, within which a hand's colour is sampled
BACK_OF_HAND = 0.6  # card widths behind the fingertips
FEWEST_COLOUR_CELLS, FEWEST_MEETING_CELLS = 3, 8
UNLIKE_COLOURS = 45  # the distance in BGR levels at which two hands can be told apart
CLEAR_MAJORITY = 0.35  # beyond a half, of the cells where the hands meet


def _grown(cells: Array, by: int = 1) -> Array:
    return cv2.dilate(cells.view(np.uint8), _NEIGHBOURS, iterations=by).view(bool)


def _difference(a: Picture, b: Picture, size: tuple[int, ...]) -> Array:
    blue, green, red = cv2.split(cv2.absdiff(a, b))
    return cv2.resize(cv2.max(cv2.max(blue, green), red), size, interpolation=cv2.INTER_AREA)


class ArmMask:
    """Marks the arms, from the network's answer and from how each cell differs from the last frame and the table."""

    def __init__(self) -> None:
        self._before: tuple[Picture, Picture] | None = None  # the last picture, and the table with no arms over it

    def arms(self, odds: Array, picture: Picture) -> Array:
        """True in each cell under an arm. `picture` has twice the cells of `odds` each way."""
        last, table = self._before or (picture, picture.copy())
        moved, changed = (_difference(picture, other, odds.shape[::-1]) for other in (last, table))
        if self._before is None or (moved > MOVING).mean() > WHOLE_VIEW_MOVED:
            self._before = (picture, picture.copy())
            return odds > 0
        # A fast arm is a blur that the network misses; wood grain between two hands can look like a third.
        corrected = odds + ODDS_IF_MOVING * ((moved > MOVING) & (changed > UNLIKE_TABLE))
        corrected += ODDS_IF_NOTHING_LIKE_TABLE * (changed > NOTHING_LIKE_TABLE)
        corrected += ODDS_IF_LIKE_TABLE * (changed < LIKE_TABLE)
        bare = ((moved < AT_REST) & ~_grown(odds > POSSIBLE_ARM)).view(np.uint8)
        cv2.copyTo(picture, cv2.resize(bare, picture.shape[1::-1], interpolation=cv2.INTER_NEAREST), table)
        self._before = (picture, table)
        return np.asarray(corrected > 0)


class ArmOwners:
    """An arm belongs to the player whose side it reaches in from. One from the end of the table is nobody's."""

    def __init__(self, shape: tuple[int, int], row: float) -> None:
        self._before = np.full(shape, FREE, np.int8)
        self._y = np.broadcast_to((np.arange(shape[0])[:, None] + 0.5 - shape[0] / 2) / CELLS, shape)
        self._row = row
        self._gained = [
            0.0,
            0.0,
            0.0,
        ]  # the cells that each owner's arms came over in the last frame that they were apart

    def assign(self, arms: Array, in_view: Array) -> Array:
        """A Sighting's grid, from where there is any arm at all."""
        rim = ~cv2.erode(in_view.view(np.uint8), _NEIGHBOURS, iterations=2, borderValue=0).view(bool)
        seats = [(y > self._row + SEAT_BEYOND_ROW) | (rim & (y > self._row + SEAT_ON_RIM)) for y in (self._y, -self._y)]
        seats.insert(UNKNOWN, rim & (abs(self._y) < self._row + TABLE_END_ON_RIM))
        owners = np.where(in_view, FREE, OUT_OF_VIEW).astype(np.int8)
        count, labels = cv2.connectedComponents((arms & in_view).view(np.uint8))
        touching, left_bare = False, np.bincount(self._before[~arms] + 1, minlength=4)[1:]
        for label in range(1, count):
            blob = labels == label
            if (size := np.count_nonzero(blob)) < SMALLEST_ARM:
                continue
            # A hand whose sleeve looks like the table is whose it was a moment ago.
            held = np.bincount(self._before[blob] + 1, minlength=4)[1:4]
            seated = [who for who, seat in enumerate(seats) if (blob & seat).any()]
            # A player's own arm may brush the end of the view. Somebody else's was there before the two touched.
            if UNKNOWN in seated and len(seated) > 1 and held[UNKNOWN] < SMALLEST_ARM:
                seated.remove(UNKNOWN)
            enough = max(STILL_JOINED_CELLS, STILL_JOINED_SHARE * size)
            loose = [p for p in (0, 1) if p not in seated and held[p] > enough and self._reaches_side_of(p, blob)]
            if len(claims := seated + loose) > 1:
                self._share(blob, {who: seats[who] for who in claims}, owners, left_bare)
                touching = True
            elif claims:
                owners[blob] = claims[0]
            else:
                owners[blob] = held.argmax() if held.max() > INHERITED_SHARE * size else UNKNOWN
        for who, before in enumerate(self._gained):
            gained = np.count_nonzero((owners == who) & (self._before == FREE))
            self._gained[who] = before * SLOWING if touching else float(gained)
        self._before = owners
        return owners

    def _reaches_side_of(self, player: int, blob: Array) -> bool:
        """Whether the blob extends to the player's side. If not, their hand has slid out from under it."""
        return bool((self._y[blob] * (-1 if player else 1)).max() > OWN_SIDE)

    def _share(self, blob: Array, seats: dict[int, Array], owners: Array, left_bare: Array) -> None:
        """Divides a blob of touching arms: each keeps the cells that it had, and grows from there at its own pace.

        So a hand that comes to one at rest is not taken for more of that one.
        `left_bare` is how many cells each owner has just moved off.
        """
        seated = np.any(list(seats.values()), axis=0)
        held = {who: blob & (seat | ((self._before == who) & ~seated)) for who, seat in seats.items()}
        for who, cells in held.items():
            owners[cells] = who
        pace = {who: self._gained[who] + left_bare[who] + RESTING_GAIN for who in held}
        waits = {who: min(round(max(pace.values()) / pace[who]), LONGEST_WAIT) for who in held}
        step = 0
        while (rest := blob & (owners == FREE)).any():
            step += 1
            within_reach = {who: rest & _grown(owners == who) for who in held}
            near = {who: cells for who, cells in within_reach.items() if step % waits[who] == 0}
            for who, cells in near.items():
                owners[cells] = who
            if 0 in near and 1 in near:  # cells that both reach at once go by the nearer seat, which favours neither
                both = near[0] & near[1]
                owners[both] = self._y[both] < 0
            if not any(cells.any() for cells in within_reach.values()):
                owners[rest] = UNKNOWN


class HandOrder:
    """Tells which of two touching hands is on top, by whose colour shows where they meet."""

    def __init__(self) -> None:
        self._colours: list[Array | None] = [None, None]

    def upper(self, sighting: Sighting, picture: Picture) -> int | None:
        """The player whose hand is on top, or None when the hands do not touch or look too alike."""
        colours = cv2.resize(picture, sighting.arms.shape[::-1], interpolation=cv2.INTER_AREA)
        arms = [sighting.arms == player for player in (0, 1)]
        if not sighting.touching:
            for player, tips in enumerate(sighting.hands):
                if tips is not None and abs(tips.imag) < HAND_IN_CENTRE:
                    row = int((tips.imag + (-BACK_OF_HAND if player else BACK_OF_HAND)) * CELLS + len(colours) / 2)
                    back = colours[row - 1 : row + 2][~_grown(~arms[player])[row - 1 : row + 2]]
                    if len(back) >= FEWEST_COLOUR_CELLS:
                        self._colours[player] = np.median(back, axis=0)
            return None
        first, second = self._colours
        meeting = colours[_grown(arms[0], 2) & _grown(arms[1], 2) & ~_grown(~(arms[0] | arms[1]))]
        if first is None or second is None or len(meeting) < FEWEST_MEETING_CELLS:
            return None
        if np.linalg.norm(first - second) < UNLIKE_COLOURS:
            return None
        like_second = np.mean(np.linalg.norm(meeting - second, axis=1) < np.linalg.norm(meeting - first, axis=1))
        return int(like_second > 0.5) if abs(like_second - 0.5) > CLEAR_MAJORITY else None
