"""Corrects a log that no referee is writing."""

import os
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from referee.base.safe_writes import writing
from referee.judge.changes import Changes
from referee.judge.events import Correction
from referee.judge.judge import Judge
from referee.storage.logfile import LogFile, log_in, read_lines, sole_writer


class Corrected(NamedTuple):
    line: Correction
    conflicts: list[str]  # a sentence for each way in which it makes the game impossible


def wall_clock() -> datetime:
    """The date and time, as a log gives them."""
    return datetime.now().astimezone().replace(microsecond=0)


def correct_log(log: Path, target: int, changes: Changes, reason: str | None = None) -> Corrected:
    path = log_in(log)
    with sole_writer(path):
        read_lines(path)  # refuses what is no log, before anything is written
        played = path.stat()
        file = LogFile(path)
        judge = Judge(file.history)
        conflicts = judge.correct(target, changes, wall_clock(), reason)
        (line,) = judge.collect()
        file.write([line])
        with writing(path):  # the file's date is all that says when a review, or an early match, was played
            os.utime(path, ns=(played.st_atime_ns, played.st_mtime_ns))
    assert isinstance(line, Correction)
    return Corrected(line, conflicts)
