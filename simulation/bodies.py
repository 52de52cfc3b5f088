"""A person at the table: two hands that hold cards, the arms that follow them, and a head."""

import math
from dataclasses import dataclass

from numpy.random import Generator

from referee.rules.cards import Card
from simulation.habits import Manner
from simulation.moment import FOREARM, HAND_LENGTH, UPPER_ARM, BodyPose, CardPose, Grip, HandPose, Point
from simulation.motion import Glide, turned

# An adult's, in card widths.
SHOULDER_HEIGHT, HEAD_HEIGHT, HALF_SHOULDERS = 5.7, 8.8, 2.9
HEAD_DROP = 2.2  # when leaning right in
CARD_THICKNESS = 0.006
RESTING_HEIGHT = 0.15  # a hand as low as this is steadied by the table
SETTLES_IN = 12  # ticks, after which a hand that has stopped needs no new pose

# For each grip: how far the wrist is behind the fingertips, as a share of the hand's length, and how far above them.
WRIST = {
    Grip.RELAXED: (0.82, 0.55),
    Grip.PRESS: (0.86, 0.95),
    Grip.PINCH: (0.72, 0.95),
    Grip.SIDE: (0.72, 0.75),
    Grip.CORNER: (0.74, 0.7),
    Grip.FLAT: (0.99, 0.25),
    Grip.PACKET: (0.7, 0.0),
}
SIDE_GRIP_TURN = 0.5  # radians by which a hand turns inwards to hold a card's side
WRIST_EASING = 0.45  # the share of the way to a new grip that is covered in a tick


@dataclass
class Held:
    card: Card
    grip: complex  # from the card's middle to the fingers, were the card not turned
    turn: Glide[float]
    roll: Glide[float]
    pose: CardPose


class Hand:
    def __init__(self, person: "Person", right: bool, spot: complex, height: float, rng: Generator) -> None:
        self.person, self.right = person, right
        self.outwards = person.forwards * (1j if right else -1j)
        self.spot: Glide[complex] = Glide(spot)  # of the fingertips
        self.height: Glide[float] = Glide(height)
        self.grip = Grip.RELAXED
        self.holds: list[Held] = []  # from the bottom up
        self.floor = 0.0  # the height of another hand that this one lies on
        self._arc = (0.0, 0, 1)  # how high, the ticks gone, and the ticks in all
        self._fingers = spot
        self._wrist = (*WRIST[self.grip], 0.0)  # behind, above, and turned inwards
        self._sway_rates = rng.uniform(1.5, 4.5, 2).tolist()  # radians a second
        self._state: object = None
        self._still_for = 0  # ticks
        self.pose = self._pose(height, 0j)

    @property
    def palm(self) -> complex:
        """The spot beneath the middle of the hand."""
        return (self._fingers + complex(*self.pose.wrist[:2])) / 2

    def set_out(self, spot: complex, height: float, ticks: int, arc: float = 0.0) -> int:
        """Starts a reach, and says how many ticks it will take."""
        ticks = max(ticks, self.spot.ticks_left)
        old_arc = self._arc_height()
        self.height.value += old_arc  # an arc that is cut short fades out over the new reach
        self.height.goal += old_arc
        self.spot.aim(spot, ticks)
        self.height.aim(height, ticks)
        self._arc = (arc, 0, ticks)
        return ticks

    def tick(self, t: float) -> None:
        state = (self.spot.value, self.height.value, self.floor, self.grip, len(self.holds), self.person.chest)
        still = state == self._state and not self.spot.ticks_left and not self._unsteadiness(self.height.value)
        self._state, self._still_for = state, self._still_for + 1 if still else 0
        if self._still_for < SETTLES_IN:
            self._move(t)

    def grasp(self, pose: CardPose, layer: int) -> None:
        """Takes hold of a card just where it is."""
        grip = (self._fingers - complex(pose.x, pose.y)) / turned(pose.turn)
        self.holds.insert(layer, Held(pose.card, grip, Glide(pose.turn), Glide(pose.roll), pose))

    def receive(self, card: Card, grip: complex, turn: float, roll: float) -> None:
        """Adds a card to the top of a packet or a fan."""
        middle = self._fingers - grip * turned(turn)
        pose = CardPose(card, middle.real, middle.imag, turn, self.pose.fingers[2], roll)
        self.holds.append(Held(card, grip, Glide(turn), Glide(roll), pose))

    def jump(self, spot: complex, height: float) -> None:
        """Is there at once, before the first moment."""
        self.spot, self.height, self._fingers = Glide(spot), Glide(height), spot
        self.pose = self._pose(height, 0j)

    def _move(self, t: float) -> None:
        self.spot.tick()
        self.height.tick()
        arc, gone, ticks = self._arc
        self._arc = (arc, min(gone + 1, ticks), ticks)
        height = max(self.height.value + self._arc_height(), self.floor)
        across, along = self._sway_rates
        tremor = 0.12 * math.sin(47 * t)
        sway = complex(math.sin(across * t) + tremor, math.sin(along * t + 1)) * self.person.manner.sway
        fingers = self.spot.value + sway * self._unsteadiness(height)
        moved, self._fingers = fingers - self._fingers, fingers
        self.pose = self._pose(height, moved)
        for layer, held in enumerate(self.holds, 1):
            self._carry(held, height + layer * CARD_THICKNESS)

    def _carry(self, held: Held, height: float) -> None:
        held.turn.tick()
        held.roll.tick()
        turn, roll = held.turn.value, held.roll.value
        middle = self._fingers - held.grip * turned(turn)
        height = max(height, abs(math.sin(roll)) / 2)  # a card that is turning over stands on its edge
        moved = (middle.real - held.pose.x, middle.imag - held.pose.y)
        held.pose = CardPose(held.card, middle.real, middle.imag, turn, height, roll, moved)

    def _unsteadiness(self, height: float) -> float:
        """From 0 to 1. A hand that holds a stock rests its forearm on the table."""
        holds_stock = self.grip == Grip.PACKET and self.holds and self.holds[0].roll.goal
        return 0.0 if holds_stock else min(max(height - RESTING_HEIGHT, 0.0), 1.0)

    def _arc_height(self) -> float:
        arc, gone, ticks = self._arc
        return arc * math.sin(math.pi * gone / ticks) ** 2 if gone < ticks else 0.0

    def _pose(self, height: float, moved: complex) -> HandPose:
        size, fingers = self.person.manner.size, self._fingers
        behind, above, inwards = self._ease_wrist()
        shoulder = self.person.chest + self.outwards * HALF_SHOULDERS * size
        pointing = fingers - (shoulder + self.outwards * 0.6 - self.person.forwards * 2)
        pointing *= turned(-inwards if self.right else inwards) / abs(pointing)
        wrist = _point(fingers - pointing * behind * HAND_LENGTH * size, height + above * size)
        top, elbow = _arm(_point(shoulder, SHOULDER_HEIGHT * size), wrist, self.outwards, size)
        tips = _point(fingers, height)
        return HandPose(self.person.number, self.right, top, elbow, wrist, tips, self.grip, (moved.real, moved.imag))

    def _ease_wrist(self) -> tuple[float, float, float]:
        behind, above, inwards = self._wrist
        to_behind, to_above = WRIST[self.grip]
        to_inwards = SIDE_GRIP_TURN if self.grip in (Grip.SIDE, Grip.CORNER, Grip.PACKET) else 0.0
        self._wrist = (
            behind + (to_behind - behind) * WRIST_EASING,
            above + (to_above - above) * WRIST_EASING,
            inwards + (to_inwards - inwards) * WRIST_EASING,
        )
        return self._wrist


