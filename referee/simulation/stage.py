"""The simulated table: where every card and hand is, in the coordinates of a Layout."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.judge.events import Event
from referee.rules.cards import Card
from referee.rules.house import Rules
from referee.rules.position import PLACES, Cards, Position
from referee.simulation.habits import Habits

ROW, SPACING = 2.3, 1.3
TICK = 1 / 30
ONLOOKER = 2
Script = Iterator[None]  # yields once a tick


@dataclass(frozen=True)
class Lying:
    card: Card | None  # None when face down
    x: float
    y: float
    turn: float
    top: bool = True


@dataclass(frozen=True)
class Arm:
    person: int
    fingers: tuple[float, float]
    turn: float  # clockwise from straight up the picture
    moved: tuple[float, float] = (0, 0)  # in the last tick
    flat: bool = False
    holds: tuple[Lying, ...] = ()


@dataclass(frozen=True)
class Moment:
    t: float
    cards: tuple[Lying, ...]  # from the bottom up
    arms: tuple[Arm, ...]  # likewise


def together(*scripts: Script) -> Script:
    for _ in zip_longest(*scripts):
        yield


def facing(player: int) -> int:
    return -1 if player else 1


def place_point(player: int, place: int) -> Array:
    return np.array([(place - 2) * SPACING * facing(player), ROW * facing(player)])


def pile_point(pile: int) -> Array:
    return np.array([2.0 * pile - 1, 0])


@dataclass
class Hand:
    shoulder: Array
    home: Array
    at: Array
    moved: Array = field(default_factory=lambda: np.zeros(2))
    holds: Cards = ()
    flat: bool = False
    stopped: float = 0.0  # when it last arrived somewhere; the later hand is drawn on top
    kept_waiting: bool = False  # while the other player meddles with this one's cards


class Stage:
    def __init__(self, rng: Generator, rules: Rules, habits: Habits) -> None:
        self.rng, self.rules, self.habits = rng, rules, habits
        self.t = 0.0
        self.position: Position | None = None
        self.events: list[Event] = []
        self.landings: dict[Card, tuple[float, str]] = {}  # when each card in the centre landed, and as what
        self.aside: dict[Card, int] = {}  # cards that lie as some player's sixth pile
        mirrors = [np.array([-1 if habits.left_handed[p] else 1, 1]) * facing(p) for p in (0, 1)]
        self.hands = [Hand(m * (1.2, 8.5), m * (1.2, ROW + 1.45), m * (1.2, ROW + 1.45)) for m in mirrors]
        self.hands.append(Hand(np.array([13.0, 0]), np.array([9.0, 0]), np.array([9.0, 0])))
        self.stocks = [
            m * ((-3.2, 0.7) if habits.stock_on_table[p] else (-4.9, ROW + 0.9)) for p, m in enumerate(mirrors)
        ]
        self._slips: dict[Card, Array] = {}
        self._laid: tuple[object, tuple[Lying, ...]] = (None, ())

    @property
    def dealt(self) -> Position:
        assert self.position is not None
        return self.position

    def note(self, kind: str, **fields: object) -> None:
        written = {key: str(value) if isinstance(value, Card) else value for key, value in fields.items()}
        self.events.append({"t": round(self.t, 3), "type": kind, **written})

    def note_landing(self, kind: str, player: int, card: Card, pile: int, **fields: object) -> None:
        self.note(kind, player=player, card=card, pile=pile, **fields)
        self.landings[card] = (self.t, kind)

    def wait(self, seconds: float) -> Script:
        for _ in range(round(seconds / TICK)):
            yield

    def reach(self, person: int, to: Array, speed: float | None = None) -> Script:
        """Moves a hand, starting and stopping smoothly."""
        hand, start = self.hands[person], self.hands[person].at
        ticks = max(3, round((0.08 + float(np.hypot(*(to - start))) / (speed or self.habits.speed)) / TICK))
        for done in np.linspace(0, 1, ticks + 1)[1:]:
            at = start + (to - start) * done**2 * (3 - 2 * done)
            hand.at, hand.moved, hand.stopped = at, at - hand.at, self.t
            yield
        hand.moved = np.zeros(2)

    def withdraw(self, person: int) -> Script:
        yield from self.wait(0.07)
        yield from self.reach(person, self.hands[person].home)

    def carry(self, player: int, base: Array, mess: float = 0.03) -> Script:
        """Takes what a hand holds to somewhere near `base`, where it will lie once let go."""
        slip = self.rng.normal(0, (mess, mess, 1.6 * mess))
        self._slips |= dict.fromkeys(self.hands[player].holds, slip)
        yield from self.reach(player, base + slip[:2] + (0, 0.12 * facing(player)))

    def moment(self) -> Moment:
        arms = [
            _arm(player, self.stocks[player] + (0, 0.3 * facing(player)), self.hands[player].shoulder * (-2.5, 1))
            for player, side in enumerate(self.position.sides if self.position else ())
            if side.stock and not self.habits.stock_on_table[player]
        ]
        for person, hand in sorted(enumerate(self.hands), key=lambda entry: (entry[1].moved.any(), entry[1].stopped)):
            x, y = hand.at - (0, 0.12 * facing(person))
            holds = tuple(Lying(card, x, y, self._slip(card)[2]) for card in hand.holds[-1:])
            if abs(hand.at[0]) < 8.9:
                arms.append(_arm(person, hand.at, hand.shoulder, tuple(hand.moved), hand.flat, holds))
        lifted = self.hands[0].holds + self.hands[1].holds
        if (key := (self.position, lifted, len(self.aside))) != self._laid[0]:
            self._laid = (key, tuple(self._lying(lifted + tuple(self.aside))) if self.position else ())
        return Moment(self.t, self._laid[1], tuple(arms))

    def _slip(self, card: Card) -> Array:
        if card not in self._slips:
            self._slips[card] = self.rng.normal(0, 0.03, 3)
        return self._slips[card]

    def _lying(self, lifted: Cards) -> Iterator[Lying]:
        piles: list[tuple[Array, Cards, Cards, int]] = []
        for player, side in enumerate(self.dealt.sides):
            piles += [
                (place_point(player, n), pile.down, pile.up, facing(player)) for n, pile in enumerate(side.tableau)
            ]
            piles.append((self.stocks[player], side.stock[-2:], (), 0))
        piles += [(pile_point(pile), (), cards, 0) for pile, cards in enumerate(self.dealt.centre)]
        for (x, y), down, up, fanned in piles:
            cards = [card for card in down + up if card not in lifted]
            for card in cards[-8:]:
                dx, dy, turn = self._slip(card)
                dy += fanned * self.habits.down_fan * min(cards.index(card), len(down))
                dy += fanned * self.habits.fan * min(up.index(card), 3) if card in up else 0
                yield Lying(card if card in up else None, x + dx, y + dy, turn, card == cards[-1])
        for card, player in self.aside.items():
            x, y = place_point(player, PLACES)
            yield Lying(card, x, y, 0.0)


def _arm(
    person: int,
    at: Array,
    shoulder: Array,
    moved: tuple[float, float] = (0, 0),
    flat: bool = False,
    holds: tuple[Lying, ...] = (),
) -> Arm:
    dx, dy = at - shoulder
    return Arm(person, tuple(at), float(np.arctan2(dx, -dy)), moved, flat, holds)
