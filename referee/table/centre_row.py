"""Finds a table that has no tableaus, from the row of piles between the players."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from referee.arrays import Array
from referee.table import shapes
from referee.table.layout import Layout, around_centre
from referee.table.plane import flattening

APART = (1.02, 3.2)  # card widths between the middles of the two centre piles
OUT_OF_LINE = 0.6  # card widths by which a pile may lie off the row
OUTER_REACH = 3.2  # card widths from a centre pile, within which another pile belongs to the row
SAME_SIZE = 0.3  # in the logarithm of a card's width


class CentreRow(NamedTuple):
    layout: Layout
    piles: tuple[int, int]  # which of the outlines are the two centre piles
    flanked: bool  # by a face-down pile at each end, as in Speed


def find_centre_row(outlines: Array, face_up: Array) -> CentreRow | None:
    """Two piles side by side, both face up or both face down, with no other face-up card in line with them."""
    rows = [row for pair in combinations(range(len(outlines)), 2) if (row := _row_through(pair, outlines, face_up))]
    flanked = [row for row in rows if row.flanked]
    candidates = flanked or rows
    return candidates[0] if len(candidates) == 1 else None


def _row_through(pair: tuple[int, int], outlines: Array, face_up: Array) -> CentreRow | None:
    first, second = pair
    widths = shapes.width(outlines)
    if face_up[first] != face_up[second] or abs(np.log(widths[first] / widths[second])) > SAME_SIZE:
        return None
    flat = flattening(outlines[[first, second]])
    if flat is None:
        return None
    middles = shapes.moved(outlines.mean(1), flat) @ (1, 1j)
    gap = middles[second] - middles[first]
    if not APART[0] < abs(gap) < APART[1]:
        return None
    # Measured along the row from the first pile, and across it.
    spots = (middles - middles[first]) * abs(gap) / gap
    in_line = (abs(spots.imag) < OUT_OF_LINE) & (spots.real > -OUTER_REACH) & (spots.real < abs(gap) + OUTER_REACH)
    in_line[[first, second]] = False
    before, beyond = in_line & (spots.real < 0), in_line & (spots.real > abs(gap))
    if (in_line & face_up).any() or (in_line & ~before & ~beyond).any() or max(before.sum(), beyond.sum()) > 1:
        return None
    flanked = bool(before.any() and beyond.any())
    if not flanked and not face_up[first]:
        return None
    row = [first, second, *np.flatnonzero(in_line)]
    whole = flattening(outlines[row])
    return CentreRow(around_centre(flat if whole is None else whole, outlines[[first, second]].mean(1)), pair, flanked)