class Person:
    def __init__(self, number: int, manner: Manner, seat: complex, rng: Generator) -> None:
        """`seat` is where the chest is when sitting upright."""
        self.number, self.manner = number, manner
        self.forwards = -seat / abs(seat)
        self.lean: Glide[float] = Glide(0.0)  # 1 brings the head over the tableau
        self._seat = self.chest = seat
        self.pose = self._pose()
        lap = seat + self.forwards * 2.5 * manner.size
        self.main_hand, self.off_hand = self.hands = [
            Hand(self, right, lap + self.forwards * (2j if right else -2j), 0.1, rng)
            for right in (not manner.left_handed, manner.left_handed)
        ]

    def tick(self, t: float) -> None:
        if self.lean.value != self.lean.goal:
            self.lean.tick()
            self.chest = self._seat + self.forwards * 2.2 * self.lean.value
            self.pose = self._pose()
        for hand in self.hands:
            hand.tick(t)

    def _pose(self) -> BodyPose:
        size, lean = self.manner.size, self.lean.value
        head = _point(self.chest + self.forwards * (0.5 + 2.6 * lean) * size, (HEAD_HEIGHT - HEAD_DROP * lean) * size)
        return BodyPose(self.number, size, head, _point(self.chest, (SHOULDER_HEIGHT - 1.2) * size))


def _point(spot: complex, height: float) -> Point:
    return spot.real, spot.imag, height


def _arm(shoulder: Point, wrist: Point, outwards: complex, size: float) -> tuple[Point, Point]:
    """The shoulder and elbow for a wrist. The elbow hangs down and out; a long reach draws the shoulder along."""
    upper, fore = UPPER_ARM * size, FOREARM * size
    span = math.dist(shoulder, wrist)
    x, y, z = (wrist[0] - shoulder[0]) / span, (wrist[1] - shoulder[1]) / span, (wrist[2] - shoulder[2]) / span
    if span > (longest := 0.97 * (upper + fore)):
        span = longest
        shoulder = (wrist[0] - x * span, wrist[1] - y * span, wrist[2] - z * span)
    along = (upper**2 - fore**2 + span**2) / (2 * span)
    aside = math.sqrt(max(upper**2 - along**2, 0.0))

    # The way the elbow hangs, less the part of it that lies along the arm.
    hang_x, hang_y, hang_z = 0.45 * outwards.real, 0.45 * outwards.imag, -0.9
    shared = hang_x * x + hang_y * y + hang_z * z
    hang_x, hang_y, hang_z = hang_x - shared * x, hang_y - shared * y, hang_z - shared * z
    aside /= math.hypot(hang_x, hang_y, hang_z) or 1.0
    elbow = (
        shoulder[0] + x * along + hang_x * aside,
        shoulder[1] + y * along + hang_y * aside,
        shoulder[2] + z * along + hang_z * aside,
    )
    return shoulder, elbow
