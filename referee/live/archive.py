"""Past matches: a folder each, with its log and any video."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from referee.errors import InputError
from referee.folders import data_folder
from referee.judge.state import State
from referee.record.files import unused
from referee.record.logfile import NAME, last_played, read_log

RESUMES_WITHIN = timedelta(hours=3)
LISTED = 40


class Past(NamedTuple):
    folder: Path
    ended: datetime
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
        logs = [*self._root.glob(f"*/{NAME}"), *self._root.glob(NAME)]
        return [log.parent for log in sorted(logs, key=lambda log: log.stat().st_mtime, reverse=True)]

    def matches(self) -> Iterator[Past]:
        for folder in self.folders()[:LISTED]:
            with suppress(InputError, OSError):
                log = read_log(folder)
                yield Past(folder, last_played(folder, log.events), log.state)

    def unfinished(self) -> Past | None:
        """The last match, if it was played before a camera and broken off a short while ago."""
        last = next((past for past in self.matches() if past.state.begun), None)
        if last is None or datetime.now().astimezone() - last.ended > RESUMES_WITHIN:
            return None
        state = last.state
        return last if state.live and state.phase != "over" and state.ended != "abandoned" else None
