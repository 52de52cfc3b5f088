"""`referee review`."""

import sys
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from threading import Event as Flag

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from referee.cli.interrupts import interruptible
from referee.errors import InputError
from referee.judge.events import Event
from referee.judge.holdings import ANY_DEAL, ASSUMED_FIRST, FirstDeal, whole_deck
from referee.pipeline import Pipeline
from referee.record import logfile, recording, trace
from referee.record.files import named_after, unused
from referee.record.logfile import LogFile, sole_writer
from referee.record.recording import Recording
from referee.record.trace import TraceFile
from referee.report import annotation, files
from referee.report.timeline import outcome, result, warnings
from referee.reviewing import reviewed
from referee.rules.endings import Pair
from referee.rules.house import Rules
from referee.sources.video import Video
from referee.table.layout import no_table
from referee.voice.transcript import clock, described

MOST_LISTED = 12
_OURS = (logfile.NAME, trace.NAME, recording.NAME, annotation.NAME, files.PAGE, files.SPREADSHEET, files.CLIPS)


@dataclass(frozen=True)
class Wanted:
    start: float
    stop: float | None
    speed: float | None
    log_only: bool
    annotate: bool
    clips: bool
    trace: bool


def first_deal_seen(rules: Rules, cards: Pair | None, from_the_start: bool) -> FirstDeal:
    if cards and rules.game == "speed":
        raise InputError("Speed is always dealt evenly: leave out --cards.")
    if cards:
        return FirstDeal("known", whole_deck(cards))
    return ASSUMED_FIRST if from_the_start else ANY_DEAL


def review_videos(new_pipeline: Callable[[], Pipeline], paths: list[Path], out: Path | None, wanted: Wanted) -> bool:
    """Whether all could be used. One that cannot is named, and the rest are still done."""
    all_used = True
    with interruptible(stop := Flag()):
        for path in paths:
            if stop.is_set():
                break
            own = unused((out or Path()) / named_after(path, "-review").replace(":", "-"))
            pipeline, folder = new_pipeline(), out if out and len(paths) == 1 else own
            try:
                with sole_writer(folder / logfile.NAME):
                    _review(pipeline, path, folder, wanted, stop)
            except InputError as error:
                print(error, file=sys.stderr)
                all_used = False
    return all_used


def _review(pipeline: Pipeline, path: Path, folder: Path, wanted: Wanted, stop: Flag) -> None:
    video = Video(path, wanted.start, wanted.stop, wanted.speed)
    if video.speed_assumed:
        print(f"{path.name} is tagged as slowed down {video.speed:g} times. If it is not, give --speed 1.")
    for name in (recording.NAME, annotation.NAME):
        if (folder / name).resolve() == path.resolve():
            raise InputError(f"The review would put its own {name} where {path} is: choose another folder with --out.")
    if (folder / logfile.NAME).exists() or not wanted.log_only:
        recordings = (part.name for _, part in recording.recordings_in(folder))
        if earlier := files.set_aside(folder, {*_OURS, *recordings}):
            print(f"The earlier review has been moved to {earlier}")
    events = _watch(pipeline, video, folder, path.name, wanted, stop)
    if not any(event.type == "deal" for event in events) and not stop.is_set():
        if not wanted.log_only:
            (folder / recording.NAME).unlink(missing_ok=True)
            (folder / annotation.NAME).unlink(missing_ok=True)
        raise no_table(path, pipeline.referee.state.rules.game)
    print(*summary(events, path.name), sep="\n")
    if wanted.log_only:
        print(f"The log is in {folder / logfile.NAME}")
    else:
        print(f"The report is in {files.write_report(events, folder, path.name, wanted.clips)}")


def _watch(pipeline: Pipeline, video: Video, folder: Path, name: str, wanted: Wanted, stop: Flag) -> list[Event]:
    log, console = LogFile(folder / logfile.NAME), Console(stderr=True)
    events: list[Event] = []
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    with ExitStack() as stack:
        bar = stack.enter_context(Progress(*columns, console=console, transient=True, disable=not console.is_terminal))
        end = min(filter(None, (video.seconds, wanted.stop)), default=None)
        task = bar.add_task(name, total=end and end - wanted.start)
        copy = None if wanted.log_only else stack.enter_context(closing(Recording(folder / recording.NAME)))
        players, drawn = pipeline.referee.state.players, None
        if wanted.annotate:
            drawn = stack.enter_context(closing(annotation.Annotation(folder / annotation.NAME, players)))
        traced = TraceFile(folder) if wanted.trace else None
        for frame, decided in reviewed(pipeline, video, stop):
            log.write(decided)
            events += decided
            if traced:
                traced.add(frame.t if frame else events[-1].decided, pipeline.weighing())
            if frame:
                bar.update(task, completed=frame.t - wanted.start)
                if copy:
                    copy.add(frame.t, frame.picture)
                if drawn:
                    drawn.add(frame.t, frame.picture, pipeline.marks(), decided)
    return events


def summary(events: list[Event], name: str) -> list[str]:
    state, tally = outcome(events), Counter[str](event.type for event in events)
    calls = [event for event in events if event.type in ("foul", "slap", "round_end")]
    counted = {"Plays": "play", "lost races": "late", "fouls": "foul", "doubts": "doubt"}
    return [
        f"{name}: {result(state)}.",
        *(f"{clock(event.t):>6}  {described(event, state.players)}" for event in calls[:MOST_LISTED]),
        *[f"        and {len(calls) - MOST_LISTED} more"] * (len(calls) > MOST_LISTED),
        ", ".join(f"{word}: {tally[kind]}" for word, kind in counted.items()) + ".",
        *warnings(events),
    ]
