"""What is in view in a moment: which cards and corner indices show, how clearly, and where the arms appear."""

import math
from bisect import bisect
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from referee.base.arrays import Array
from referee.rules.cards import Card
from simulation.moment import CardPose, Moment
from simulation.outlines import CORNERS, FACE, INDEX_POINTS, PEEKING, UNCOVERED, Lying, in_centre
from simulation.silhouette import ARM, TABLE, HandKey, Lost, Silhouette
from simulation.viewpoint import Viewpoint

HIDDEN_LEVELS = (0.08, 0.3, 0.55, 0.8)  # shares of a card; beyond the last it is out of sight
STILL, BLURRED = 0.04, 0.35  # card widths a tick
FLAT_ENOUGH = 0.7  # the cosine of the most that a card can be rolled and be read
WHOLE_CARD = -1  # in place of a corner
_POINTS = np.concatenate([CORNERS, FACE, INDEX_POINTS.ravel()])
_FACE, _INDICES = slice(len(CORNERS), len(CORNERS) + len(FACE)), slice(len(CORNERS) + len(FACE), None)


class Shown(NamedTuple):
    """A card, or one of its indices, that vision has some hope of seeing."""

    card: Card
    corner: int  # of the index, or WHOLE_CARD
    condition: str  # how it lies or moves, and its level of being hidden, like "heaped 1"
    middle: complex  # where it appears on the table
    corners: Array | None = None  # of a whole card, as x + yj


class InView(NamedTuple):
    arms: Array  # a grid of where any arm or head is marked
    cards: list[Shown]
    indices: list[Shown]


class Sight:
    def __init__(self, viewpoint: Viewpoint, grid: tuple[int, int], four_indices: bool = False) -> None:
        """`grid` has the rows and columns of a Sighting's arms."""
        self._silhouette = Silhouette(viewpoint, grid)
        self._index_corners = (0, 1, 2, 3) if four_indices else (0, 2)
        self._study_lying(())
        self._study_aloft(())

    def look(self, moment: Moment, lost: Mapping[HandKey, Lost]) -> InView:
        count = len(moment.cards)
        while count and moment.cards[count - 1].height:
            count -= 1
        if moment.cards[:count] != self._lying_poses:
            self._study_lying(moment.cards[:count])
        if moment.cards[count:] != self._aloft_poses:
            self._study_aloft(moment.cards[count:])
        shows = self._silhouette.paint(moment, self._aloft, self._aloft_spots[:, : len(CORNERS)], lost)
        hides = shows != TABLE
        cards = _not_hidden(self._lying_cards, hides.take(self._face_cells))
        indices = _not_hidden(self._lying_indices, hides.take(self._index_cells))
        for number, over in enumerate(shows.take(self._aloft_cells).tolist(), 1):
            self._add_aloft(number, over, cards, indices)
        return InView(shows == ARM, cards, indices)

    def _study_lying(self, poses: tuple[CardPose, ...]) -> None:
        lying = Lying(poses, self._index_corners, self._silhouette.reach)
        self._lying_poses = poses
        self._lying_cards = [
            Shown(pose.card, WHOLE_CARD, _manner(pose, lies), complex(pose.x, pose.y), corners)
            for pose, lies, corners in lying.showing
        ]
        self._lying_indices = [
            Shown(pose.card, corner, _manner(pose, lies), middle) for pose, lies, corner, middle in lying.indices
        ]
        self._face_cells = self._silhouette.cells(lying.face_points)
        self._index_cells = self._silhouette.cells(lying.index_points)

    def _study_aloft(self, poses: tuple[CardPose, ...]) -> None:
        self._aloft_poses, self._aloft = poses, _outermost(poses)
        self._aloft_spots = self._silhouette.appearing(self._aloft, _POINTS)
        self._aloft_cells = self._silhouette.cells(self._aloft_spots)

    def _add_aloft(self, number: int, over: list[int], cards: list[Shown], indices: list[Shown]) -> None:
        """Adds what shows of one card in the air. `over` is what the grid shows at each of its points."""
        pose, spots, reach = self._aloft[number - 1], self._aloft_spots[number - 1], self._silhouette.reach
        middle = complex(spots[0] + spots[2]) / 2
        if abs(middle.real) > reach.real or abs(middle.imag) > reach.imag:
            return
        face = over[_FACE]
        under_cards = sum(number < shown <= len(self._aloft) for shown in face) / len(face)
        if under_cards < 1 - PEEKING:
            manner = _manner(pose, "covered" if under_cards > 1 - UNCOVERED else "held")
            hidden = 1 - face.count(number) / len(face) - under_cards
            if condition := _condition(manner, hidden):
                cards.append(Shown(pose.card, WHOLE_CARD, condition, middle, spots[: len(CORNERS)]))
        if in_centre(middle) and math.cos(pose.roll) > 0:
            per_index = INDEX_POINTS.shape[1]
            for corner in self._index_corners:
                first = _INDICES.start + corner * per_index
                hidden = 1 - over[first : first + per_index].count(number) / per_index
                if condition := _condition(_manner(pose, "held"), hidden):
                    indices.append(Shown(pose.card, corner, condition, complex(spots[first])))


def _manner(pose: CardPose, lies: str) -> str:
    """The first word of a condition, or nothing if the card is too quick or too steep to be seen."""
    speed, facing = math.hypot(*pose.moved), math.cos(pose.roll)
    if speed > BLURRED or abs(facing) < FLAT_ENOUGH:
        return ""
    if facing < 0:
        return "back" if speed < STILL and lies != "covered" else ""
    return "moving" if speed > STILL and lies != "covered" else lies


def _condition(manner: str, hidden: float) -> str | None:
    level = bisect(HIDDEN_LEVELS, hidden)
    return f"{manner} {level}" if manner and level < len(HIDDEN_LEVELS) else None


def _not_hidden(things: list[Shown], hidden_points: Array) -> list[Shown]:
    """`things` have only the first words of their conditions so far."""
    counts, points = hidden_points.sum(axis=1).tolist(), hidden_points.shape[1]
    return [
        Shown(card, corner, condition, middle, corners)
        for (card, corner, manner, middle, corners), count in zip(things, counts, strict=True)
        if (condition := _condition(manner, count / points))
    ]


def _outermost(aloft: Sequence[CardPose]) -> list[CardPose]:
    """Leaves out the cards inside a face-down packet, for speed."""
    tops = {(round(pose.x), round(pose.y)): pose for pose in aloft if math.cos(pose.roll) < 0}
    kept = [pose for pose in aloft if math.cos(pose.roll) >= 0] + list(tops.values())
    return sorted(kept, key=lambda pose: pose.height)
