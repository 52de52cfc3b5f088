"""Picks out two facing tableaus, and the centre piles between them, from the cards on a plane.

Every way of doing so is scored, and the best is taken. Points are x + yj, in card widths.
"""

import cmath
import math
from collections.abc import Iterator
from itertools import combinations, pairwise
from statistics import fmean, median
from typing import NamedTuple

from referee.rules.position import PLACES

DIRECTIONS = 24  # that are tried for the rows, in half a turn
ROW_GAP = (2.9, 10)  # between the middles of the two rows
ROOMY_GAP = 3.5  # below which a row of one or two piles could be the centre piles instead
ROW_DEPTH = 0.9  # how far before or behind one of its piles a row reaches, in an arc or with fanned runs
MOST_ASKEW = math.radians(40)  # of a tableau's card
SAME_PLACE = 0.7  # along a row
LONGEST_ROW = 8.0  # between its end piles
MOST_OFFSET = 4.4  # along the rows, from the middle of the table to a pile
STOCK_APART = 1.9  # a face-down pile so far from the end of a dealt row is the stock
CLEAR_OF_ROWS = 1.1  # the least from a row to a centre pile
CENTRE_REACH = 3.0  # along the rows, from their middle to a centre pile
SAME_HEAP = 1.1
CENTRE_GAP = 3.6  # the most between the two centre piles
NEARBY = (5.0, 3.5)  # along from the middle, and back from a row, within which a stray card counts

# The score of a reading is the sum of these.
FACE_IN_ROW, BACK_IN_ROW, CENTRE_PILE, STRAY_FACE = 1.0, 0.6, 1.3, -0.8
# Each of these departures from a tidy table costs 1, and twice as much costs 4.
OFF_ROW, ASKEW, OFF_CENTRE, OFF_MIDDLE = 1.1, math.radians(45), 1.1, 4.0

FEWEST_DEALT = 4  # piles in the longer row, while the centre is bare
FEWEST_WITH_ONE_HEAP, FEWEST_WITH_TWO_HEAPS = 4, 2  # in both rows, beside one centre pile and beside two
MOST_STRAYS = 0.3  # face-up cards that belong nowhere, as a share of those that do
MOST_CARRIED = 2  # of those between the rows: one in each player's hand


class FlatCard(NamedTuple):
    number: int  # which of the outlines it is
    middle: complex
    down: complex  # of length 1, along its long side
    face_up: bool

    @property
    def askew(self) -> float:
        """Radians from pointing along y, either way."""
        return math.asin(min(abs(self.down.real), 1))


class Rows(NamedTuple):
    """Its cards are turned so that the rows run along x."""

    score: float
    tableaus: tuple[list[FlatCard], list[FlatCard]]  # each by rising x
    centre: list[FlatCard]  # one card for each pile
    along: complex  # the direction of the rows on the plane, before that turn


def facing_rows(cards: list[FlatCard]) -> Rows | None:
    """The likeliest Spit table among these cards, freshly dealt or in play."""
    pairs = []
    for step in range(DIRECTIONS):
        along = cmath.rect(1, math.pi * step / DIRECTIONS)
        turned = [card._replace(middle=card.middle / along, down=card.down / along) for card in cards]
        pairs += [(pair, turned, along) for pair in combinations(_possible_rows(turned), 2)]
    best = None
    for pair, turned, along in sorted(pairs, key=lambda way: -_best_possible_score(way[0])):
        if best and _best_possible_score(pair) <= best.score:
            break
        if (reading := _reading(pair, turned, along)) and (best is None or reading.score > best.score):
            best = reading
    return best if best and _is_spit(best, cards) else None


def _best_possible_score(rows: tuple[list[FlatCard], list[FlatCard]]) -> float:
    return FACE_IN_ROW * (len(rows[0]) + len(rows[1])) + 2 * CENTRE_PILE


def _possible_rows(cards: list[FlatCard]) -> list[list[FlatCard]]:
    straight = sorted((card for card in cards if card.askew < MOST_ASKEW), key=lambda card: card.middle.real)
    rows = {tuple(row): None for seed in straight for row in _rows_through(seed, straight)}
    return [list(row) for row in rows]


def _rows_through(seed: FlatCard, cards: list[FlatCard]) -> Iterator[list[FlatCard]]:
    row: list[FlatCard] = []
    for card in cards:
        if abs(card.middle.imag - seed.middle.imag) < ROW_DEPTH:
            if not row or card.middle.real - row[-1].middle.real > SAME_PLACE:
                row.append(card)
            elif card.face_up and not row[-1].face_up:
                row[-1] = card
    # A pile at either end may be a stock, or no part of the game.
    for start, end in ((0, 0), (1, 0), (0, 1), (1, 1)):
        part = row[start : len(row) - end]
        if 0 < len(part) <= PLACES and part[-1].middle.real - part[0].middle.real < LONGEST_ROW:
            yield part


