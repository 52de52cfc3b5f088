"""What is in view in a moment: which cards and corner indices show, how clearly, and where the arms appear."""

import math
from bisect import bisect
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import NamedTuple

import cv2
import numpy as np

from referee.arrays import Array
from referee.rules.cards import Card
from referee.simulation.moment import HAND_WIDTH, HEAD_RADIUS, ONLOOKER, CardPose, Grip, HandPose, Moment, Point
from referee.simulation.outlines import CENTRE, CORNERS, FACE, INDEX_POINTS, Lying, on_cards
from referee.simulation.viewpoint import Viewpoint
from referee.vision.sighting import CELLS

HIDDEN_LEVELS = (0.08, 0.3, 0.55, 0.8)  # shares of a card; beyond the last it is out of sight
STILL, BLURRED = 0.04, 0.35  # card widths a tick
FLAT_ENOUGH = 0.7  # the cosine of the most that a card can be rolled and be read

# An adult's widths, in card widths.
UPPER_ARM_WIDTH, FOREARM_WIDTH, THUMB_WIDTH = 1.5, 1.1, 0.35
FINGERS_WIDTH = {Grip.FLAT: 1.4, Grip.RELAXED: 1.05, Grip.PRESS: 0.85, Grip.PACKET: 1.1}
PINCHING_WIDTH = 0.65
KNUCKLES = 0.55  # of the way from the wrist to the fingertips

# What a cell of the grid shows. Cards in the air are numbered from 1.
TABLE, UNNOTICED_ARM, ARM = 0, 254, 255
SUBCELL_BITS = 3  # of OpenCV's fixed-point coordinates


class Lost(Enum):
    """The part of an arm that vision fails to mark, although it hides the table all the same."""

    NOTHING = 0
    FINGERS = 1
    HAND = 2


class CardInView(NamedTuple):
    card: Card
    condition: str  # how it lies or moves, and its level of being hidden, like "heaped 1"
    corners: Array  # where it appears on the table; the same object for as long as no lying card moves
    middle: complex


class IndexInView(NamedTuple):
    card: Card
    condition: str
    corner: int
    middle: complex


class InView(NamedTuple):
    arms: Array  # a grid of where any arm or head is marked
    cards: list[CardInView]
    indices: list[IndexInView]


class _Limb(NamedTuple):
    height: float
    start: Point
    end: Point
    width: float
    shows: int


