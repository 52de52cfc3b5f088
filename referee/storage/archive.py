"""Past matches: a folder each, with its log and any video."""

import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from itertools import takewhile
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from referee.base.errors import InputError
from referee.base.folders import data_folder
from referee.base.safe_writes import next_free_path, writing
from referee.judge.state import State
from referee.storage.logfile import NAME, last_played, read_log

RESUMES_WITHIN = timedelta(hours=3)
ABANDONED_AFTER = timedelta(days=1)
_WORKPLACE = ".spit-referee-work-"
_SET_ASIDE = re.compile(r"earlier(-\d+)?")  # a review that another has replaced, and so not another match


class Past(NamedTuple):
    folder: Path
    ended: datetime
    state: State


class Archive:
    """Given a folder of the user's, the first match goes in it and each rematch in a folder inside it."""

    def __init__(self, out: Path | None) -> None:
        self._out = out = out and out.resolve()
        self.root = out or data_folder() / "matches"

    def new_folder(self) -> Path:
        if self._out and not (self._out / NAME).exists():
            return self._out
        return self._dated_folder()

    def take_in(self, review: Path) -> Path:
        """Moves a finished review from a `workplace` to among the matches, and returns its new folder."""
        with writing(folder := self._dated_folder()):
            return review.rename(folder)

    @contextmanager
    def workplace(self) -> Iterator[Path]:
        """A temporary folder on the same disk as the matches. Any that a crash has left are cleared away."""
        with writing(self.root):
            self.root.mkdir(parents=True, exist_ok=True)
            for old in self.root.glob(f"{_WORKPLACE}*"):
                if time.time() - old.stat().st_mtime > ABANDONED_AFTER.total_seconds():
                    shutil.rmtree(old, ignore_errors=True)
            place = tempfile.TemporaryDirectory(prefix=_WORKPLACE, dir=self.root, ignore_cleanup_errors=True)
        with place as path:
            yield Path(path)

    def folders(self) -> list[Path]:
        """The newest first."""
        dated = []
        for folder in (*self.root.glob("[!.]*"), self.root):
            with suppress(OSError):
                if folder == self.root or not _SET_ASIDE.fullmatch(folder.name):
                    dated.append(((folder / NAME).stat().st_mtime, folder))
        return [folder for _, folder in sorted(dated, key=itemgetter(0), reverse=True)]

    def folder_named(self, name: str) -> Path | None:
        return next((folder for folder in self.folders() if folder.name == name), None)

    def matches(self) -> Iterator[Past]:
        for folder in self.folders():
            with suppress(InputError, OSError):
                log = read_log(folder)
                yield Past(folder, last_played(folder, log.events), log.state)

    def unfinished(self) -> Past | None:
        """The last match that was played before a camera, if it was broken off a short while ago."""
        now = datetime.now().astimezone()
        recent = takewhile(lambda past: now - past.ended <= RESUMES_WITHIN, self.matches())
        last = next((past for past in recent if past.state.begun and past.state.live), None)
        return last if last and last.state.phase != "over" and last.state.ended != "abandoned" else None

    def _dated_folder(self) -> Path:
        return next_free_path(self.root / f"{datetime.now():%Y-%m-%d-%H%M%S}")
