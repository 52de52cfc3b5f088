"""Past matches: a folder each, with its log and any video."""

import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from referee.errors import InputError
from referee.folders import data_folder
from referee.judge.state import State, fold
from referee.record.files import unused
from referee.record.logfile import NAME, read_story

RESUMES_WITHIN = 3 * 3600  # seconds
LISTED = 40


class Past(NamedTuple):
    folder: Path
    ended: float
    state: State
    open: bool  # played before a camera, and neither won nor given up


class Archive:
    """Given a folder of the user's, the first match goes in it and each rematch in a folder inside it."""

    def __init__(self, out: Path | None) -> None:
        self._out = out = out and out.resolve()
        self._root = out or data_folder() / "matches"

    def new_folder(self) -> Path:
        if self._out and not (self._out / NAME).exists():
            return self._out
        return unused(self._root / f"{datetime.now():%Y-%m-%d-%H%M%S}")

    def folders(self) -> list[Path]:
        """The newest first."""
        logs = [*self._root.glob(f"*/{NAME}"), *self._root.glob(NAME)]
        return [log.parent for log in sorted(logs, key=lambda log: log.stat().st_mtime, reverse=True)]

    def matches(self) -> Iterator[Past]:
        for folder in self.folders()[:LISTED]:
            with suppress(InputError, OSError):
                story = read_story(folder)
                state, live = fold(story), any(event["type"] == "live" for event in story)
                is_open = live and state.phase != "over" and story[-1].get("reason") != "abandoned"
                yield Past(folder, (folder / NAME).stat().st_mtime, state, is_open)

    def unfinished(self) -> Past | None:
        """The last match, if it was broken off a short while ago."""
        last = next(self.matches(), None)
        fresh = last and time.time() - last.ended < RESUMES_WITHIN
        return last if last and fresh and last.state.begun and last.open else None
