"""Finds a Spit table among the cards in a picture.

Table coordinates are in card widths from the middle of the table, as player 0 sees it: x to the right, y towards them.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from referee.base.arrays import Array
from referee.base.errors import InputError
from referee.rules.position import PLACES
from referee.table import shapes
from referee.table.plane import MOST_MISFIT, flattening, misfit
from referee.table.rows import ROW_GAP, FlatCard, facing_rows

LOOKED_FOR = {
    "spit": "two facing rows of up to five piles, or two centre piles in play, so film both rows from higher up",
    "speed": "two centre piles side by side with a face-down pile at each end, so film that row from higher up",
}
FEWEST_CARDS = 4
BACK_TRUST = 0.3  # in fitting the plane, beside 1 for a face: a back may be a stock held above the table
SIDE_WEIGHT = 1.5  # of a card's own direction, in finding that of the rows
MARGIN = 1.9  # card widths that are watched beyond the outermost piles
HALF_ROW = 2.6  # from the middle of a usual row of five to its end
CENTRE_SHARE, ROW_REACH = 0.58, 1.3  # the centre reaches this share of the way to a row, or to within so far of it
OPPOSITE = -0.8  # the cosine between two directions
_NONE = np.zeros((0, 2))
HANDS_ROW = 2.1  # from the middle to where players with no tableau hold their cards


@dataclass(frozen=True, eq=False)
class Layout:
    to_table: Array  # the homography from picture pixels
    places: tuple[Array, Array]  # the middles of each player's piles, from left to right; none in Speed
    watched: tuple[float, float] | None = None  # the `reach`, at a table of some other game

    @property
    def centre_alone(self) -> bool:
        """Whether there are no tableaus to follow."""
        return not self.place_count

    @property
    def place_count(self) -> int:
        return len(self.places[0]) + len(self.places[1])

    @cached_property
    def row(self) -> float:
        """How far each tableau lies from the middle."""
        if self.centre_alone:
            return HANDS_ROW
        return float(self.places[0][:, 1].mean() - self.places[1][:, 1].mean()) / 2

    @property
    def reach(self) -> tuple[float, float]:
        """Half the width and half the depth of the part of the table that matters."""
        if self.watched:
            return self.watched
        widest = max(float(abs(places[:, 0]).max(initial=0)) for places in self.places)
        return max(widest, HALF_ROW) + MARGIN, self.row + MARGIN

    @cached_property
    def to_picture(self) -> Array:
        return np.asarray(np.linalg.inv(self.to_table))

    @property
    def card_width(self) -> float:
        """In pixels, at the middle of the table, as the mean over the ways that a card may be turned."""
        return shapes.scale_at(0j, self.to_picture)

    @property
    def mirrored(self) -> bool:
        """Whether the picture is a mirror image, which `to_table` undoes."""
        a, b, c = shapes.moved(np.array([[0.0, 0], [1, 0], [0, 1]]), self.to_picture)
        return bool(np.linalg.det([b - a, c - a]) < 0)

    def reflected(self) -> "Layout":
        near, far = (places[::-1] * (-1, 1) for places in self.places)
        return replace(self, to_table=np.diag([-1, 1, 1]) @ self.to_table, places=(near, far))

    def without_tableaus(self) -> "Layout":
        return Layout(self.to_table, (_NONE, _NONE))

    def places_in_view(self, size: tuple[int, int]) -> tuple[int, int]:
        """How many of each player's have their middles in a picture of this size."""
        rows = (shapes.moved(places, self.to_picture) for places in self.places)
        near, far = (int(((row >= 0) & (row <= size)).all(1).sum()) for row in rows)
        return near, far

    def hides_a_tableau(self, size: tuple[int, int]) -> bool:
        """Whether most of either row lies outside a picture of this size."""
        return any(2 * shown < len(row) for shown, row in zip(self.places_in_view(size), self.places, strict=True))

    def seated_like(self, earlier: "Layout") -> "Layout":
        """With the players where they were. Seen from a corner, either could be taken for the one at the bottom."""
        if self._towards_player_0 @ earlier._towards_player_0 > OPPOSITE:
            return self
        near, far = (-places[::-1] for places in self.places[::-1])
        return Layout(np.diag([-1, -1, 1]) @ self.to_table, (near, far))

    @property
    def _towards_player_0(self) -> Array:
        """A direction in the picture."""
        middle, nearer = shapes.moved(np.array([[0.0, 0], [0, 1]]), self.to_picture)
        return np.asarray((nearer - middle) / np.linalg.norm(nearer - middle))

    def owner(self, point: complex) -> int | None:
        """Whose tableau a point is in; None for the centre."""
        return None if abs(point.imag) < max(self.row * CENTRE_SHARE, self.row - ROW_REACH) else int(point.imag < 0)


