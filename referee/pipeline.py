"""Joins the stages. Live play, the demo and review differ only in where frames come from and who listens."""

from collections.abc import Iterable, Iterator

from referee.judge.events import Event
from referee.judge.referee import Referee
from referee.rules.house import Rules
from referee.sources.frame import Frame
from referee.vision.networks import Networks
from referee.vision.search import TableSearch
from referee.vision.sighting import Sighting
from referee.vision.watcher import Watcher


class Pipeline:
    def __init__(self, rules: Rules, players: tuple[str, str], networks: Networks) -> None:
        self.players = players
        self.referee = Referee(rules, players)
        self.watcher: Watcher | None = None
        self.sighting: Sighting | None = None
        self._networks = networks
        self.search = TableSearch(self._networks)

    def step(self, frame: Frame) -> list[Event]:
        """The events that this frame decides."""
        referee = self.referee
        referee.log.now = frame.t
        if referee.needs_table and (layout := self.search.look(frame, referee.between_rounds)):
            self.watcher = Watcher(self._networks, layout)
            referee.table_found(frame.t, layout, self.search.in_play)
        self.sighting = None
        if self.watcher and referee.log.state.in_round:
            self.sighting = self.watcher.look(frame)
            referee.see(self.sighting)
        return referee.log.collect()

    def finish(self) -> list[Event]:
        self.referee.finish()
        return self.referee.log.collect()

    def run(self, frames: Iterable[Frame]) -> Iterator[Event]:
        for frame in frames:
            yield from self.step(frame)
        yield from self.finish()
