"""Keeps a referee's sightings, table by table, so that they can be stored and replayed."""

from referee.engine.driver import Referee
from referee.table.looks import Table
from referee.tracking.tracker import Tracker


class SeenTables:
    def __init__(self, referee: Referee) -> None:
        self.tables: list[Table] = []
        self._referee = referee
        self._tracker: Tracker | None = None

    def add(self, t: float) -> bool:
        """Call it after each step. Returns whether the referee had a sighting of this moment."""
        referee = self._referee
        if referee.view and referee.tracker and referee.tracker is not self._tracker:
            self._tracker = referee.tracker
            self.tables.append(Table(referee.view.layout, referee.tracker.joined_in_play, []))
        if not referee.sighting or referee.sighting.t != t:
            return False
        self.tables[-1].sightings.append(referee.sighting)
        return True
