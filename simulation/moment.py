"""One instant of a simulated game: all that is needed to film it, or to say what a camera would make of it.

Lengths are in card widths (about 6 cm), in the coordinates of a Layout: x to player 0's right, y towards player 0.
Heights are above the table. Angles are in radians, clockwise from the way that player 0 faces.
"""

from dataclasses import dataclass
from enum import StrEnum

from referee.rules.cards import Card

TICK = 1 / 30  # seconds between moments
ONLOOKER = 2  # the third person; the players are 0 and 1
Point = tuple[float, float, float]  # x, y and height

# An adult's, which a person's `size` scales.
UPPER_ARM, FOREARM, HAND_LENGTH, HAND_WIDTH, HEAD_RADIUS = 5.2, 4.4, 3.0, 1.4, 1.6


class Grip(StrEnum):
    RELAXED = "relaxed"  # empty, with the fingers a little curled
    PRESS = "press"  # fingertips on top of a card, to slide it or square a pile
    PINCH = "pinch"  # a card's near end between thumb and fingers, so the hand is behind it
    SIDE = "side"  # a card's long side between thumb and fingers, so the hand is beside it
    CORNER = "corner"  # a card's near corner between fingertips, so nearly all of its face shows
    FLAT = "flat"  # a slap
    PACKET = "packet"  # a stock or a fan lying on the fingers, under the thumb


@dataclass(frozen=True)
class CardPose:
    card: Card
    x: float
    y: float
    turn: float
    height: float = 0.0
    roll: float = 0.0  # about its long axis: 0 is face up, pi face down
    moved: tuple[float, float] = (0.0, 0.0)  # in the last tick


@dataclass(frozen=True)
class HandPose:
    person: int
    right: bool
    shoulder: Point
    elbow: Point
    wrist: Point
    fingers: Point  # where the fingertips meet a card or the table
    grip: Grip = Grip.RELAXED
    moved: tuple[float, float] = (0.0, 0.0)  # by the fingers, in the last tick


@dataclass(frozen=True)
class BodyPose:
    person: int
    size: float  # 1 for an adult, 0.7 for a child of seven
    head: Point
    chest: Point


@dataclass(frozen=True)
class Moment:
    t: float
    cards: tuple[CardPose, ...]  # from the bottom up, with those in the air last
    hands: tuple[HandPose, ...]
    bodies: tuple[BodyPose, ...]