def no_table(source: object, game: str = "spit") -> InputError:
    return InputError(f"Found no {game.title()} table in {source}: I looked for {LOOKED_FOR[game]}.")


def find_layout(outlines: Array, face_up: Array) -> Layout | None:
    """The layout of these uncovered cards, if they lie as in Spit. It has a place for each pile that is seen."""
    trust = np.where(face_up, 1, BACK_TRUST)
    flat = flattening(outlines, trust) if len(outlines) >= FEWEST_CARDS else None
    if flat is None:
        return None
    on_table = shapes.moved(outlines, flat)
    middles, _, down = (part @ (1, 1j) for part in shapes.axes(on_table))
    lying = np.flatnonzero(misfit(on_table) < MOST_MISFIT).tolist()
    rows = facing_rows([FlatCard(n, complex(middles[n]), complex(down[n] / abs(down[n])), face_up[n]) for n in lying])
    if rows is None:
        return None
    near, far, centre = ([card.number for card in part] for part in (*rows.tableaus, rows.centre))
    # The plane is fitted again without the stocks, which may be held in the air.
    refitted = flattening(outlines[near + far + centre])
    flat = flat if refitted is None else refitted
    sides = shapes.axes(shapes.moved(outlines[near + far], flat))[1]
    layout = between_rows(flat, outlines[near].mean(1), outlines[far].mean(1), outlines[centre].mean(1), sides)
    return layout if 2 * layout.row > ROW_GAP[0] else None  # close rows seem further apart when taken aslant


def between_rows(flat: Array, near: Array, far: Array, centre: Array = _NONE, sides: Array = _NONE) -> Layout:
    """The layout with its piles at these points of the picture, on the plane that `flat` straightens it to.

    `centre` has the centre piles, if any. `sides` are the short half-sides of the tableaus' cards, on that plane.
    """
    near, far, centre = (shapes.moved(points, flat) for points in (near, far, centre))
    # Long rows run straighter than any one card lies. For short ones, the cards must say.
    lines = [points - points.mean(0) for points in (near, far, centre) if len(points)]
    along = np.linalg.svd(np.vstack([*lines, SIDE_WEIGHT * sides]))[2][0]
    turn = _turn_to_player_0(flat, (near.mean(0) + far.mean(0)) / 2, along)
    near, far, centre = (shapes.moved(points, turn) for points in (near, far, centre))
    if near[:, 1].mean() < far[:, 1].mean():
        near, far = far, near
    whole = [row for row in (near, far) if len(row) == PLACES] + [centre] * (len(centre) == 2)
    spans = [points[:, 0] for points in whole or [np.vstack([near, far, centre])]]
    origin = np.array([np.mean([(x.min() + x.max()) / 2 for x in spans]), (near[:, 1].mean() + far[:, 1].mean()) / 2])
    turn[:2, 2] = -origin
    near, far = (row[row[:, 0].argsort()] - origin for row in (near, far))
    return Layout(turn @ flat, (near, far))


def around_centre(flat: Array, piles: Array) -> Layout:
    """The layout of a table with no tableaus, whose two centre piles lie at these points of the picture."""
    first, second = shapes.moved(piles, flat)
    middle = (first + second) / 2
    turn = _turn_to_player_0(flat, middle, second - first)
    turn[:2, 2] = -turn[:2, :2] @ middle
    return Layout(turn @ flat, (_NONE, _NONE))


def _turn_to_player_0(flat: Array, middle: Array, along: Array) -> Array:
    """The rotation that lays `along` on x, with y towards player 0: at the bottom of the picture, or at the left."""
    ahead = np.array([-along[1], along[0]]) / np.linalg.norm(along)
    here, there = shapes.moved(np.array([middle, middle + ahead]), np.linalg.inv(flat))
    right, down = there - here
    x, y = ahead if (down > 0 if abs(down) > abs(right) else right < 0) else -ahead
    return np.array([[y, -x, 0], [x, y, 0], [0, 0, 1]])
