"""The way into vision for a game: a frame goes in, and a `Look` comes out."""

from referee.media.frame import Frame
from referee.rules.house import Rules
from referee.table.calibration import Calibration
from referee.table.layout import Layout
from referee.table.looks import FoundTable, Look, LookWanted
from referee.vision.networks import Networks
from referee.vision.search import TableSearch
from referee.vision.second_looks import SecondLooks
from referee.vision.watcher import Watcher


class Eyes:
    def __init__(self, networks: Networks, calibration: Calibration | None = None) -> None:
        self.search = TableSearch(networks, calibration)
        self.watcher: Watcher | None = None  # of the table that was last asked about
        self._networks, self._second_looks = networks, SecondLooks(networks)
        self._watcher_of_found: Watcher | None = None  # it takes over if the referee goes by the table that was found

    def look(self, frame: Frame, wanted: LookWanted) -> Look:
        look, known = Look(frame.t), wanted.known
        if known and wanted.sighting:
            watcher = self._watcher_for(known)
            sighting = watcher.look(frame)
            look = Look(frame.t, sighting, None if watcher.layout is known else watcher.layout)
            known = watcher.layout
        if wanted.search:
            return look._replace(found=self.find_table(frame, wanted.rules, wanted.fresh_deal, known, wanted.left_over))
        if known and wanted.second_look and (better := self._second_looks.better(frame, known)):
            return look._replace(better=self._found(frame, better, known, in_play=True))
        return look

    def find_table(
        self,
        frame: Frame,
        rules: Rules,
        fresh_deal: bool,
        known: Layout | None,
        left_over: frozenset[str] | None = None,
    ) -> FoundTable | None:
        """With its first sighting. The players keep the seats that they had at the `known` table."""
        layout = self.search.look(frame, rules, fresh_deal, left_over)
        if layout is None:
            return None
        table = self._found(frame, layout, known, self.search.in_play)
        self._watcher_of_found = watcher = Watcher(self._networks, table.layout)
        sighting = watcher.look(frame)
        return table._replace(layout=watcher.layout, sighting=sighting)

    def _found(self, frame: Frame, layout: Layout, known: Layout | None, in_play: bool) -> FoundTable:
        layout = layout.seated_like(known) if known else layout
        self._second_looks.begin(frame.t, layout, in_play)
        return FoundTable(layout, in_play, frame.size)

    def _watcher_for(self, layout: Layout) -> Watcher:
        begun = (watcher for watcher in (self.watcher, self._watcher_of_found) if watcher and watcher.layout is layout)
        self.watcher = next(begun, None) or Watcher(self._networks, layout)
        return self.watcher
