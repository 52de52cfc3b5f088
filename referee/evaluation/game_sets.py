"""Finds the games that `referee eval` is given, and referees each afresh."""

from collections import deque
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from referee.base.arrays import Picture
from referee.base.errors import InputError
from referee.evaluation.games import Comparison, comparisons
from referee.evaluation.labelled import files_in
from referee.evaluation.labels import index_in
from referee.media.frame import open_file
from referee.media.video import VIDEO_SUFFIXES
from referee.review.filmed_game import FilmedGame, filmed_game
from referee.review.test_cases import refereed, replay
from referee.storage import logfile
from referee.vision.networks import Networks

CASE_SUFFIX, LOG_SUFFIX = ".npz", ".jsonl"
SETTLED = 0.3  # seconds after an event, by when the hand has usually left the card


@dataclass(frozen=True)
class ScoredGame:
    path: Path
    comparisons: list[Comparison]
    found_table: bool
    film: FilmedGame | None  # a test case has no pictures

    def shown_time(self, comparison: Comparison) -> float:
        """As a video player shows it."""
        return comparison.t * (self.film.speed if self.film else 1)

    def picture(self, comparison: Comparison) -> Picture | None:
        if self.film is None:
            return None
        with suppress(InputError), closing(self.film.frames_between(comparison.t, comparison.t + SETTLED)) as frames:
            for latest in deque(frames, maxlen=1):
                return latest.picture
        return None


def games_in(path: Path) -> list[Path]:
    """The videos, logs and test cases that a path names. There are none if it names labelled photos."""
    if not path.is_dir():
        if path.suffix.lower() == ".json":
            return [video for video in files_in(path.parent, VIDEO_SUFFIXES) if video.stem == path.stem][:1]
        return [path] if path.suffix.lower() in (*VIDEO_SUFFIXES, CASE_SUFFIX, LOG_SUFFIX) else []
    if (path / logfile.NAME).is_file():
        return [path]
    return [] if index_in(path) else files_in(path, (*VIDEO_SUFFIXES, CASE_SUFFIX))


def scored_game(path: Path, truth: Path | None, networks: Networks) -> ScoredGame:
    """`truth` is for a video. By default it is the .json of the same name."""
    if path.suffix.lower() == CASE_SUFFIX:
        film, (true_events, log) = None, replay(path)
    else:
        film = _film(path, truth)
        true_events, log = film.truth, refereed(film.frames(), film.rules, networks)
    return ScoredGame(path, comparisons(true_events, log), any(event["type"] == "deal" for event in log), film)


def _film(path: Path, truth: Path | None) -> FilmedGame:
    if truth:
        return filmed_game(truth, path)
    if not games_in(path):
        raise InputError(f"{path} is no video, review or test case: labelled photos are scored one set at a time.")
    if path.is_dir() or path.suffix.lower() == LOG_SUFFIX:
        return filmed_game(path)
    beside = path.with_suffix(".json")
    if not beside.exists():
        open_file(path, "video").close()  # a mistyped name is the likelier cause
        raise InputError(f"{path} has no true events: put them in {beside.name}, or give --truth its log.")
    return filmed_game(beside, path)
