"""A video together with what really happened in it."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from referee.base.errors import InputError
from referee.judge.plain_events import PlainEvent, all_as_plain
from referee.media.frame import Frame
from referee.media.recording import recordings_in
from referee.media.video import Video
from referee.rules.house import Rules
from referee.storage.logfile import log_in, read_log
from referee.storage.true_events import read_true_events, true_events_in

_ROUNDING = 0.001  # seconds by which a logged time may be later than its frame


@dataclass(frozen=True)
class FilmedGame:
    """All its times are seconds at the table. Times `speed`, they are as a video player or the log shows them."""

    rules: Rules
    truth: list[PlainEvent]
    parts: list[tuple[float, Path]]  # each video file, and the time at which it begins
    speed: float = 1
    since: float = 0  # the truth covers the film from here
    until: float | None = None

    def frames(self) -> Generator[Frame, None, None]:
        return self.frames_between(self.since, self.until)

    def frames_between(self, since: float, until: float | None) -> Generator[Frame, None, None]:
        first = max((began for began, _ in self.parts if began <= since), default=0)
        for began, path in self.parts:
            if began < first or (until is not None and began >= until):
                continue
            start, stop = max(since - began, 0) * self.speed, until and (until - began) * self.speed
            with closing(Video(path, start, stop, self.speed).frames()) as frames:
                for frame in frames:
                    # Nothing was filmed between one part and the next.
                    opens_a_later_part = frame.t == 0 and began > self.parts[0][0]
                    yield replace(frame, t=frame.t + began, missed=frame.missed or opens_a_later_part)


def filmed_game(truth: Path, video: Path | None = None) -> FilmedGame:
    """`truth` is a .json of true events, or a corrected log or its folder.

    A log needs no `video` if the referee's own recording lies beside it.
    """
    if truth.suffix.lower() != ".json":
        return _from_log(log_in(truth), video)
    if video is None:
        raise InputError(f"{truth} holds only events: name their video too.")
    rules, events = read_true_events(truth)
    with closing(Video(video)) as opened:
        speed = opened.speed
    return FilmedGame(rules, _at_the_table(events, speed), [(0, video)], speed)


def _from_log(log: Path, video: Path | None) -> FilmedGame:
    rules, events = _corrected_log(log)
    parts = recordings_in(log.parent)
    if video:
        parts = [part for part in parts if part[1].resolve() == video.resolve()] or [(0, video)]
    if not parts:
        raise InputError(f"There is no video beside {log}: name the one that was reviewed.")
    speed, truth = events[0].get("speed") or 1, true_events_in(events)
    # A review may have covered only a part of its video.
    deals = [event for event in events if event["type"] == "deal"]
    since = min((event["t"] for event in deals + truth), default=0)
    until = max(event["decided"] for event in events)
    parts = [(began / speed, path) for began, path in parts]
    return FilmedGame(
        rules, _at_the_table(truth, speed), parts, speed, max(since - _ROUNDING, 0) / speed, (until + _ROUNDING) / speed
    )


def _corrected_log(log: Path) -> tuple[Rules, list[PlainEvent]]:
    corrected = read_log(log)
    return corrected.state.rules, all_as_plain(corrected.events)


def _at_the_table(events: list[PlainEvent], speed: float) -> list[PlainEvent]:
    return [event | {"t": event["t"] / speed} for event in events]
