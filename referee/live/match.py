"""One match in progress, with its log, its replays and any recording."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from referee.base.errors import InputError
from referee.engine.pipeline import Pipeline
from referee.judge.events import Call, Doubt, Event, Late, Start
from referee.judge.holdings import FirstDeal
from referee.judge.state import State
from referee.live.rehearsing import Rehearsing
from referee.live.replay import Replay
from referee.media import recording
from referee.media.frame import Frame
from referee.media.marking import Mark
from referee.media.recording import Recording
from referee.rules.house import Rules
from referee.storage import trace
from referee.storage.archive import Archive
from referee.storage.correcting import wall_clock
from referee.storage.live_log import LiveLog
from referee.storage.match_files import add_to_list, note_finished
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
    """A full disk never stops the game."""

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
        self.log = LiveLog(storage.archive, resumed) if storage.archive else None
        self.replay = Replay()
        self.rehearsing: Rehearsing | None = None
        self.marks: tuple[Mark, ...] = ()  # the cards in the latest frame
        self._settings, self._storage, self._notify, self._live = settings, storage, notify, live
        self._trace: TraceFile | None = None
        self._recording: Recording | None = None
        self._wants_trace, self._noted_as_last = storage.trace, False
        history = self.log.lines if self.log else []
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

    @property
    def is_over(self) -> bool:
        return self.rehearsing.is_over if self.rehearsing else self.state.phase == "over"

    @property
    def folder(self) -> Path | None:
        return self.log.folder if self.log else None

    def switch_recording(self, on: bool) -> None:
        """Its file is begun with the next frame."""
        if self._recording and not on:
            self._finish_recording()
        self.judge.switch_recording(on and self.log is not None)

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
        if self.rehearsing and not self.rehearsing.is_over:
            self.rehearsing.seen.add(frame.t)
        try:
            self._record(frame)
        except InputError as error:
            self.switch_recording(False)
            self._notify(f"The recording has stopped, and the game goes on. {error}")
        try:
            self._add_to_trace(frame)
        except InputError as error:
            self._wants_trace = False
            self._notify(f"The trace has stopped, and the game goes on. {error}")

    def keep(self, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, Call | Doubt) and not isinstance(event, Late):
                self.replay.keep(event.id, event.t, of_a_doubt=isinstance(event, Doubt))
        if not self._live:  # nothing else in the log of a film says when it was played
            events = [event.changed(filmed=wall_clock()) if isinstance(event, Start) else event for event in events]
        if self.log:
            save_or_say_why(self.log, events, self._notify)
        if self._storage.archive and self.folder and self._live and self.state.begun and not self._noted_as_last:
            self._storage.archive.note_as_last(self.folder)
            self._noted_as_last = True

    def close(self, wanted: bool = True) -> None:
        """A match that only stood in until another was taken up is not `wanted`, and leaves no empty log."""
        if self._recording:
            self._finish_recording()
        self.replay.close()
        empty = not self.state.begun and not (self.folder and recording.recordings_in(self.folder))
        if self.log and empty and not (wanted and self._storage.keeps_empty_logs):
            self.log.delete()
        if self.log and self.log.saved:
            self.log.close()

    def _record(self, frame: Frame) -> None:
        if self.folder and self.state.recording and not self.state.paused:
            self._recording = self._recording or Recording(add_to_list(self.folder, recording.NAME), patient=False)
            self._recording.add(frame.t, frame.picture)

    def _finish_recording(self) -> None:
        assert self._recording
        self._recording.close()
        with suppress(InputError):  # it stays listed as a file that was never finished
            note_finished(self._recording.path)
        self._recording = None

    def _add_to_trace(self, frame: Frame) -> None:
        if self.folder and self._wants_trace:
            path = self.folder / trace.NAME
            self._trace = self._trace or TraceFile(path if path.exists() else add_to_list(self.folder, trace.NAME))
            self._trace.add(frame.t, self.pipeline.weighing())


def save_or_say_why(log: LiveLog, events: list[Event], notify: Callable[[str], None]) -> None:
    was_saved = log.saved
    try:
        log.write(events)
    except InputError as error:
        if was_saved:
            notify(f"The game goes on, and its log will be saved as soon as it can be. {error}")
    if log.saved and not was_saved:
        notify(f"The log has been saved after all, in {log.folder}")
