"""Where each pile lies and each hand waits, at one table. Spots are x + yj, in card widths."""

import math
from typing import NamedTuple

from numpy.random import Generator

from referee.rules.position import PLACES
from simulation.habits import Habits, Waits
from simulation.motion import turned

SPEED_PILE_GAP = 1.5  # between neighbours in the row of four
SPEED_ROW = 2.3  # from the middle of the table to each fan
FAN_STEP = 0.24  # radians between the cards in a hand


class Lie(NamedTuple):
    """How a card lies, or is to lie."""

    spot: complex
    turn: float

    def towards_owner(self, distance: float) -> "Lie":
        return Lie(self.spot + 1j * distance * turned(self.turn), self.turn)


class Seating:
    def __init__(self, rng: Generator, habits: Habits, speed: bool) -> None:
        self._rng, self._habits, self.speed = rng, habits, speed
        self.row = SPEED_ROW if speed else habits.row
        self.pile_gap = SPEED_PILE_GAP * rng.uniform(0.92, 1.12) if speed else habits.pile_gap
        self._places = [[self._any_place(player, place) for place in range(PLACES + 1)] for player in (0, 1)]

    def place(self, player: int, place: int) -> Lie:
        """Of the bottom card. Places run from the player's left, and one more than PLACES is a sixth pile."""
        return self._places[player][place]

    def pile(self, pile: int) -> complex:
        return complex((pile - 0.5) * self.pile_gap)

    def own_pile(self, player: int) -> int:
        """The centre pile that a player spits on."""
        return 1 - player if self._habits.crossed else player

    def reserve(self, player: int) -> Lie:
        """Speed's outer pile."""
        return Lie(3 * self.pile(self.own_pile(player)), player * math.pi)

    def stock(self, player: int) -> Lie:
        """Where it lies if it is on the table. In Speed this is the draw pile."""
        if self.speed:
            return self._before(player, 1.7, self.row - 0.2)
        return self._before(player, -(self.pile_gap / 2 + 2.2), self.row - 1.75)

    def heap(self, player: int) -> Lie:
        """Where a player's cards are gathered between rounds."""
        return self._before(player, -0.6, self.row + 1.7)

    def packet(self, player: int) -> Lie:
        """Where the off hand holds a stock or a fan."""
        if self.speed:
            return self._before(player, -0.3, self.row + 0.7)
        return self._before(player, -2.3, self.row + 1.9)

    def seat(self, player: int) -> complex:
        return self._before(player, 0, self.row + 1.8 + 3.6 * self._habits.players[player].size).spot

    def waiting(self, player: int, main_hand: bool) -> tuple[complex, float]:
        """A spot and a height for idle fingers, never quite the same twice."""
        manner, rng = self._habits.players[player], self._rng
        waits = manner.waits if main_hand or manner.both_hands else Waits.BEHIND
        if waits == Waits.BEHIND:
            aside, back, height = rng.normal(1.5, 0.2), self.row + rng.normal(1.5, 0.1), 0.15
        elif waits == Waits.OVER_TABLEAU:
            aside, back, height = rng.normal(1.2, 0.5), self.row + rng.normal(0, 0.3), rng.uniform(0.5, 1.3)
        else:
            aside, back, height = rng.normal(1.2, 0.4), rng.normal(1.0, 0.3), rng.uniform(0.6, 1.5)
        return self._before(player, aside if main_hand else -aside, back).spot, height

    def _before(self, player: int, aside: float, back: float) -> Lie:
        """So far to the side of the player's main hand, and so far back from the middle of the table."""
        right = -aside if self._habits.players[player].left_handed else aside
        return Lie(complex(right, back) * (-1 if player else 1), player * math.pi)

    def _any_place(self, player: int, place: int) -> Lie:
        manner = self._habits.players[player]
        from_middle = place - PLACES // 2
        bend = manner.arc * (min(abs(from_middle), 2) ** 2 - 2) / 4  # the five average nothing
        slip, twist = self._rng.normal(0, manner.crooked, 2).tolist()
        spot = complex(from_middle * manner.spacing, self.row + bend + slip)
        return Lie(spot * (-1 if player else 1), player * math.pi + twist + 0.25 * manner.arc * from_middle)
