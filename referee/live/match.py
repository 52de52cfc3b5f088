"""One match in progress, with its log, its replays and any recording."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from referee.errors import InputError
from referee.judge.events import Event
from referee.judge.state import State
from referee.live.replay import Replay
from referee.live.settings import Settings
from referee.pipeline import Pipeline
from referee.record import logfile, recording
from referee.record import trace as trace_file
from referee.record.files import unused
from referee.record.logfile import LogFile, sole_writer
from referee.record.recording import Recording
from referee.record.trace import TraceFile
from referee.sources.frame import Frame
from referee.vision.networks import Networks


class Match:
    """If `folder` has a log, that match goes on. A full disk stops the files, and never the game."""

    def __init__(
        self,
        settings: Settings,
        networks: Networks,
        folder: Path | None,
        record: bool,
        trace: bool,
        notify: Callable[[str], None],
    ) -> None:
        self.folder, self.replay, self._notify = folder, Replay(), notify
        self._file: LogFile | None = None
        self._lock = ExitStack()
        try:
            if folder:
                self._lock.enter_context(sole_writer(folder / logfile.NAME))
                self._file = LogFile(folder / logfile.NAME)
        except InputError as error:
            self.folder = None
            notify(f"This match will not be saved. {error}")
        history = self._file.history if self._file else []
        self.pipeline = Pipeline(settings.rules, settings.players, networks, settings.calibration, history)
        self.referee = self.pipeline.referee
        self._trace = TraceFile(self.folder) if trace and self.folder else None
        self.recording: Recording | None = None
        if record and self.folder:
            self.recording = Recording(unused(self.folder / recording.NAME), patient=False)

    @property
    def state(self) -> State:
        return self.referee.log.state

    def film(self, frame: Frame) -> None:
        self.replay.add(frame, self.pipeline.marks())
        try:
            if self.recording and not self.state.paused:
                self.recording.add(frame.t, frame.picture)
        except InputError as error:
            self.stop_recording()
            self._notify(f"The recording has stopped, and the game goes on. {error}")
        try:
            if self._trace:
                self._trace.add(frame.t, self.pipeline.weighing())
        except InputError as error:
            self._trace = None
            self._notify(f"The trace has stopped, and the game goes on. {error}")

    def keep(self, events: list[Event]) -> None:
        for event in events:
            if "frames" in event and event["type"] != "late":
                self.replay.keep(event)
        try:
            if self._file:
                self._file.write(events)
        except InputError as error:
            self._notify(f"The log is not being saved, and the game goes on. {error}")

    def stop_recording(self) -> None:
        if self.recording:
            self.recording.close()
            self.recording = None

    def close(self, tidy: bool) -> None:
        """With `tidy`, a log in which no card was played is not left behind."""
        self.stop_recording()
        self.replay.close()
        self._lock.close()
        if tidy and not self.state.begun and self.folder and not recording.recordings_in(self.folder):
            with suppress(OSError):
                (self.folder / trace_file.NAME).unlink(missing_ok=True)
                (self.folder / logfile.NAME).unlink()
                self.folder.rmdir()
            self.folder = None
