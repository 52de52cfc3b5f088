"""Paints what stands between a camera and the table, on the grid of a Sighting's arms."""

import math
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

import cv2
import numpy as np

from referee.base.arrays import Array
from referee.table.sighting import CELLS
from simulation.moment import HAND_WIDTH, HEAD_RADIUS, ONLOOKER, CardPose, Grip, HandPose, Moment, Point
from simulation.outlines import on_cards
from simulation.viewpoint import Viewpoint

# An adult's widths, in card widths.
UPPER_ARM_WIDTH, FOREARM_WIDTH, PINCHING_WIDTH, THUMB_WIDTH = 1.5, 1.1, 0.65, 0.35
FINGERS_WIDTH = {Grip.FLAT: 1.4, Grip.RELAXED: 1.05, Grip.PRESS: 0.85, Grip.PACKET: 1.1}
PALM, KNUCKLES = (0.2, 0.4), 0.55  # shares of the way from the wrist to the fingertips
FINGER_THICKNESS = 0.1

# What a cell of the grid shows. Cards in the air are numbered from 1.
TABLE, UNMARKED_ARM, ARM = 0, 254, 255
SUBCELL_BITS = 3  # of OpenCV's fixed-point coordinates
HandKey = tuple[int, bool]  # whose it is, and whether it is their right


class Lost(IntEnum):
    """How much of an arm vision fails to mark, although it hides the table all the same."""

    NOTHING = 0
    FINGERS = 1
    HAND = 2


class _Stroke(NamedTuple):
    """A thick line with round ends, in fixed-point cells."""

    height: float
    start: tuple[int, int]
    end: tuple[int, int]
    shows: int
    thickness: int


class Silhouette:
    def __init__(self, viewpoint: Viewpoint, grid: tuple[int, int]) -> None:
        """`grid` is the number of rows and of columns."""
        x, y, self._lens_height = viewpoint.lens.tolist()
        self._under_lens, self._grid = complex(x, y), grid
        self._middle_cell = complex(grid[1], grid[0]) / 2
        self.reach = self._middle_cell / CELLS  # half the width and depth of the table that the grid covers
        self._arms: dict[HandKey, tuple[HandPose, Lost, list[_Stroke]]] = {}  # each as it was last painted

    def paint(self, moment: Moment, aloft: Sequence[CardPose], corners: Array, lost: Mapping[HandKey, Lost]) -> Array:
        """What is uppermost in each cell. `aloft` goes from the lowest card up, and `corners` are where they appear."""
        strokes = []
        for body in moment.bodies[:ONLOOKER]:  # an onlooker's head stays clear of the camera
            strokes += self._stroke(body.head[2], body.head, body.head, 2 * HEAD_RADIUS * body.size, ARM)
        for hand in moment.hands:
            key = (hand.person, hand.right)
            part, last = lost.get(key, Lost.NOTHING), self._arms.get(key)
            if last is None or last[0] is not hand or last[1] != part:
                last = self._arms[key] = (hand, part, self._arm(hand, moment.bodies[hand.person].size, part))
            strokes += last[2]
        strokes.sort(reverse=True)

        shows = np.zeros(self._grid, np.uint8)

        def paint_up_to(height: float) -> None:
            while strokes and strokes[-1].height < height:
                _, start, end, colour, thickness = strokes.pop()
                cv2.line(shows, start, end, colour, thickness, cv2.LINE_8, SUBCELL_BITS)

        for number, (pose, outline) in enumerate(zip(aloft, corners.tolist(), strict=True), 1):
            paint_up_to(pose.height)
            fixed = np.array([self._fixed(corner) for corner in outline], np.int32)
            cv2.fillConvexPoly(shows, fixed, number, cv2.LINE_8, SUBCELL_BITS)
        paint_up_to(math.inf)
        return shows

    def appearing(self, poses: Sequence[CardPose], points: Array) -> Array:
        """The spots of the table that these points of each card hide."""
        scales = np.array([self._enlargement(pose.height) for pose in poses])
        return np.asarray(self._under_lens + (on_cards(poses, points) - self._under_lens) * scales[:, None])

    def cells(self, spots: Array) -> Array:
        """Where to `take` these spots from a painted grid."""
        cells = spots * CELLS + self._middle_cell
        return np.asarray(np.ravel_multi_index((cells.imag.astype(int), cells.real.astype(int)), self._grid, "clip"))

    def _arm(self, hand: HandPose, size: float, lost: Lost) -> list[_Stroke]:
        wrist, fingers = hand.wrist, hand.fingers
        width = FINGERS_WIDTH.get(hand.grip, PINCHING_WIDTH) * size
        # The stroke's round end has to stop at the fingertips.
        knuckles, tips = (_between(wrist, fingers, s) for s in (KNUCKLES, 1 - 0.3 * width / math.dist(wrist, fingers)))
        heel, palm = (_between(wrist, fingers, share) for share in PALM)
        fingers_show = UNMARKED_ARM if lost >= Lost.FINGERS else ARM
        palm_shows = UNMARKED_ARM if lost >= Lost.HAND else ARM
        under_cards = hand.grip == Grip.PACKET
        level = fingers[2] + (-FINGER_THICKNESS if under_cards else FINGER_THICKNESS)
        strokes = [
            *self._stroke(hand.shoulder[2], hand.shoulder, hand.elbow, UPPER_ARM_WIDTH * size, ARM),
            *self._stroke(max(wrist[2], level), hand.elbow, wrist, FOREARM_WIDTH * size, ARM),
            *self._stroke(level + FINGER_THICKNESS / 10, heel, palm, HAND_WIDTH * size, palm_shows),
            *self._stroke(level, knuckles, tips, width, fingers_show),
        ]
        if under_cards:
            strokes += self._stroke(fingers[2] + FINGER_THICKNESS, knuckles, fingers, THUMB_WIDTH * size, fingers_show)
        return strokes

    def _stroke(self, height: float, start: Point, end: Point, width: float, shows: int) -> list[_Stroke]:
        """None if it is plainly off the grid, as most upper arms are. This is `Viewpoint.behind`, without NumPy."""
        start_scale, end_scale = self._enlargement(start[2]), self._enlargement(end[2])
        first = self._under_lens + (complex(start[0], start[1]) - self._under_lens) * start_scale
        last = self._under_lens + (complex(end[0], end[1]) - self._under_lens) * end_scale
        width *= min(start_scale, end_scale)
        beyond = self.reach.imag + width / 2
        if min(first.imag, last.imag) > beyond or max(first.imag, last.imag) < -beyond:
            return []
        thickness = max(round(width * CELLS), 1)  # OpenCV adds about a cell, as do a thumb, a sleeve and blur
        return [_Stroke(height, self._fixed(first), self._fixed(last), shows, thickness)]

    def _enlargement(self, height: float) -> float:
        return float(self._lens_height / max(self._lens_height - height, 0.1 * self._lens_height))

    def _fixed(self, spot: complex) -> tuple[int, int]:
        cell = (spot * CELLS + self._middle_cell - (0.5 + 0.5j)) * (1 << SUBCELL_BITS)
        return int(cell.real), int(cell.imag)


def _between(start: Point, end: Point, share: float) -> Point:
    rest = 1 - share
    return start[0] * rest + end[0] * share, start[1] * rest + end[1] * share, start[2] * rest + end[2] * share
