"""What the referee asks of vision for one frame, and what it gets back."""

from collections.abc import Iterable
from typing import NamedTuple

from referee.rules.house import Rules
from referee.table.layout import Layout
from referee.table.sighting import Sighting


class LookWanted(NamedTuple):
    rules: Rules
    known: Layout | None  # the table that was last followed
    sighting: bool  # of that table, because a round is being played on it
    search: bool  # for a table, because none is being followed
    fresh_deal: bool  # the search is to pass over the last round's piles: the centre must be bare
    second_look: bool  # in case more of the table can be seen than when it was found
    left_over: frozenset[str] | None = None  # the last round's tableau tops; once they are gone, a round may be joined


def are_gone(left_over: frozenset[str] | None, showing: Iterable[str | None]) -> bool:
    """A few may have been dealt on top again."""
    return left_over is not None and 2 * len(left_over.intersection(showing)) <= len(left_over)


class FoundTable(NamedTuple):
    layout: Layout
    in_play: bool  # cards lie in the centre, so this is no fresh deal
    size: tuple[int, int] | None = None  # of the picture in pixels; sightings that were stored or simulated have none
    sighting: Sighting | None = None  # the first


class Look(NamedTuple):
    """One moment of the table."""

    t: float
    sighting: Sighting | None = None
    moved_layout: Layout | None = None  # the known table, corrected for a camera that has moved
    found: FoundTable | None = None  # by the search
    better: FoundTable | None = None  # by the second look


class Table(NamedTuple):
    """What was seen between one finding of the table and the next."""

    layout: Layout
    in_play: bool
    sightings: list[Sighting]
