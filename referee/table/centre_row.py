"""Finds a table that has no tableaus, from the row of piles between the players."""

from itertools import combinations
from typing import NamedTuple

import cv2
import numpy as np

from referee.base.arrays import Array
from referee.table import shapes
from referee.table.layout import Layout, around_centre
from referee.table.plane import flattening

APART = (1.02, 3.2)  # card widths between the middles of the two centre piles
OUT_OF_LINE = 0.6  # card widths by which a pile may lie off the row
OUTER_REACH = 3.2  # card widths from a centre pile, within which another pile belongs to the row
SAME_SIZE = 0.9  # in the logarithm of a card's area; a low camera makes the nearer pile twice the size
TO_TABLEAU = (1.4, 4.5)  # card widths from the row to each pile of a tableau
TABLEAU_DEPTH = 1.4  # card widths from its foremost pile to its hindmost
FEWEST_IN_TABLEAU = 2  # face-up piles


class CentreRow(NamedTuple):
    layout: Layout
    piles: tuple[int, int]  # which of the outlines are the two centre piles
    flanked: bool  # by a face-down pile at each end, as in Speed
    by_a_tableau: bool  # every other face-up card lies in one row beside it


def find_centre_row(outlines: Array, face_up: Array) -> CentreRow | None:
    """Two piles side by side, both face up or both face down, with no other face-up card in line with them."""
    rows = [row for pair in combinations(range(len(outlines)), 2) if (row := _row_through(pair, outlines, face_up))]
    candidates = [row for row in rows if row.flanked] or [row for row in rows if row.by_a_tableau] or rows
    return candidates[0] if len(candidates) == 1 else None


def _row_through(pair: tuple[int, int], outlines: Array, face_up: Array) -> CentreRow | None:
    first, second = pair
    areas = [max(cv2.contourArea(outlines[pile].astype(np.float32)), 1) for pile in pair]
    if face_up[first] != face_up[second] or abs(np.log(areas[0] / areas[1])) > SAME_SIZE:
        return None
    if _are_far_apart(outlines[[first, second]]):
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
    other_faces = np.setdiff1d(np.flatnonzero(face_up), pair)
    by_a_tableau = not flanked and _is_a_tableau(spots[other_faces].imag)
    whole = flattening(outlines[[first, second, *np.flatnonzero(in_line), *(other_faces if by_a_tableau else ())]])
    layout = around_centre(flat if whole is None else whole, outlines[[first, second]].mean(1))
    return CentreRow(layout, pair, flanked, by_a_tableau)


def _are_far_apart(pair: Array) -> bool:
    """Too far on any plane, which saves fitting one. From any side, a card's diagonal is well over its width."""
    diagonal = np.linalg.norm(pair[:, :2] - pair[:, 2:], axis=-1).max()
    return bool(np.linalg.norm(pair[0].mean(0) - pair[1].mean(0)) > APART[1] * diagonal)


def _is_a_tableau(offsets: Array) -> bool:
    """Whether cards that lie so far to one side of the centre row, or with a minus to the other, make a row."""
    in_reach = (abs(offsets) > TO_TABLEAU[0]) & (abs(offsets) < TO_TABLEAU[1])
    return len(offsets) >= FEWEST_IN_TABLEAU and bool(in_reach.all() and np.ptp(offsets) < TABLEAU_DEPTH)
