"""Finds the hands that come down on the centre piles. They show that a slap was early, or that a jam is being slapped.

From a low camera a raised hand appears far from the spot beneath it. So a hand is placed and timed by where it stops.
"""

from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from referee.table.sighting import CELLS, Sighting
from referee.table.update import Press
from referee.tracking.visits import arms_on

# Card widths.
HAND_LENGTH = 1.4  # of arm behind the fingertips, that is taken for the hand
WITHIN_REACH = 1.6  # from a pile's middle to fingertips that could be on it
SHORT_OF_A_PILE = 0.3  # fingertips that stay this far before a pile's middle only hold a card there
FLAT = 0.35  # past the middle: a palm on the pile reaches so far
BESIDE_A_PILE = 0.9  # across from a pile's middle, to that of a hand which is not on it
STILL = 0.2  # that a hand which has stopped may seem to move
GONE = 0.7  # from where it stopped
SQUARING = 0.15  # a hand that slides so far on a pile is tidying it

# Seconds.
BRIEFEST_STOP = 0.06
LUNGE = 0.25  # before a stop, in which the hand's speed is measured
HELD_FOR = 0.35  # longer than a hand stays that plays a card
SETTLED = (0.1, 0.4)  # after a stop, between which a slapping hand does not slide
RIVAL_COMES = 0.7  # after a stop, within which the other player's hand contests the pile
KEPT = 20.0
FEWEST_FRAMES = 3  # of a hand's path: one on its way, and two at rest


class Hand(NamedTuple):
    """A player's furthest-reaching hand in one frame. Places are x + yj on the table."""

    t: float
    tips: complex
    middle: complex


@dataclass(eq=False)
class _Stop:
    player: int
    pile: int
    at: Hand
    lunge: float
    reach: float
    share: float
    up: float
    slid: float = 0.0
    contested: bool = False


class Presses:
    def __init__(self) -> None:
        self._stops: list[_Stop] = []
        self._down: list[_Stop | None] = [None, None]  # where each player's hand is now
        self._paths: tuple[deque[tuple[Hand, Sighting]], ...] = (deque(), deque())  # of the last moments
        self.recent: tuple[Press, ...] = ()

    def update(self, sighting: Sighting, piles: list[complex]) -> None:
        self._stops = [stop for stop in self._stops if sighting.t - stop.up < KEPT]
        for player, path in enumerate(self._paths):
            hand = _hand_of(sighting, player)
            if hand:
                path.append((hand, sighting))
            while len(path) > FEWEST_FRAMES and sighting.t - path[0][0].t > LUNGE + 2 * BRIEFEST_STOP:
                path.popleft()
            if stop := self._down[player]:
                self._down[player] = stop if hand and _stays(stop, hand, sighting, piles) else None
            if hand and not self._down[player] and (stop := _new_stop(player, path, piles)):
                self._stops.append(stop)
                self._down[player] = stop
        self.recent = tuple(map(self._press, self._stops))

    def _press(self, stop: _Stop) -> Press:
        rivals = (other for other in self._stops if other.player != stop.player)
        answers = [other for other in rivals if 0 <= other.at.t - stop.at.t < RIVAL_COMES]
        beside = [other for other in answers if other.pile != stop.pile]
        return Press(
            player=stop.player,
            pile=stop.pile,
            down=stop.at.t,
            up=stop.up,
            lunge=stop.lunge,
            held=stop.up - stop.at.t >= HELD_FOR,
            flat=stop.reach > FLAT,
            squaring=stop.slid >= SQUARING,
            share=stop.share,
            contested=stop.contested and not beside,
        )


def _hand_of(sighting: Sighting, player: int) -> Hand | None:
    tips = sighting.hands[player]
    if tips is None:
        return None
    rows, columns = np.nonzero(sighting.arms == player)
    height, width = sighting.arms.shape
    cells = (columns + 0.5 - width / 2 + 1j * (rows + 0.5 - height / 2)) / CELLS
    hand = cells[abs(cells - tips) < HAND_LENGTH]
    return Hand(sighting.t, tips, complex(hand.mean()) if len(hand) else tips)


def _new_stop(player: int, path: deque[tuple[Hand, Sighting]], piles: list[complex]) -> _Stop | None:
    """If the hand has just been still for long enough, on a pile."""
    now = path[-1][0]
    hand, seen = next(((hand, seen) for hand, seen in reversed(path) if now.t - hand.t >= BRIEFEST_STOP), path[-1])
    pile = min((0, 1), key=lambda pile: abs((hand.middle - piles[pile]).real))
    offset = hand.tips - piles[pile]
    reach = offset.imag if player else -offset.imag
    is_on_it = abs((hand.middle - piles[pile]).real) < BESIDE_A_PILE and reach > -SHORT_OF_A_PILE
    if hand is now or abs(now.middle - hand.middle) > STILL or not is_on_it:
        return None
    covers = arms_on(seen, piles[pile])
    if not covers[player]:
        return None
    before = [other for other, _ in path if other.t < hand.t] or [hand]
    earlier = next((other for other in before if hand.t - other.t <= LUNGE), before[-1])
    return _Stop(
        player,
        pile,
        hand,
        lunge=abs(hand.middle - earlier.middle),
        reach=reach,
        share=covers[player] / sum(covers),
        up=now.t,
    )


def _stays(stop: _Stop, hand: Hand, sighting: Sighting, piles: list[complex]) -> bool:
    """Takes in one more frame of a hand that has stopped. Returns whether it is still there."""
    since, moved = hand.t - stop.at.t, abs(hand.middle - stop.at.middle)
    rival = sighting.hands[1 - stop.player]
    met = sighting.touching and rival is not None and abs(rival - piles[stop.pile]) < WITHIN_REACH
    if moved > GONE and not sighting.touching:  # as two arms merge, either can seem to jump
        return False
    stop.up = hand.t
    stop.contested |= met and since < RIVAL_COMES
    if SETTLED[0] < since < SETTLED[1] and not met:
        stop.slid = max(stop.slid, moved)
    return True
