"""Looks again at a table that was only partly seen when it was found, or of which a tableau has left the picture."""

import math

import numpy as np

from referee.media.frame import Frame
from referee.rules.position import PLACES
from referee.table import shapes
from referee.table.layout import Layout
from referee.vision.networks import Networks
from referee.vision.search import IN_ROW, right_way_round, table_in, with_hidden_places

EVERY = 2.0  # seconds
MOST_LOOKS = 6  # at a table that has both tableaus. The centre alone is looked at for as long as it is followed.
WELL_SEEN = 2 * PLACES - 2  # places, with which a table is beyond doubt
FEWEST_IN_ROW = 2  # piles on each side, for the tableaus to count as being in view
FEWEST_OUTSIDE = 2  # piles that lie in neither row, for a table to count as wrong
HALF_A_CARD = 0.5  # card widths
AGREEING_LOOKS = 2  # in a row


class SecondLooks:
    def __init__(self, networks: Networks) -> None:
        self._networks = networks
        self._looked_at = -math.inf
        self._looks_left = self._against = 0

    def begin(self, t: float, layout: Layout, in_play: bool) -> None:
        """This table has just been found."""
        self._looked_at, self._against = t, 0
        self._looks_left = MOST_LOOKS if in_play and layout.place_count < WELL_SEEN else 0

    def better(self, frame: Frame, layout: Layout) -> Layout | None:
        """The layout to follow instead of this one, if there is reason to change."""
        if frame.t - self._looked_at < EVERY:
            return None
        self._looked_at = frame.t
        if layout.hides_a_tableau(frame.size):
            return layout.without_tableaus()
        if not layout.centre_alone and self._looks_left <= 0:
            return None
        self._looks_left -= 1
        unmirrored = layout.reflected() if layout.mirrored else layout
        cards, found = table_in(self._networks, frame.picture, flat=unmirrored.to_table)
        self._against = self._against + 1 if found and _is_better(found, layout) else 0
        if found is None or self._against < AGREEING_LOOKS:
            return None
        found = right_way_round(self._networks, frame.picture, cards, with_hidden_places(self._networks, frame, found))
        return None if found.hides_a_tableau(frame.size) else found


def _is_better(found: Layout, layout: Layout) -> bool:
    if layout.centre_alone:
        return min(map(len, found.places)) >= FEWEST_IN_ROW
    across, along = abs(shapes.moved(np.vstack(found.places), layout.to_table @ found.to_picture)).T
    outside = (abs(along - layout.row) > IN_ROW) | (across > layout.reach[0] - HALF_A_CARD)
    return found.place_count >= layout.place_count and int(outside.sum()) >= FEWEST_OUTSIDE