class Sight:
    def __init__(self, viewpoint: Viewpoint, grid: tuple[int, int], four_indices: bool = False) -> None:
        """`grid` has the rows and columns of a Sighting's arms."""
        self._grid = grid
        x, y, self._lens_height = viewpoint.lens.tolist()
        self._under_lens = complex(x, y)
        self._origin = complex(grid[1], grid[0]) / 2
        self._index_corners = (0, 1, 2, 3) if four_indices else (0, 2)
        self._lie(())

    def look(self, moment: Moment, lost: Mapping[tuple[int, bool], Lost]) -> InView:
        """`lost` is by person and whether the hand is their right."""
        count = len(moment.cards)
        while count and moment.cards[count - 1].height:
            count -= 1
        if moment.cards[:count] != self._lying.poses:
            self._lie(moment.cards[:count])
        aloft = _outermost(moment.cards[count:])
        outlines = self._appearing(aloft, CORNERS)
        shows = self._paint(moment, aloft, outlines, lost)
        cards, indices = self._lying_in_view(shows)
        if aloft:
            self._add_aloft(shows, aloft, outlines, cards, indices)
        return InView(shows == ARM, cards, indices)

    def _lie(self, poses: tuple[CardPose, ...]) -> None:
        self._lying = Lying(poses, self._index_corners, self._origin / CELLS)
        self._face_cells = self._cells(self._lying.face_points)
        self._index_cells = self._cells(self._lying.index_points)

    def _lying_in_view(self, shows: Array) -> tuple[list[CardInView], list[IndexInView]]:
        cards, indices = [], []
        hidden = (shows.take(self._face_cells) != TABLE).sum(axis=1).tolist()
        for (pose, lies, corners), points in zip(self._lying.showing, hidden, strict=True):
            if condition := _condition(pose, lies, points / len(FACE)):
                cards.append(CardInView(pose.card, condition, corners, complex(pose.x, pose.y)))
        hidden = (shows.take(self._index_cells) != TABLE).sum(axis=1).tolist()
        for (pose, lies, corner, middle), points in zip(self._lying.indices, hidden, strict=True):
            if condition := _condition(pose, lies, points / INDEX_POINTS.shape[1]):
                indices.append(IndexInView(pose.card, condition, corner, middle))
        return cards, indices

    def _add_aloft(
        self, shows: Array, aloft: list[CardPose], outlines: Array, cards: list[CardInView], indices: list[IndexInView]
    ) -> None:
        numbers = np.arange(1, len(aloft) + 1)[:, None]
        hidden = (shows.take(self._cells(self._appearing(aloft, FACE))) != numbers).sum(axis=1).tolist()
        for n, pose in enumerate(aloft):
            middle = complex(outlines[n, 0] + outlines[n, 2]) / 2
            on_grid = abs(middle.real) * CELLS < self._origin.real and abs(middle.imag) * CELLS < self._origin.imag
            if on_grid and (condition := _condition(pose, "held", hidden[n] / len(FACE))):
                cards.append(CardInView(pose.card, condition, outlines[n].view(float).reshape(4, 2), middle))
                if abs(middle.real) < CENTRE.real and abs(middle.imag) < CENTRE.imag and math.cos(pose.roll) > 0:
                    indices += self._indices_aloft(shows, pose, n + 1)

    def _indices_aloft(self, shows: Array, pose: CardPose, number: int) -> list[IndexInView]:
        points = self._appearing([pose], INDEX_POINTS.ravel()).reshape(INDEX_POINTS.shape)
        hidden = (shows.take(self._cells(points)) != number).mean(axis=1).tolist()
        return [
            IndexInView(pose.card, condition, corner, complex(points[corner, 0]))
            for corner in self._index_corners
            if (condition := _condition(pose, "held", hidden[corner]))
        ]

    def _paint(
        self, moment: Moment, aloft: list[CardPose], outlines: Array, lost: Mapping[tuple[int, bool], Lost]
    ) -> Array:
        """A grid of what is uppermost in each cell, drawn from the lowest thing to the highest."""
        limbs = [
            _Limb(body.head[2], body.head, body.head, 2 * HEAD_RADIUS * body.size, ARM)
            for body in moment.bodies
            if body.person != ONLOOKER  # who stands clear of the camera
        ]
        for hand in moment.hands:
            limbs += _limbs(hand, moment.bodies[hand.person].size, lost.get((hand.person, hand.right), Lost.NOTHING))
        limbs.sort(reverse=True)
        shows = np.zeros(self._grid, np.uint8)
        fixed = ((outlines * CELLS + self._origin - (0.5 + 0.5j)) * 2**SUBCELL_BITS).view(float).astype(np.int32)
        for n, pose in enumerate(aloft):
            while limbs and limbs[-1].height < pose.height:
                self._draw(shows, limbs.pop())
            cv2.fillConvexPoly(shows, fixed[n].reshape(4, 2), n + 1, shift=SUBCELL_BITS)
        for limb in reversed(limbs):
            self._draw(shows, limb)
        return shows

    def _draw(self, shows: Array, limb: _Limb) -> None:
        (start, start_scale), (end, end_scale) = self._fixed(limb.start), self._fixed(limb.end)
        beyond = (self._grid[0] << SUBCELL_BITS) // 2
        thickness = limb.width * CELLS * min(start_scale, end_scale)
        if min(abs(start[1] - beyond), abs(end[1] - beyond)) < beyond + thickness * 2**SUBCELL_BITS / 2:
            # OpenCV draws a line a cell wider than it is asked to.
            cv2.line(shows, start, end, limb.shows, max(round(thickness - 1), 1), shift=SUBCELL_BITS)

    def _fixed(self, point: Point) -> tuple[tuple[int, int], float]:
        """Where a point appears on the grid, and how much enlarged. This is `Viewpoint.behind`, for one point."""
        scale = self._lens_height / max(self._lens_height - point[2], 0.1 * self._lens_height)
        spot = self._under_lens + (complex(point[0], point[1]) - self._under_lens) * scale
        cell = (spot * CELLS + self._origin - (0.5 + 0.5j)) * 2**SUBCELL_BITS
        return (int(cell.real), int(cell.imag)), scale

    def _appearing(self, poses: Sequence[CardPose], points: Array) -> Array:
        """Where on the table these points of each card appear to be."""
        scales = np.array([self._lens_height / (self._lens_height - pose.height) for pose in poses])
        return np.asarray(self._under_lens + (on_cards(poses, points) - self._under_lens) * scales[:, None])

    def _cells(self, spots: Array) -> Array:
        cells = spots * CELLS + self._origin
        return np.asarray(np.ravel_multi_index((cells.imag.astype(int), cells.real.astype(int)), self._grid, "clip"))


