"""`referee review`."""

import sys
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event as Flag

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from referee.base.clock import clock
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
from referee.review.report.timeline import nothing_was_read, results, warnings
from referee.review.reviewing import NoTable, Review
from referee.review.which_game import rules_for
from referee.rules.endings import Pair
from referee.rules.explained import preset_and_changes
from referee.rules.house import Rules
from referee.speech.written import sentence
from referee.storage import logfile
from referee.storage.draft import drafting
from referee.storage.locks import sole_writer
from referee.storage.match_files import PAGE, check_not_in_use, listed
from referee.storage.sweeping import sweep

MOST_LISTED = 12


@dataclass(frozen=True)
class ReviewOptions:
    start: float
    stop: float | None
    speed: float | None
    extras: Extras
    rules_are_named: bool = True  # or else they are the remembered ones, and may be for the other game


def first_deal_seen(rules: Rules, cards: Pair | None, from_the_start: bool) -> FirstDeal:
    if cards and rules.game == "speed":
        raise InputError("Speed is always dealt evenly: leave out --cards.")
    if cards:
        return FirstDeal("known", whole_deck(cards))
    return ASSUMED_FIRST if from_the_start else ANY_DEAL


def review_videos(review: Review, paths: list[Path], out: Path | None, wanted: ReviewOptions) -> bool:
    """Whether all could be used. One that cannot is named, and the rest are still done."""
    all_used = True
    sweep(out)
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
        old = list(listed(folder))
        if path.resolve() in ((folder / name).resolve() for name in old):
            raise InputError(f"{path} belongs to the review that is there: choose another folder with --out.")
        check_not_in_use(folder / name for name in old)
        if video.speed_assumed:
            say(f"{path.name} is tagged as slowed down {video.speed:g} times. If it is not, give --speed 1.")
        if not wanted.rules_are_named:
            review = _by_the_table(review, path, wanted.start)
        with drafting(folder) as draft:
            try:
                match = _watch(review, video, draft.path, draft.name_for(recording.NAME, old), wanted, stop)
            except NoTable:
                draft.keep_only_the_log()
                raise
            if nothing_was_read(match.events):
                draft.keep_only_the_log()
                cure = "check the deck, and any --models with `referee eval`"
                raise InputError(f"I found the table in {path.name}, but read no card on it: {cure}.")
            if review.keeps_video:
                files.write_report(match, Footage.in_folder(draft.path), draft.path, wanted.extras)
            moved_to = draft.replace_match()
    if moved_to:
        say(f"The match that was there has been moved to {moved_to}")
    made = f"report is in {folder / draft.names[PAGE]}" if review.keeps_video else f"log is in {folder / logfile.NAME}"
    say(*summary(match), f"The {made}")


def _by_the_table(review: Review, path: Path, start: float) -> Review:
    rules = rules_for(path, review.rules, review.networks, start)
    why = "as last set up" if rules == review.rules else f"since the table is laid out for {rules.game.title()}"
    say(f"{path.name} is judged by the {preset_and_changes(rules)}, {why}. For others, give --rules.")
    return replace(review, rules=rules)


def _watch(review: Review, video: Video, folder: Path, copy: str, wanted: ReviewOptions, stop: Flag) -> LoggedMatch:
    console = Console(stderr=True)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        end = min(filter(None, (video.seconds, wanted.stop)), default=None)
        task = bar.add_task(video.path.name, total=end and end - wanted.start)
        review.write(video, folder, stop, lambda t: bar.update(task, completed=t - wanted.start), copy)
    return read_match(folder)


def summary(match: LoggedMatch) -> list[str]:
    events = match.events
    tally = Counter[str](event.type for event in events)
    calls = [event for event in events if event.type in ("foul", "slap", "round_end")]
    counted = {"Plays": "play", "lost races": "late", "fouls": "foul", "doubts": "doubt"}
    return [
        f"{match.video_name or match.folder.resolve().name}: {'. '.join(results(events))}.",
        *(f"{clock(event.t):>6}  {sentence(event, match.players)}" for event in calls[:MOST_LISTED]),
        *[f"        and {len(calls) - MOST_LISTED} more"] * (len(calls) > MOST_LISTED),
        ", ".join(f"{word}: {tally[kind]}" for word, kind in counted.items()) + ".",
        *warnings(events),
    ]
