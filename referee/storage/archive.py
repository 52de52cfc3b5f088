"""Past matches: a folder each, with its log and any video."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import takewhile
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from referee.base.errors import InputError
from referee.base.folders import data_folder
from referee.judge.state import State
from referee.storage.draft import dated_folder
from referee.storage.files import overwrite
from referee.storage.locks import cached_under, is_in_use
from referee.storage.logfile import NAME, last_played, read_log
from referee.storage.match_files import holds_as_an_old_copy

RESUMES_WITHIN = timedelta(hours=3)
_MOVED_ASIDE = "[!.]*/????-??-??-??????*"  # a match that made way for another in its folder


class Past(NamedTuple):
    folder: Path
    ended: datetime
    state: State


class Archive:
    """Given a folder of the user's, the first match goes in it and each rematch in a folder inside it."""

    def __init__(self, out: Path | None) -> None:
        self._out = out = out and out.resolve()
        self.root = out or (data_folder() / "matches").resolve()

    def new_folder(self) -> Path:
        if self._out and not (self._out / NAME).exists():
            return self._out
        return dated_folder(self.root, datetime.now())

    def folders(self) -> list[Path]:
        """The newest first."""
        dated = []
        for folder in (*self.root.glob("[!.]*"), *self.root.glob(_MOVED_ASIDE), self.root):
            with suppress(OSError):
                if not folder.name.startswith("earlier") or not holds_as_an_old_copy(self.root, folder):
                    dated.append((_written_at(folder), folder))
        return [folder for _, folder in sorted(dated, key=itemgetter(0), reverse=True)]

    def folder_named(self, name: str) -> Path | None:
        return next((folder for folder in self.folders() if folder.name == name), None)

    def matches(self, folders: Iterable[Path] | None = None) -> Iterator[Past]:
        for folder in self.folders() if folders is None else folders:
            with suppress(InputError, OSError):
                log = read_log(folder)
                yield Past(folder, last_played(folder, log.events), log.state)

    def note_as_last(self, folder: Path) -> None:
        """Play has begun in this match. Dates cannot tell which was the last, since a clock may be put back."""
        with suppress(InputError):
            overwrite(cached_under("last-match", self.root), bytes(folder))

    def unfinished(self) -> Past | None:
        """The last match that was played before a camera, if it was broken off a short while ago."""
        folders, now = self.folders(), datetime.now().astimezone()
        with suppress(OSError):
            noted = Path(os.fsdecode(cached_under("last-match", self.root).read_bytes()))
            folders.sort(key=lambda folder: folder != noted)
        # A review may be of an old video, so it is the file's date that tells when to stop looking.
        recent = takewhile(
            lambda folder: now.timestamp() - _written_at(folder) <= RESUMES_WITHIN.total_seconds(), folders
        )
        for past in self.matches(folder for folder in recent if not is_in_use(folder / NAME)):
            if past.state.begun and past.state.live:
                is_open = past.state.phase != "over" and past.state.ended != "abandoned"
                return past if is_open and now - past.ended <= RESUMES_WITHIN else None
        return None


def _written_at(folder: Path) -> float:
    return (folder / NAME).stat().st_mtime
