"""Past matches: a folder each, with its log and any video."""

import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from referee.errors import InputError
from referee.folders import data_folder
from referee.judge.corrections import corrected
from referee.judge.state import State, fold
from referee.record.files import unused
from referee.record.logfile import NAME, read_log

RESUMES_WITHIN = 3 * 3600  # seconds
LISTED = 40


class Past(NamedTuple):
    folder: Path
    ended: float
    state: State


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
        inside = sorted((log.parent for log in self._root.glob(f"*/{NAME}")), reverse=True)
        return inside + [self._root] * (self._root / NAME).exists()

    def matches(self) -> Iterator[Past]:
        for folder in self.folders()[:LISTED]:
            with suppress(InputError, OSError):
                yield Past(folder, (folder / NAME).stat().st_mtime, fold(corrected(read_log(folder / NAME))))

    def unfinished(self) -> Past | None:
        """The last match, if it was broken off a short while ago."""
        last = next(self.matches(), None)
        fresh = last and time.time() - last.ended < RESUMES_WITHIN
        return last if last and fresh and last.state.begun and last.state.phase != "over" else None
