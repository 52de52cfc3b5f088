"""Each trip of a hand to a centre pile, which says who may have laid a card there, and when."""

import math
from dataclasses import dataclass, field
from functools import lru_cache

from referee.base.arrays import Array
from referee.table import shapes
from referee.table.sighting import Sighting

# Card widths.
NEAR = 1.05  # from fingertips to the middle of a pile
IN_THE_CENTRE = 2.3  # from the piles towards a player; fingertips further back are on no trip
LOST_IN_A_HAND = 0.75  # of fingers, that cannot be told from the other player's hand where the two meet
AS_NEAR = 0.25  # to the nearest that a hand got, for it to have arrived
PILE_FACE = (0.5, 0.55)  # half the width and height of the part of a pile that a hand on it covers
OVER_A_PILE = 0.3  # the share of that which is under a hand that is at the pile, wherever its fingertips are
# Seconds.
AWAY_FOR = 0.12  # off a pile, that end a trip
AWAY_FOR_FRAMES = 1.5  # likewise, where frames are further apart
LONGEST_FRAME = 0.2  # a longer wait for a frame is a gap, and says nothing of the frame rate
FRAME_TIME_SMOOTHING = 0.1  # the weight of the latest frame
KEPT = 20.0


@dataclass(eq=False)
class Visit:
    player: int
    pile: int
    began: float
    ended: float
    _path: list[tuple[float, float]] = field(default_factory=list)  # each time that it got nearer, and how near

    @property
    def arrived(self) -> float:
        closest = self._path[-1][1]
        return next(t for t, distance in self._path if distance <= closest + AS_NEAR)

    def stay(self, t: float, distance: float) -> None:
        self.ended = t
        if not self._path or distance < self._path[-1][1]:
            self._path.append((t, distance))


def arms_on(sighting: Sighting, pile: complex) -> tuple[float, float]:
    """The share of a pile that is under each player's arm."""
    return sighting.cover(_face_of(pile)).arms


@lru_cache(8)
def _face_of(pile: complex) -> Array:
    return shapes.upright(pile, *PILE_FACE)


class Visits:
    def __init__(self) -> None:
        self.all: list[Visit] = []
        self.frame_time = 1 / 30  # the usual seconds between frames
        self._open: dict[tuple[int, int], Visit] = {}  # by player and pile
        self._now: float | None = None

    def update(self, sighting: Sighting, piles: list[complex]) -> None:
        t = sighting.t
        step = self.frame_time if self._now is None else t - self._now
        self._now = t
        self.frame_time += FRAME_TIME_SMOOTHING * (min(step, LONGEST_FRAME) - self.frame_time)
        self.all = [visit for visit in self.all if t - visit.ended < KEPT]
        away_for = max(AWAY_FOR, AWAY_FOR_FRAMES * step)
        self._open = {key: visit for key, visit in self._open.items() if t - visit.ended < away_for}
        for player, tips in enumerate(sighting.hands):
            towards_player = -1 if player else 1
            if tips is not None and (tips - sum(piles) / 2).imag * towards_player < IN_THE_CENTRE:
                self._follow(sighting, player, tips, piles)

    def at(self, pile: int, player: int | None) -> list[Visit]:
        """In the order they began. With no player, anyone's."""
        return [visit for visit in self.all if visit.pile == pile and player in (None, visit.player)]

    def last_at(self, pile: int) -> float:
        """When anyone's hand was last at a pile."""
        return max((visit.ended for visit in self.at(pile, None)), default=-math.inf)

    def _follow(self, sighting: Sighting, player: int, tips: complex, piles: list[complex]) -> None:
        pile = int(abs(tips - piles[1]) < abs(tips - piles[0]))
        distance, arms = abs(tips - piles[pile]), arms_on(sighting, piles[pile])
        meets_rival = (1 - player, pile) in self._open and sighting.touching and arms[1 - player] > OVER_A_PILE
        if meets_rival and distance < NEAR + LOST_IN_A_HAND:
            distance *= NEAR / (NEAR + LOST_IN_A_HAND)
        if distance < NEAR or arms[player] > OVER_A_PILE:
            if (player, pile) not in self._open:
                self.all.append(Visit(player, pile, sighting.t, sighting.t))
                self._open[player, pile] = self.all[-1]
            self._open[player, pile].stay(sighting.t, distance)
