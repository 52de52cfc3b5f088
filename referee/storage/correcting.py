"""Corrects a log that no referee is writing."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from referee.judge.changes import Changes
from referee.judge.events import Correction
from referee.judge.judge import Judge
from referee.storage.locks import sole_writer
from referee.storage.logfile import LogFile, last_played, log_in, read_lines


class Corrected(NamedTuple):
    line: Correction
    conflicts: list[str]  # a sentence for each way in which it makes the game impossible


def wall_clock() -> datetime:
    """The date and time, as a log gives them."""
    return datetime.now().astimezone().replace(microsecond=0)


@contextmanager
def keeping_its_date(path: Path) -> Iterator[None]:
    """Matches are listed by the dates of their logs."""
    before = path.stat()
    try:
        yield
    finally:
        with suppress(OSError):
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def correct_log(log: Path, target: int, changes: Changes, reason: str | None = None) -> Corrected:
    path = log_in(log)
    with sole_writer(path):
        played = last_played(path, read_lines(path))  # which refuses what is no log, before anything is written
        with keeping_its_date(path):
            file = LogFile(path)
            judge = Judge(file.history)
            conflicts = judge.correct(target, changes, wall_clock(), reason)
            (line,) = judge.collect()
            file.write([line := line.changed(played=played)])
    assert isinstance(line, Correction)
    return Corrected(line, conflicts)
