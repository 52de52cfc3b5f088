"""Notes each time that a hand comes over a centre pile or stops on one, with how both hands moved around then.

The judge's slap model reads these. They say nothing of cards or rules.
"""

from collections import deque
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from referee.table.update import Press, Reach

OVER_A_PILE = 0.45  # the share of it under a hand
FURTHEST_BACK, FURTHEST_PAST = -4.0, 2.0  # card widths of fingertips past a pile, beyond which nothing more is told
REACH_SCALE = 2.0  # card widths, which bring those to about the size of a share
# In seconds.
STRETCHES = (-0.45, -0.3, -0.2, -0.1, 0.0, 0.1, 0.2, 0.35, 0.6)  # from a hand's coming; each sign is averaged over each
STOPS_WITHIN = (-0.15, 0.3)  # likewise, for a hand's stop to be the end of this reach
FLICKER = 0.1  # within which a hand that comes again never left
KEPT = 20.0
ROUNDING = 0.001
FEWEST_LOOKS = 4  # in which one player's hand is seen on top
CLEARLY_MORE = 4  # times as often as the other's


class Hands(NamedTuple):
    """In one frame."""

    t: float
    covers: Sequence[tuple[float, float]]  # of each pile, by each player's arm
    tips: tuple[complex | None, complex | None]
    upper: int | None  # whose hand lies on the other's
    presses: Sequence[Press]  # of the last few seconds
    hidden_at: Sequence[float | None]  # when each pile was last read, unless a hand has been seen at it since


class Reaches:
    def __init__(self) -> None:
        self.recent: tuple[Reach, ...] = ()  # whose last stretch is over
        self._frames: deque[Hands] = deque()
        self._coming: deque[tuple[float, int, int]] = deque()  # the time, player and pile of those whose is not
        self._came_at: dict[tuple[int, int], float] = {}

    def see(self, hands: Hands, piles: Sequence[complex]) -> None:
        for pile, player in np.ndindex(2, 2) if self._frames else ():
            has_come = self._frames[-1].covers[pile][player] <= OVER_A_PILE < hands.covers[pile][player]
            if has_come and hands.t - self._came_at.get((player, pile), -np.inf) >= FLICKER:
                self._came_at[player, pile] = hands.t
                self._coming.append((hands.t, player, pile))
        for press in hands.presses:  # a few fingers can take a pile without covering it
            if press.down - self._came_at.get((press.player, press.pile), -np.inf) > STOPS_WITHIN[1]:
                self._came_at[press.player, press.pile] = press.down
                self._coming.append((press.down, press.player, press.pile))
        self._frames.append(hands)
        while self._coming and hands.t - self._coming[0][0] >= STRETCHES[-1]:
            t, player, pile = self._coming.popleft()
            kept = (reach for reach in self.recent if t - reach.t < KEPT)
            self.recent = tuple(sorted([*kept, self._reach(t, player, pile, piles[pile])], key=lambda reach: reach.t))
        while hands.t - self._frames[0].t > 2 * (STRETCHES[-1] - STRETCHES[0]):
            self._frames.popleft()

    def _reach(self, t: float, player: int, pile: int, middle: complex) -> Reach:
        rival, since = 1 - player, np.array([frame.t for frame in self._frames]) - t + ROUNDING
        signs = np.array(
            [
                (
                    frame.covers[pile][player],
                    frame.covers[pile][rival],
                    frame.covers[1 - pile][rival],
                    _past(frame, player, middle),
                    _past(frame, rival, middle),
                )
                for frame in self._frames
            ]
        )
        means = []
        for begin, end in pairwise(STRETCHES):
            within = (begin <= since) & (since < end)
            means += (signs[within].mean(0) if within.any() else signs[abs(since - begin).argmin()]).tolist()
        uppers = [frame.upper for frame, seconds in zip(self._frames, since, strict=True) if seconds >= 0]
        on_top = [uppers.count(0), uppers.count(1)]
        underneath = on_top.index(min(on_top)) if max(on_top) >= FEWEST_LOOKS + CLEARLY_MORE * min(on_top) else None
        own = (press for press in self._frames[-1].presses if press.player == player)
        stops = [press for press in own if STOPS_WITHIN[0] < press.down - t < STOPS_WITHIN[1]]
        overlap = (on_top[rival] - on_top[player]) / len(uppers)
        hidden_at = self._frames[-1].hidden_at[1 - pile]
        return Reach(t, player, pile, (*means, overlap, *_signs_of(stops, pile)), underneath, hidden_at)


def _signs_of(stops: Sequence[Press], pile: int) -> tuple[bool, ...]:
    """Whether the hand went on to the other pile, and how it stopped on this one."""
    stop = next((press for press in stops if press.pile == pile), None)
    held, flat = bool(stop and stop.held), bool(stop and stop.flat)
    return bool(stops) and stop is None, stop is not None, held, flat, held and flat, bool(stop and stop.squaring)


def _past(frame: Hands, player: int, middle: complex) -> float:
    """How far a player's fingertips have come beyond a pile's middle."""
    tips = frame.tips[player]
    past = FURTHEST_BACK if tips is None else (tips - middle).imag * (1 if player else -1)
    return min(max(past, FURTHEST_BACK), FURTHEST_PAST) / REACH_SCALE
