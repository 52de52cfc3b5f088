"""The movements of one hand: reaching, taking, carrying, tossing and letting go. It knows nothing of the rules."""

import math
from collections.abc import Mapping

from referee.rules.cards import Card
from referee.rules.position import Cards
from referee.table.plane import CARD_HEIGHT
from simulation.bodies import Hand
from simulation.moment import HAND_LENGTH, TICK, CardPose, Grip
from simulation.motion import Script, nearest_turn, ticks_in, together, turned, wait
from simulation.seating import Lie
from simulation.stage import Stage

SHORTEST_REACH = 0.09  # seconds
FULL_ARC_FROM = 2.5  # card widths; a shorter reach arcs less
GRASP_TAKES = 1.0  # as long as a reach of this many card widths
TOSS_HEIGHT, TOSS_DISTANCE, SKID_DISTANCE = 0.7, 1.1, 0.3  # card widths
FLIGHT_TAKES, SKID_TAKES = 0.13, 0.13  # seconds


class Handling:
    def __init__(self, stage: Stage, hand: Hand) -> None:
        self._stage, self._hand = stage, hand
        self._person = hand.person

    @property
    def cards(self) -> Cards:
        return tuple(held.card for held in self._hand.holds)

    def reach(self, spot: complex, height: float = 0.0, *, low: bool = False, hurry: float = 1.0) -> Script:
        """Takes the fingertips to a spot. A `low` reach has no arc."""
        yield from wait(self._set_out(spot, height, low, hurry) * TICK)

    def withdraw(self) -> Script:
        """Sets out for where the hand waits. A quick player is free for the next move before it gets there."""
        self._hand.grip = Grip.RELAXED
        spot, height = self._stage.seating.waiting(self._person.number, self._hand is self._person.main_hand)
        ticks = self._set_out(spot, height, low=False, hurry=1.0)
        yield from wait(ticks * self._person.manner.retreat * TICK)

    def take(self, cards: Cards, grip: Grip | None = None, hurry: float = 1.0) -> Script:
        """Picks up cards that lie together. They go underneath any that the hand holds already."""
        if not self._hand.holds:
            self._hand.grip = grip or self._any_grip()
        yield from self.come_to(cards[-1], hurry)
        self.grasp(cards)

    def come_to(self, card: Card, hurry: float = 1.0) -> Script:
        """Closes the fingers on a card, without lifting it."""
        pose = self._stage.pose_of(card)
        yield from self.reach(self._grip_spot(pose), pose.height, hurry=hurry)
        yield from wait(GRASP_TAKES / self._person.manner.speed / hurry)

    def grasp(self, cards: Cards) -> None:
        for layer, card in enumerate(cards):
            pose = self._stage.pose_of(card)
            self._stage.remove(card)
            self._hand.grasp(pose, layer)

    def splay(self, by: float) -> None:
        """Slides the uppermost card in the hand so many card widths to one side."""
        self._hand.holds[-1].grip += by

    def carry(
        self, lie: Lie, height: float = 0.0, *, roll: float | None = None, low: bool = False, hurry: float = 1.0
    ) -> Script:
        """Brings the lowest card in the hand to lie so, turning the cards over on the way if `roll` asks for it."""
        lowest = self._hand.holds[0]
        twist = nearest_turn(lie.turn, lowest.turn.goal) - lowest.turn.goal
        flips = roll is not None and roll != lowest.roll.goal
        fingers = lie.spot + lowest.grip * turned(lowest.turn.goal + twist)
        ticks = self._set_out(fingers, height, low, hurry, at_least=0.2 if flips else 0.0)
        for held in self._hand.holds:
            held.turn.aim(held.turn.goal + twist, ticks)
            if roll is not None:
                held.roll.aim(roll, max(round(0.75 * ticks), 1))
        yield from wait(ticks * TICK)

    def let_go(self, count: int | None = None) -> None:
        """Leaves the lowest cards, or all of them, on the table where they are."""
        for held in self._hand.holds[:count]:
            self._stage.put(held.card, self._stage.lie_of(held.card), held.roll.goal)

    def wind_up(self, lie: Lie, roll: float | None = None) -> Script:
        """Brings a card to where it can be tossed from."""
        way = lie.spot - self._stage.lie_of(self.cards[0]).spot
        short_of = lie.spot - way * min(TOSS_DISTANCE / abs(way), 0.6)
        yield from self.carry(
            Lie(short_of, lie.turn + self._stage.rng.normal(0, 0.4)), TOSS_HEIGHT, roll=roll, hurry=1.3
        )

    def toss(self, lie: Lie) -> Script:
        """Lets the card fly. This ends as it touches down, and it skids the rest of the way by itself."""
        stage, card = self._stage, self.cards[0]
        (start, start_turn), before = stage.lie_of(card), stage.pose_of(card)
        way, spin = lie.spot - start, nearest_turn(lie.turn, start_turn) - start_turn
        flown = 1 - SKID_DISTANCE / TOSS_DISTANCE
        ticks = ticks_in(FLIGHT_TAKES)
        step = way * flown / ticks
        stage.remove(card)
        for tick in range(1, ticks + 1):
            spot, turn = start + step * tick, start_turn + spin * flown * tick / ticks
            height = before.height * (1 - (tick / (ticks + 1)) ** 2)
            stage.flying[card] = CardPose(card, spot.real, spot.imag, turn, height, moved=(step.real, step.imag))
            yield
        stage.put(card, stage.lie_of(card))
        stage.meanwhile(stage.slide({card: lie}, SKID_TAKES, skids=True))

    def push(self, goals: Mapping[Card, Lie], by: complex, seconds: float) -> Script:
        """Moves the fingers a little way along the table, and these cards with them."""
        self._hand.grip = Grip.PRESS
        self._hand.set_out(self._hand.spot.goal + by, 0.0, max(ticks_in(seconds), 1))
        yield from together(self._stage.slide(goals, seconds), wait(seconds))

    def slap(self, spot: complex) -> Script:
        """Brings the palm down on a spot. It takes the same time from anywhere: a longer way is gone faster."""
        manner, way = self._person.manner, spot - complex(*self._hand.pose.elbow[:2])
        fingers = spot + way / abs(way) * complex(manner.slap_reach * HAND_LENGTH * manner.size, manner.slap_aside)
        self._hand.grip = Grip.FLAT
        self._stage.slapping.append(self._hand)
        self._hand.spot.stop()
        yield from wait(self._hand.set_out(fingers, 0.0, ticks_in(manner.slap_takes), arc=0.9) * TICK)

    def _set_out(self, spot: complex, height: float, low: bool, hurry: float, at_least: float = 0.0) -> int:
        manner, distance = self._person.manner, abs(spot - self._hand.spot.value)
        seconds = (SHORTEST_REACH + distance / manner.speed) / hurry * math.exp(self._stage.rng.normal(0, 0.1))
        arc = 0.0 if low else manner.lift * min(distance / FULL_ARC_FROM, 1.0)
        return self._hand.set_out(spot, height, max(ticks_in(max(seconds, at_least)), 2), arc)

    def _any_grip(self) -> Grip:
        manner, dice = self._person.manner, self._stage.rng.random()
        if dice < manner.by_side:
            return Grip.SIDE
        return Grip.CORNER if dice > 1 - manner.by_corner else Grip.PINCH

    def _grip_spot(self, pose: CardPose) -> complex:
        """Where the fingertips go on a card, for the hand's present grip."""
        facing = nearest_turn(pose.turn, self._person.number * math.pi)
        side = 1 if self._hand.right else -1
        on_card = {
            Grip.SIDE: complex(0.36 * side, 0.15),
            Grip.CORNER: complex(0.44 * side, CARD_HEIGHT / 2 - 0.07),
            Grip.PRESS: complex(0.05 * side, 0.15),
        }.get(self._hand.grip, complex(0.12 * side, CARD_HEIGHT / 2 - 0.25))
        return complex(pose.x, pose.y) + on_card * turned(facing)
