"""The simulated table: where every card and person is, both as the rules see it and as a camera does."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import combinations

from numpy.random import Generator

from referee.rules.cards import Card
from referee.rules.house import Rules
from referee.rules.play import round_ending
from referee.rules.position import Position
from simulation.bodies import Hand, Person
from simulation.habits import Habits, Manner
from simulation.moment import HAND_WIDTH, ONLOOKER, TICK, CardPose, Grip, Moment
from simulation.motion import Script, minimum_jerk, nearest_turn, ticks_in
from simulation.seating import Lie, Seating
from simulation.truth import Truth

FACE_UP, FACE_DOWN = 0.0, math.pi  # a card's roll
HAND_THICKNESS = 0.35  # card widths
ONLOOKER_SEAT = 10.5  # card widths from the middle, at an end of the table


class Stage:
    def __init__(self, rng: Generator, rules: Rules, habits: Habits, position: Position) -> None:
        """The table is bare until the position has been laid out."""
        self.rng, self.rules, self.habits = rng, rules, habits
        self.seating = Seating(rng, habits, rules.game == "speed")
        self.truth = Truth()
        self.people = [Person(n, manner, self.seating.seat(n), rng) for n, manner in enumerate(habits.players)]
        if habits.onlooker:
            end = 1 if rng.random() < 0.5 else -1
            self.people.append(Person(ONLOOKER, Manner(speed=6), complex(end * ONLOOKER_SEAT), rng))
        self.lying: dict[Card, CardPose] = {}  # from the bottom up
        self.flying: dict[Card, CardPose] = {}
        self.slapping: list[Hand] = []  # in the order that they came down
        self.in_use: set[tuple[int, int]] = set()  # each player and place that some hand is busy with
        self.calls: dict[Card, float] = {}  # when each foul that is about to be put right was made
        self.takes_orders = False  # the players put a foul right only when the referee tells them to
        self.came_from: dict[Card, tuple[int, int]] = {}  # the player and place of each card that has been played
        self._hands = [hand for person in self.people for hand in person.hands]
        self._background: list[Script] = []
        self._ticks = 0
        self.position = position

    @property
    def t(self) -> float:
        return self._ticks * TICK

    @property
    def position(self) -> Position:
        """A card in a hand or in the air still counts where it came from."""
        return self._position

    @position.setter
    def position(self, position: Position) -> None:
        self._position = position
        self.truth.follow(self.t, position.centre)

    @property
    def round_over(self) -> bool:
        return round_ending(self.rules, self.position) is not None

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def note(self, kind: str, **fields: object) -> None:
        self.truth.note(self.t, kind, **fields)

    @contextmanager
    def using(self, player: int, *places: int) -> Iterator[None]:
        """Keeps every other hand off these places."""
        wanted = {(player, place) for place in places} - self.in_use
        self.in_use |= wanted
        yield
        self.in_use -= wanted

    def meanwhile(self, script: Script) -> None:
        """Runs a script beside whatever else goes on."""
        self._background.append(script)

    def tick(self) -> Moment:
        """Moves everything on by a tick, and says how it then looks."""
        for script in list(self._background):
            if next(script, StopIteration) is StopIteration:
                self._background.remove(script)
        self._stack_slaps()
        for person in self.people:
            person.tick(self.t)
        aloft = [held.pose for hand in self._hands for held in hand.holds] + list(self.flying.values())
        aloft.sort(key=lambda pose: pose.height)
        hands = tuple(hand.pose for hand in self._hands)
        moment = Moment(self.t, (*self.lying.values(), *aloft), hands, tuple(person.pose for person in self.people))
        self._ticks += 1
        return moment

    def pose_of(self, card: Card) -> CardPose:
        if pose := self.lying.get(card) or self.flying.get(card):
            return pose
        return next(held.pose for hand in self._hands for held in hand.holds if held.card == card)

    def lie_of(self, card: Card) -> Lie:
        pose = self.pose_of(card)
        return Lie(complex(pose.x, pose.y), pose.turn)

    def remove(self, card: Card) -> None:
        """Takes a card from wherever it is. It must be put somewhere else before the next tick."""
        self.lying.pop(card, None)
        self.flying.pop(card, None)
        for hand in self._hands:
            hand.holds = [held for held in hand.holds if held.card != card]

    def put(self, card: Card, lie: Lie, roll: float = FACE_UP) -> None:
        """Lays a card on top of whatever is there."""
        self.remove(card)
        self.lying[card] = CardPose(card, lie.spot.real, lie.spot.imag, lie.turn, roll=roll)

    def slide(self, goals: Mapping[Card, Lie], seconds: float, skids: bool = False) -> Script:
        """Moves lying cards, leaving out any that is picked up. A skid starts at full speed."""
        starts = {card: self.lie_of(card) for card in goals}
        ticks = max(ticks_in(seconds), 1)
        for tick in range(1, ticks + 1):
            done = 1 - (1 - tick / ticks) ** 2 if skids else minimum_jerk(tick / ticks)
            starts = {card: start for card, start in starts.items() if card in self.lying}
            for card, start in starts.items():
                before, goal = self.lying[card], goals[card]
                spot = start.spot + (goal.spot - start.spot) * done
                turn = start.turn + (nearest_turn(goal.turn, start.turn) - start.turn) * done
                moved = (spot.real - before.x, spot.imag - before.y) if tick < ticks else (0.0, 0.0)
                self.lying[card] = CardPose(card, spot.real, spot.imag, turn, 0.0, before.roll, moved)
            yield

    def _stack_slaps(self) -> None:
        """A hand that comes down on another stays on top of it."""
        self.slapping = [hand for hand in self.slapping if hand.grip == Grip.FLAT]
        for hand in self._hands:
            hand.floor = 0.0
        for first, second in combinations(self.slapping, 2):
            if abs(first.palm - second.palm) < HAND_WIDTH:
                second.floor = first.pose.fingers[2] + HAND_THICKNESS