def _condition(pose: CardPose, lies: str, hidden: float) -> str | None:
    """The name of the noise that suits a card or an index, or None if there is no hope of seeing it."""
    level, speed, facing = bisect(HIDDEN_LEVELS, hidden), math.hypot(*pose.moved), math.cos(pose.roll)
    if level == len(HIDDEN_LEVELS) or speed > BLURRED or abs(facing) < FLAT_ENOUGH:
        return None
    if facing < 0:
        return f"back {level}" if speed < STILL else None
    return f"{'moving' if speed > STILL and lies != 'covered' else lies} {level}"


def _outermost(aloft: Sequence[CardPose]) -> list[CardPose]:
    """Leaves out the cards inside a face-down packet, for speed."""
    tops = {(round(pose.x), round(pose.y)): pose for pose in aloft if math.cos(pose.roll) < 0}
    return [pose for pose in aloft if math.cos(pose.roll) >= 0 or tops[round(pose.x), round(pose.y)] is pose]


def _limbs(hand: HandPose, size: float, lost: Lost) -> list[_Limb]:
    """An arm as a few thick lines. Their round ends stop short of the fingertips by their own radius."""
    width = FINGERS_WIDTH.get(hand.grip, PINCHING_WIDTH) * size
    length = math.dist(hand.wrist, hand.fingers)
    knuckles, tips = (_between(hand.wrist, hand.fingers, share) for share in (KNUCKLES, 1 - 0.3 * width / length))
    palm_end = _between(hand.wrist, hand.fingers, KNUCKLES - 0.15)
    fingers_show, palm_shows = (
        UNNOTICED_ARM if lost.value >= part.value else ARM for part in (Lost.FINGERS, Lost.HAND)
    )
    above_cards = hand.fingers[2] + 0.1
    level = hand.fingers[2] - 0.1 if hand.grip == Grip.PACKET else above_cards
    limbs = [
        _Limb(hand.elbow[2] + 1, hand.shoulder, hand.elbow, UPPER_ARM_WIDTH * size, ARM),
        _Limb(max(hand.wrist[2], level) + 0.02, hand.elbow, hand.wrist, FOREARM_WIDTH * size, ARM),
        _Limb(level + 0.01, _between(hand.wrist, hand.fingers, 0.2), palm_end, HAND_WIDTH * size, palm_shows),
        _Limb(level, knuckles, tips, width, fingers_show),
    ]
    if hand.grip == Grip.PACKET:
        limbs.append(_Limb(above_cards, knuckles, hand.fingers, THUMB_WIDTH * size, fingers_show))
    return limbs


def _between(start: Point, end: Point, share: float) -> Point:
    rest = 1 - share
    return start[0] * rest + end[0] * share, start[1] * rest + end[1] * share, start[2] * rest + end[2] * share
