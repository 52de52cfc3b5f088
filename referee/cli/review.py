"""`referee review`."""

import sys
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from threading import Event as Flag

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from referee.base.errors import InputError
from referee.base.safe_writes import named_after, next_free_path
from referee.cli.interrupts import interruptible
from referee.cli.printing import say
from referee.judge.holdings import ANY_DEAL, ASSUMED_FIRST, FirstDeal, whole_deck
from referee.media import recording
from referee.media.video import Video
from referee.review.logged_match import LoggedMatch, read_match
from referee.review.report import files
from referee.review.report.files import Extras
from referee.review.report.footage import Footage
from referee.review.report.timeline import outcome, result, warnings
from referee.review.reviewing import NoTable, Review
from referee.rules.endings import Pair
from referee.rules.house import Rules
from referee.speech.written import clock, sentence
from referee.storage import logfile, marks_file
from referee.storage.draft import check_not_in_use, drafting
from referee.storage.logfile import sole_writer

MOST_LISTED = 12


@dataclass(frozen=True)
class ReviewOptions:
    start: float
    stop: float | None
    speed: float | None
    extras: Extras


def first_deal_seen(rules: Rules, cards: Pair | None, from_the_start: bool) -> FirstDeal:
    if cards and rules.game == "speed":
        raise InputError("Speed is always dealt evenly: leave out --cards.")
    if cards:
        return FirstDeal("known", whole_deck(cards))
    return ASSUMED_FIRST if from_the_start else ANY_DEAL


def review_videos(review: Review, paths: list[Path], out: Path | None, wanted: ReviewOptions) -> bool:
    """Whether all could be used. One that cannot is named, and the rest are still done."""
    all_used = True
    with interruptible(stop := Flag()):
        for path in paths:
            if stop.is_set():
                break
            own = next_free_path((out or Path()) / named_after(path, "-review").replace(":", "-"))
            folder = out if out and len(paths) == 1 else own
            try:
                with sole_writer(folder / logfile.NAME):
                    _review(review, path, folder, wanted, stop)
            except InputError as error:
                print(error, file=sys.stderr)
                all_used = False
    return all_used


def _review(review: Review, path: Path, folder: Path, wanted: ReviewOptions, stop: Flag) -> None:
    with closing(Video(path, wanted.start, wanted.stop, wanted.speed)) as video:
        old = files.match_files(folder) if review.keeps_video or (folder / logfile.NAME).exists() else []
        if path.resolve() in map(Path.resolve, old):
            raise InputError(f"{path} belongs to the review that is there: choose another folder with --out.")
        check_not_in_use(old)
        if video.speed_assumed:
            say(f"{path.name} is tagged as slowed down {video.speed:g} times. If it is not, give --speed 1.")
        with drafting(folder) as draft:
            # With nothing to protect, the log is written in its place, where it can be followed and outlives a crash.
            match = _watch(review, video, draft.path if old else folder, name_for_copy(folder, old), wanted, stop)
            if review.keeps_video:
                files.write_report(match, Footage.in_folder(match.folder), draft.path, wanted.extras)
            earlier = draft.put_in_place(old)
    if earlier:
        say(f"The earlier review has been moved to {earlier}")
    made = f"report is in {folder / files.PAGE}" if review.keeps_video else f"log is in {folder / logfile.NAME}"
    say(*summary(match), f"The {made}")


def name_for_copy(folder: Path, old: list[Path]) -> str:
    """The user may have a video.mp4 of their own there."""
    usual = folder / recording.NAME
    return (usual if usual in old else next_free_path(usual)).name


def _watch(review: Review, video: Video, folder: Path, copy: str, wanted: ReviewOptions, stop: Flag) -> LoggedMatch:
    console = Console(stderr=True)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        end = min(filter(None, (video.seconds, wanted.stop)), default=None)
        task = bar.add_task(video.path.name, total=end and end - wanted.start)
        try:
            review.write(video, folder, stop, lambda t: bar.update(task, completed=t - wanted.start), copy)
        except NoTable:
            if review.keeps_video:
                (folder / copy).unlink(missing_ok=True)
                (folder / marks_file.NAME).unlink(missing_ok=True)
            raise
    return read_match(folder)


def summary(match: LoggedMatch) -> list[str]:
    events = match.events
    state, tally = outcome(events), Counter[str](event.type for event in events)
    calls = [event for event in events if event.type in ("foul", "slap", "round_end")]
    counted = {"Plays": "play", "lost races": "late", "fouls": "foul", "doubts": "doubt"}
    return [
        f"{match.video_name or match.folder.resolve().name}: {result(state)}.",
        *(f"{clock(event.t):>6}  {sentence(event, state.players)}" for event in calls[:MOST_LISTED]),
        *[f"        and {len(calls) - MOST_LISTED} more"] * (len(calls) > MOST_LISTED),
        ", ".join(f"{word}: {tally[kind]}" for word, kind in counted.items()) + ".",
        *warnings(events),
    ]
