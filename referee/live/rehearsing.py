"""A match that is only a rehearsal: its script, and the sightings from which it can become a test case."""

from referee.engine.driver import Referee
from referee.engine.seen_tables import SeenTables
from referee.live.host.rehearsal import Rehearsal
from referee.live.snapshot import RehearsalView
from referee.storage.sightings_file import StoredGame


class Rehearsing:
    def __init__(self, script: Rehearsal, referee: Referee) -> None:
        self.script, self.seen, self._referee = script, SeenTables(referee), referee

    @property
    def is_over(self) -> bool:
        return self.script.verdict is not None

    def view(self) -> RehearsalView:
        script, state = self.script, self._referee.state
        if script.verdict is None:
            return RehearsalView()
        tables = [table for table in self.seen.tables if table.sightings]
        case = StoredGame(state.rules, script.truth, tables) if tables and script.truth else None
        return RehearsalView(script.verdict.text(state.players), script.marks.passed, case)
