"""Adds to a layout the places where no pile was seen: gaps in a row, and ends that an arm hides."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from referee.base.arrays import Array
from referee.rules.position import PLACES
from referee.table.layout import Layout

USUAL_SPACING = 1.3  # card widths between neighbouring places
WIDEST_SPACING = 1.85  # piles further apart than this have a place between them
FURTHEST_END = 2.6  # spacings from the middle of the table


def with_unseen_places(layout: Layout, is_hidden: Callable[[Array], bool]) -> Layout:
    """`is_hidden` says whether a card at some point of the table would be out of sight."""
    near, far = (_filled(row, is_hidden) for row in layout.places)
    return Layout(layout.to_table, (near, far))


def _filled(row: Array, is_hidden: Callable[[Array], bool]) -> Array:
    steps = np.diff(row[:, 0])
    neighbours = steps[steps < WIDEST_SPACING]
    spacing = float(neighbours.mean()) if len(neighbours) else USUAL_SPACING
    places = [row[0]]
    for left, right in pairwise(row):
        apart = right[0] - left[0]
        count = max(round(apart / spacing), 2) if apart > WIDEST_SPACING else 1
        places += list(np.linspace(left, right, count + 1)[1:])
    if len(places) > PLACES:  # they are not evenly spaced, so there is no telling where the gaps are
        return row

    # An end place may lie beyond others that are bare, so each is reached in steps.
    step = np.array([spacing, 0])
    beyond = [(end + n * way * step, n, way) for n in range(1, PLACES) for end, way in ((row[0], -1), (row[-1], 1))]
    added = {-1: 0, 1: 0}
    for point, count, way in sorted(beyond, key=lambda place: abs(place[0][0])):
        fits = len(places) + count + added[-way] <= PLACES and abs(point[0]) < FURTHEST_END * spacing
        if fits and count > added[way] and is_hidden(point):
            added[way] = count
    before = [row[0] - n * step for n in range(added[-1], 0, -1)]
    after = [row[-1] + n * step for n in range(1, added[1] + 1)]
    return np.array(before + places + after)