def _reading(rows: tuple[list[FlatCard], list[FlatCard]], cards: list[FlatCard], along: complex) -> Rows | None:
    """These two rows with whatever lies between them, or None if they do not face each other."""
    lines = [median(card.middle.imag for card in row) for row in rows]
    gap = abs(lines[0] - lines[1])
    if not ROW_GAP[0] < gap < ROW_GAP[1] or (gap < ROOMY_GAP and min(map(len, rows)) <= 2):
        return None
    piles = [*rows[0], *rows[1]]
    middle = complex(_middle_x(piles), fmean(lines))
    others = [card for card in cards if card.face_up and card not in piles]
    centre = _centre_piles(others, middle, gap)
    if len(centre) == 2:
        middle = complex(_middle_x(centre), middle.imag)
    if any(abs(card.middle.real - middle.real) > MOST_OFFSET for card in piles):
        return None
    if not centre and any(map(_ends_in_a_stock, rows)):
        return None

    score = STRAY_FACE * len(_strays(others, piles + centre, middle, gap))
    score += sum(CENTRE_PILE - ((card.middle.imag - middle.imag) / OFF_CENTRE) ** 2 for card in centre)
    for row, line in zip(rows, lines, strict=True):
        for card in row:
            untidiness = ((card.middle.imag - line) / OFF_ROW) ** 2 + (card.askew / ASKEW) ** 2
            if not card.face_up:
                untidiness += ((card.middle.real - middle.real) / OFF_MIDDLE) ** 4
            score += (FACE_IN_ROW if card.face_up else BACK_IN_ROW) - untidiness
    return Rows(score, rows, centre, along)


def _middle_x(cards: list[FlatCard]) -> float:
    return (min(card.middle.real for card in cards) + max(card.middle.real for card in cards)) / 2


def _between(card: FlatCard, middle: complex, gap: float) -> bool:
    offset = card.middle - middle
    return abs(offset.real) < CENTRE_REACH and abs(offset.imag) < gap / 2 - CLEAR_OF_ROWS


def _centre_piles(faces: list[FlatCard], middle: complex, gap: float) -> list[FlatCard]:
    """At most two, side by side."""
    between = sorted((c for c in faces if _between(c, middle, gap)), key=lambda c: abs(c.middle.imag - middle.imag))
    beside = (card for card in between if SAME_HEAP < abs((card.middle - between[0].middle).real) < CENTRE_GAP)
    return [*between[:1], *list(beside)[:1]]


def _ends_in_a_stock(row: list[FlatCard]) -> bool:
    apart = [right.middle.real - left.middle.real > STOCK_APART for left, right in pairwise(row)]
    return bool(apart) and any(apart[end] and not row[end].face_up for end in (0, -1))


def _strays(faces: list[FlatCard], piles: list[FlatCard], middle: complex, gap: float) -> list[FlatCard]:
    """The face-up cards near the game that are on none of its piles."""
    return [
        card
        for card in faces
        if abs((card.middle - middle).real) < NEARBY[0]
        and abs((card.middle - middle).imag) < gap / 2 + NEARBY[1]
        and all(abs(card.middle - pile.middle) > SAME_HEAP for pile in piles)
    ]


def _is_spit(rows: Rows, cards: list[FlatCard]) -> bool:
    """Whether there is enough of it, and little enough else, not to be some other game."""
    near, far = rows.tableaus
    piles = [*near, *far, *rows.centre]
    if rows.centre:
        enough = len(near) + len(far) >= (FEWEST_WITH_TWO_HEAPS if len(rows.centre) == 2 else FEWEST_WITH_ONE_HEAP)
    else:
        enough = max(len(near), len(far)) >= FEWEST_DEALT
    enough &= all(any(card.face_up for card in row) for row in (near, far))  # backs alone may be a stock
    lines = [median(card.middle.imag for card in row) for row in (near, far)]
    middle, gap = complex(_middle_x(piles), fmean(lines)), abs(lines[0] - lines[1])
    turned = [card._replace(middle=card.middle / rows.along) for card in cards]
    strays = _strays([card for card in turned if card.face_up], piles, middle, gap)
    # Rummy has a face-down deck where the second centre pile would be.
    backs = (card for card in turned if not card.face_up and _between(card, middle, gap))
    deck = len(rows.centre) == 1 and any(abs((card.middle - middle).real) < SAME_HEAP for card in backs)
    third_row = sum(_between(card, middle, gap) for card in strays) > MOST_CARRIED
    return enough and not deck and not third_row and len(strays) <= MOST_STRAYS * len(piles)
