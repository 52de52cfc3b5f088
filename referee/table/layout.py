"""Finds a Spit table among the cards in a picture.

Table coordinates are in card widths from the middle of the table, as player 0 sees it: x to the right, y towards them.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from referee.arrays import Array
from referee.errors import InputError
from referee.rules.position import PLACES
from referee.table import shapes
from referee.table.plane import CARD_HEIGHT, flattening

LOOKED_FOR = {
    "spit": "two facing rows of up to five piles, or two centre piles in play, so film both tableaus from above",
    "speed": "two centre piles side by side with a face-down pile at each end, so film that row from above",
}
ROW_GAP = (2.9, 10)  # between the middles of the two rows
ROW_WOBBLE = 0.6
PILE_GAP = 3.4  # the most between neighbours in a row, which allows for an empty place
HANDS_ROW = 2.1  # from the middle to where players with no tableau hold their cards


@dataclass(frozen=True, eq=False)
class Layout:
    to_table: Array  # the homography from picture pixels
    places: tuple[Array, Array]  # the middles of each player's piles, from left to right; none in Speed

    @property
    def centre_alone(self) -> bool:
        """Whether there are no tableaus to follow."""
        return not len(self.places[0]) + len(self.places[1])

    @cached_property
    def row(self) -> float:
        """How far each tableau lies from the middle."""
        if self.centre_alone:
            return HANDS_ROW
        return float(self.places[0][:, 1].mean() - self.places[1][:, 1].mean()) / 2

    @property
    def reach(self) -> tuple[float, float]:
        """Half the width and half the depth of the part of the table that matters."""
        widest = max(float(abs(places[:, 0]).max(initial=0)) for places in self.places)
        return max(widest, 2.6) + 1.9, self.row + 1.9

    @cached_property
    def to_picture(self) -> Array:
        return np.asarray(np.linalg.inv(self.to_table))

    @property
    def card_width(self) -> float:
        """In pixels, at the middle of the table."""
        return float(shapes.width(shapes.moved(shapes.upright(0j, 0.5, CARD_HEIGHT / 2), self.to_picture)))

    @property
    def mirrored(self) -> bool:
        """Whether the picture is a mirror image, which `to_table` undoes."""
        a, b, c = shapes.moved(np.array([[0.0, 0], [1, 0], [0, 1]]), self.to_picture)
        return bool(np.linalg.det([b - a, c - a]) < 0)

    def reflected(self) -> "Layout":
        near, far = (places[::-1] * (-1, 1) for places in self.places)
        return Layout(np.diag([-1, 1, 1]) @ self.to_table, (near, far))

    def owner(self, point: complex) -> int | None:
        """Whose tableau a point is in; None for the centre."""
        return None if abs(point.imag) < max(self.row * 0.58, self.row - 1.3) else int(point.imag < 0)


def no_table(source: object, game: str = "spit") -> InputError:
    return InputError(f"Found no {game.title()} table in {source}: I looked for {LOOKED_FOR[game]}.")


def find_layout(outlines: Array, face_up: Array) -> Layout | None:
    """The layout of these uncovered cards, if they lie as Spit is dealt."""
    if len(outlines) < 5:
        return None
    widths = shapes.width(outlines)
    alike = abs(np.log(widths / np.median(widths))) < 0.4
    outlines, face_up = outlines[alike], face_up[alike]
    chosen = np.arange(len(outlines))
    for _ in range(2):  # the second time without stocks held in the air
        flat = flattening(outlines[chosen]) if len(chosen) >= 5 else None
        if flat is None:
            return None
        middles, _, down = shapes.axes(shapes.moved(outlines, flat))
        # A tableau's cards point at the other player.
        ahead = shapes.turned(np.median(shapes.turned(down[chosen], 2), axis=0), 0.5)
        rows = _facing_rows(shapes.moved(middles, _turn_to(ahead)), face_up)
        if rows is None:
            return None
        chosen = np.concatenate(rows)

    assert rows is not None and flat is not None
    return between_rows(flat, *(outlines[row].mean(1) for row in rows))


def between_rows(flat: Array, near: Array, far: Array) -> Layout:
    """The layout with its piles at these points of the picture, on the plane that `flat` straightens it to."""
    if not _towards_player_0(near.mean(0) - far.mean(0)):
        near, far = far, near
    near, far = shapes.moved(near, flat), shapes.moved(far, flat)
    # The rows run straighter than any one card lies.
    along = np.linalg.svd(np.vstack([row - row.mean(0) for row in (near, far)]))[2][0]
    square = np.array([-along[1], along[0]])
    turn = _turn_to(square if square @ (near.mean(0) - far.mean(0)) > 0 else -square)
    near, far = shapes.moved(near, turn), shapes.moved(far, turn)
    fullest = [row[:, 0] for row in (near, far) if len(row) == max(len(near), len(far))]
    origin = np.array([np.mean([(x.min() + x.max()) / 2 for x in fullest]), (near[:, 1].mean() + far[:, 1].mean()) / 2])
    turn[:2, 2] = -origin
    near, far = (row[row[:, 0].argsort()] - origin for row in (near, far))
    return Layout(turn @ flat, (near, far))


def around_centre(flat: Array, piles: Array) -> Layout:
    """The layout of a table with no tableaus, whose two centre piles lie at these points of the picture."""
    first, second = shapes.moved(piles, flat)
    middle, (x, y) = (first + second) / 2, second - first
    square = np.array([-y, x])
    here, there = shapes.moved(np.array([middle, middle + square]), np.linalg.inv(flat))
    turn = _turn_to(square if _towards_player_0(there - here) else -square)
    turn[:2, 2] = -turn[:2, :2] @ middle
    return Layout(turn @ flat, (np.zeros((0, 2)), np.zeros((0, 2))))


def _towards_player_0(direction: Array) -> bool:
    """Player 0 is at the bottom of the picture, or at the left."""
    dx, dy = direction
    return bool(dy > 0 if abs(dy) > abs(dx) else dx < 0)


def _turn_to(ahead: Array) -> Array:
    x, y = ahead / np.linalg.norm(ahead)
    return np.array([[y, -x, 0], [x, y, 0], [0, 0, 1]])


def _facing_rows(points: Array, face_up: Array) -> tuple[Array, Array] | None:
    """The two fullest rows that face each other, the one with greater y first."""
    rows = {tuple(row) for point in points if len(row := _row_through(point, points, face_up))}
    best, most = None, 0.0
    for first, second in combinations(map(np.array, sorted(rows)), 2):
        (x0, y0), (x1, y1) = points[first].mean(0), points[second].mean(0)
        between = (abs(points[:, 1] - (y0 + y1) / 2) < abs(y0 - y1) / 2 - 1) & (abs(points[:, 0] - (x0 + x1) / 2) < 3)
        # A lone card between the rows is a spit pile, not a tableau.
        beyond = [(points[:, 1] - y) * np.sign(y - other) > 1.5 for y, other in ((y0, y1), (y1, y0))]
        behind = ((beyond[0] | beyond[1]) & face_up & (abs(points[:, 0] - (x0 + x1) / 2) < 3)).sum()
        score = len(first) + len(second) + 0.1 * face_up[[*first, *second]].sum()
        faces = ROW_GAP[0] < abs(y0 - y1) < ROW_GAP[1] and abs(x0 - x1) < 3 and max(len(first), len(second)) >= 4
        if faces and (between & face_up).sum() <= 4 and behind <= 1 and score > most:
            best, most = ((first, second) if y0 > y1 else (second, first)), score
    return best


def _row_through(point: Array, points: Array, face_up: Array) -> Array:
    row = np.flatnonzero(abs(points[:, 1] - point[1]) < ROW_WOBBLE)
    row = row[points[row, 0].argsort()]
    row = max(np.split(row, np.flatnonzero(np.diff(points[row, 0]) > PILE_GAP) + 1), key=len)
    # A face-down pile at the end of the row is the stock, when it is one too many or stands apart.
    for end, neighbour, rest in ((0, 1, slice(1, None)), (-1, -2, slice(-1))):
        apart = len(row) > 1 and abs(points[row[end], 0] - points[row[neighbour], 0]) > 1.9
        if not face_up[row[end]] and (len(row) > PLACES or apart):
            row = row[rest]
    return row if len(row) <= PLACES and face_up[row].any() else row[:0]
