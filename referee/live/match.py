"""One match in progress, with its log, its replays and any recording."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from referee.base.errors import InputError
from referee.base.safe_writes import next_free_path
from referee.engine.pipeline import Pipeline
from referee.judge.events import Call, Doubt, Event, Late
from referee.judge.holdings import FirstDeal
from referee.judge.state import State
from referee.live.replay import Replay
from referee.media import recording
from referee.media.frame import Frame
from referee.media.marking import Mark
from referee.media.recording import Recording
from referee.rules.house import Rules
from referee.storage import logfile, trace
from referee.storage.archive import Archive
from referee.storage.correcting import wall_clock
from referee.storage.logfile import LogFile, sole_writer
from referee.storage.settings import Settings
from referee.storage.trace import TraceFile
from referee.table.looks import FoundTable
from referee.vision.networks import Networks


@dataclass(frozen=True)
class Storage:
    """What is written to disk."""

    archive: Archive | None  # None keeps nothing
    video: bool = False
    trace: bool = False
    keeps_empty_logs: bool = False  # of matches in which nothing was played


class Match:
    """A full disk stops the files, and never the game."""

    def __init__(
        self,
        settings: Settings,
        networks: Networks,
        storage: Storage,
        resumed: Path | None,
        live: bool,
        notify: Callable[[str], None],
        first_deal: FirstDeal,
    ) -> None:
        """`resumed` is the folder of a match that goes on. A `live` one is played before a camera."""
        self.folder = resumed or (storage.archive.new_folder() if storage.archive else None)
        self.replay = Replay()
        self.marks: tuple[Mark, ...] = ()  # the cards in the latest frame
        self._settings, self._storage, self._notify, self._lock = settings, storage, notify, ExitStack()
        self._file = self._open_log()
        self._trace = TraceFile(self.folder) if storage.trace and self.folder else None
        self._recording: Recording | None = None
        history = self._file.history if self._file else []
        self.pipeline = Pipeline(
            settings.rules, settings.players, networks, settings.calibration, history, wall_clock(), first_deal
        )
        self.referee, self.judge = self.pipeline.referee, self.pipeline.referee.judge
        if live and not history:
            self.judge.go_live(wall_clock())
        if self.state.recording and not storage.video:
            notify("This match was being recorded, so the recording goes on.")
        self.switch_recording(storage.video or self.state.recording)

    @property
    def state(self) -> State:
        return self.judge.state

    def switch_recording(self, on: bool) -> None:
        if self._recording and not on:
            self._recording.close()
            self._recording = None
        elif on and self.folder and not self._recording:
            self._recording = Recording(next_free_path(self.folder / recording.NAME), patient=False)
        self.judge.switch_recording(self._recording is not None)

    def watch_for_a_deal(self, frame: Frame) -> None:
        """As `Pipeline.step`, but a round that is already in play is left alone."""
        self.judge.advance(frame.t)
        if table := self.fresh_deal_in(frame, self.state.rules):
            self.referee.use_table(table)

    def fresh_deal_in(self, frame: Frame, rules: Rules) -> FoundTable | None:
        return None if self.state.paused else self.pipeline.eyes.find_table(frame, rules, fresh_deal=True, known=None)

    def follow(self, settings: Settings) -> None:
        before, self._settings = self._settings, settings
        if settings is not before:
            self.referee.change(settings.rules, settings.players)
        if settings.calibration is not before.calibration:
            self.pipeline.calibrate(settings.calibration)

    def film(self, frame: Frame) -> None:
        self.marks = tuple(self.pipeline.marks())
        self.replay.add(frame, self.marks)
        try:
            if self._recording and not self.state.paused:
                self._recording.add(frame.t, frame.picture)
        except InputError as error:
            self.switch_recording(False)
            self._notify(f"The recording has stopped, and the game goes on. {error}")
        try:
            if self._trace:
                self._trace.add(frame.t, self.pipeline.weighing())
        except InputError as error:
            self._trace = None
            self._notify(f"The trace has stopped, and the game goes on. {error}")

    def keep(self, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, Call | Doubt) and not isinstance(event, Late):
                self.replay.keep(event.id, event.t, of_a_doubt=isinstance(event, Doubt))
        try:
            if self._file:
                self._file.write(events)
        except InputError as error:
            self._notify(f"The log is not being saved, and the game goes on. {error}")

    def close(self, wanted: bool = True) -> None:
        """A match that only stood in until another was taken up is not `wanted`, and leaves no empty log."""
        if self._recording:
            self._recording.close()
        self.replay.close()
        self._lock.close()
        empty = not self.state.begun and self.folder and not recording.recordings_in(self.folder)
        if self.folder and empty and not (wanted and self._storage.keeps_empty_logs):
            with suppress(OSError):
                (self.folder / trace.NAME).unlink(missing_ok=True)
                (self.folder / logfile.NAME).unlink()
                self.folder.rmdir()
            self.folder = None

    def _open_log(self) -> LogFile | None:
        try:
            if self.folder:
                self._lock.enter_context(sole_writer(self.folder / logfile.NAME))
                return LogFile(self.folder / logfile.NAME)
        except InputError as error:
            self.folder = None
            self._notify(f"This match will not be saved. {error}")
        return None
