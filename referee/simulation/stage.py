"""The simulated table: where every card and hand is, in the coordinates of a Layout."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.judge.events import Event
from referee.rules.cards import Card
from referee.rules.house import Rules
from referee.rules.position import Cards, Position

ROW, SPACING = 2.3, 1.3
TICK = 1 / 30
Script = Iterator[None]  # yields once a tick


@dataclass(frozen=True)
class Habits:
    """How the two players behave. Times are in seconds, distances in card widths."""

    thinking: tuple[float, float] = (0.25, 0.9)
    speed: float = 9.0
    mess: float = 0.12  # how far from the middle of a spit pile cards land
    fan: float = 0.06  # how far apart the cards of a run lie
    fouls: float = 0.07  # the chance that an idle player tries a card that does not fit
    takes_back: float = 0.7
    pulls_out: float = 0.35  # the chance of noticing a lost race before letting go
    count_takes: float = 3.4  # from the hands leaving a jam to the spit landing
    crossed: bool = False  # each spits on the right


@dataclass(frozen=True)
class Lying:
    card: Card | None  # None when face down
    x: float
    y: float
    turn: float
    top: bool = True


@dataclass(frozen=True)
class Arm:
    player: int
    fingers: tuple[float, float]
    moved: tuple[float, float]  # in the last tick
    flat: bool
    holds: tuple[Lying, ...]

    @property
    def turn(self) -> float:
        """Clockwise from straight up the picture, pointing away from the shoulder."""
        dx, dy = np.array(self.fingers) - np.array([1.2, 8.5]) * facing(self.player)
        return float(np.arctan2(dx, -dy))


@dataclass(frozen=True)
class Moment:
    t: float
    cards: tuple[Lying, ...]  # from the bottom up
    arms: tuple[Arm, ...]  # likewise


def facing(player: int) -> int:
    return -1 if player else 1


def place_point(player: int, place: int) -> Array:
    return np.array([(place - 2) * SPACING, ROW]) * facing(player)


def pile_point(pile: int) -> Array:
    return np.array([2.0 * pile - 1, 0])


def rest_point(player: int) -> Array:
    return np.array([1.2, ROW + 1.45]) * facing(player)


def stock_point(player: int) -> Array:
    return np.array([-4.6, ROW + 0.9]) * facing(player)


@dataclass
class Hand:
    at: Array
    moved: Array = field(default_factory=lambda: np.zeros(2))
    holds: Cards = ()
    flat: bool = False
    stopped: float = 0.0  # when it last arrived somewhere; the later hand is drawn on top


class Stage:
    def __init__(self, rng: Generator, rules: Rules, habits: Habits) -> None:
        self.rng, self.rules, self.habits = rng, rules, habits
        self.t = 0.0
        self.position: Position | None = None
        self.hands = [Hand(rest_point(0)), Hand(rest_point(1))]
        self.events: list[Event] = []
        self._slips: dict[Card, Array] = {}

    def note(self, kind: str, **fields: object) -> None:
        written = {key: str(value) if isinstance(value, Card) else value for key, value in fields.items()}
        self.events.append({"t": round(self.t, 3), "type": kind, **written})

    def wait(self, seconds: float) -> Script:
        for _ in range(round(seconds / TICK)):
            yield

    def reach(self, player: int, to: Array, speed: float | None = None) -> Script:
        """Moves a hand, starting and stopping smoothly."""
        hand, start = self.hands[player], self.hands[player].at
        ticks = max(3, round((0.08 + float(np.hypot(*(to - start))) / (speed or self.habits.speed)) / TICK))
        for done in np.linspace(0, 1, ticks + 1)[1:]:
            at = start + (to - start) * done**2 * (3 - 2 * done)
            hand.at, hand.moved, hand.stopped = at, at - hand.at, self.t
            yield
        hand.moved = np.zeros(2)

    def grip(self, player: int, card: Card, base: Array, mess: float = 0.03) -> Array:
        """Chooses where near `base` a card will lie, and returns where the fingers go to put it there."""
        self._slips[card] = self.rng.normal(0, (mess, mess, 1.6 * mess))
        return np.asarray(base + self._slips[card][:2] + (0, 0.12 * facing(player)))

    def moment(self) -> Moment:
        arms = []
        for player, hand in sorted(enumerate(self.hands), key=lambda entry: (entry[1].moved.any(), entry[1].stopped)):
            x, y = hand.at - (0, 0.12 * facing(player))
            holds = tuple(Lying(card, x, y, self._slip(card)[2]) for card in hand.holds[-1:])
            arms.append(Arm(player, tuple(hand.at), tuple(hand.moved), hand.flat, holds))
        return Moment(self.t, tuple(self._lying()), tuple(arms))

    def _slip(self, card: Card) -> Array:
        if card not in self._slips:
            self._slips[card] = self.rng.normal(0, 0.03, 3)
        return self._slips[card]

    def _lying(self) -> Iterator[Lying]:
        if self.position is None:
            return
        piles: list[tuple[Array, Cards, Cards, float]] = []
        for player, side in enumerate(self.position.sides):
            fan = self.habits.fan * facing(player)
            piles += [(place_point(player, place), pile.down, pile.up, fan) for place, pile in enumerate(side.tableau)]
            piles.append((stock_point(player), side.stock[-2:], (), 0))
        piles += [(pile_point(pile), (), cards, 0) for pile, cards in enumerate(self.position.centre)]
        held = self.hands[0].holds + self.hands[1].holds
        for (x, y), down, up, fan in piles:
            cards = [card for card in down + up if card not in held]
            for card in cards[-8:]:
                dx, dy, turn = self._slip(card)
                dy += fan * up.index(card) if card in up else 0
                yield Lying(card if card in up else None, x + dx, y + dy, turn, card == cards[-1])
