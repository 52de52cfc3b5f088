"""Referees a video file."""

import threading
from collections.abc import Callable, Generator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from referee.base.arrays import Picture
from referee.base.errors import InputError
from referee.base.fingerprint import fingerprint
from referee.engine.pipeline import Pipeline
from referee.judge.events import Break, Call, Event, Start
from referee.judge.fields import EndReason
from referee.judge.holdings import ASSUMED_FIRST, FirstDeal
from referee.media import recording
from referee.media.frame import Frame
from referee.media.marking import Mark, marked
from referee.media.recording import Recording
from referee.media.video import Video
from referee.rules.house import Rules
from referee.storage import logfile
from referee.storage.logfile import LogFile
from referee.storage.marks_file import MarksFile
from referee.storage.trace import NAME as TRACE
from referee.storage.trace import TraceFile
from referee.table.calibration import Calibration
from referee.table.layout import no_table
from referee.vision.advice import advise
from referee.vision.networks import Networks


class NoTable(InputError):
    """With the frame that came nearest to showing one, its cards marked, and what to change."""

    def __init__(self, message: str, picture: Picture, advice: list[str]) -> None:
        super().__init__(message)
        self.picture, self.advice = picture, advice


@dataclass(frozen=True)
class Review:
    """How to referee videos, and what to keep beside each log."""

    rules: Rules
    players: tuple[str, str]
    networks: Networks
    calibration: Calibration | None = None
    first_deal: FirstDeal = ASSUMED_FIRST
    keeps_video: bool = True
    keeps_trace: bool = False
    keeps_marks: bool = False

    def write(
        self,
        video: Video,
        folder: Path,
        stop: threading.Event,
        progress: Callable[[float], None],
        video_name: str = recording.NAME,
    ) -> None:
        """Into a folder that has no log. `progress` is given each frame's seconds into the video."""
        pipeline = Pipeline(self.rules, self.players, self.networks, self.calibration, first_deal=self.first_deal)
        log, dealt = LogFile(folder / logfile.NAME), False
        fullest: tuple[Frame, list[Mark]] | None = None  # of the frames before a table was found
        with ExitStack() as stack:
            copy = stack.enter_context(closing(Recording(folder / video_name))) if self.keeps_video else None
            marks = stack.enter_context(closing(MarksFile(folder))) if self.keeps_marks else None
            trace = TraceFile(folder / TRACE) if self.keeps_trace else None
            for frame, decided in stack.enter_context(closing(reviewed(pipeline, video, stop))):
                log.write(decided)
                dealt = dealt or any(event.type == "deal" for event in decided)
                if trace:
                    trace.add(frame.t if frame else decided[-1].decided, pipeline.weighing())
                if frame is None:
                    continue
                if not dealt and (fullest is None or len(pipeline.marks()) > len(fullest[1])):
                    fullest = frame, pipeline.marks()
                if copy:
                    copy.add(frame.t, frame.picture)
                if marks:
                    marks.add(frame, pipeline.marks())
                progress(frame.t)
            if copy:
                copy.finish()
        if fullest and not dealt and not stop.is_set():
            raise self._no_table(video, *fullest)

    def _no_table(self, video: Video, frame: Frame, cards: list[Mark]) -> NoTable:
        advice, _ = advise(self.networks, frame.picture, None, self.calibration, self.rules.game)
        to_change = [each.text for each in advice if not each.good]
        return NoTable(str(no_table(video.path.name, self.rules.game)), marked(frame.picture, cards), to_change)


def reviewed(
    pipeline: Pipeline, video: Video, stop: threading.Event | None = None
) -> Generator[tuple[Frame | None, list[Event]], None, None]:
    """Each frame with the events it decided, and last those that the end decides. Times are as a player shows them."""
    reason: EndReason | None = None
    with closing(video.frames(pipeline.prepare)) as frames:
        for frame in frames:
            events = [_of_video(event, video) for event in pipeline.step(frame)]
            yield Frame(frame.t * video.speed, frame.picture), events
            if stop and stop.is_set():
                reason = "stopped"
                break
    events = pipeline.finish(reason or ("cut" if video.cut_short else "finished"), settle=video.stop is None)
    yield None, [_of_video(event, video) for event in events]


def _of_video(event: Event, video: Video) -> Event:
    """In the video's own time. The log's first line says which video that is."""
    if isinstance(event, Start):
        name = video.path.name.encode(errors="replace").decode()
        return event.changed(speed=video.speed, video=name, filmed=video.filmed, fingerprint=fingerprint(video.path))
    if video.speed == 1:
        return event

    def slowed(t: float) -> float:
        return round(t * video.speed, 3)

    event = event.changed(t=slowed(event.t), decided=slowed(event.decided))
    match event:
        case Call():
            return event.changed(frames=tuple(map(slowed, event.frames)))
        case Break() if event.until is not None:
            return event.changed(until=slowed(event.until))
    return event
