"""The event log on disk, one JSON object a line."""

import json
from collections.abc import Iterable
from pathlib import Path

from referee.errors import InputError
from referee.judge.corrections import corrected
from referee.judge.events import FORMAT, Event
from referee.judge.state import fold
from referee.record.files import writing
from referee.typed_files import read_bytes

NAME = "events.jsonl"
MOST_BYTES = 50_000_000


class LogFile:
    """Adds to the log at `path`, whose events so far are its `history`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
        data = read_bytes(path, MOST_BYTES)
        self.history, self._size = _parsed(data, path)
        self._reached = len(data)  # how long the file may be if nobody else has written to it
        self._unsaved = b"\n" if self._size and data[self._size - 1] != ord("\n") else b""

    def write(self, events: Iterable[Event]) -> None:
        """Each batch reaches the file at once, so a crash loses nothing. What a full disk refuses is tried again."""
        lines = "".join(json.dumps(event) + "\n" for event in events).encode()
        if not lines:
            return
        self._unsaved += lines
        with writing(self.path), self.path.open("r+b") as file:
            if file.seek(0, 2) > self._reached:
                raise InputError(f"Another referee is writing {self.path}: stop one of the two.")
            self._reached = self._size + len(self._unsaved)
            file.seek(self._size)
            file.truncate()  # a line that was cut off
            file.write(self._unsaved)
        self._size, self._unsaved = self._reached, b""


def log_in(path: Path) -> Path:
    """A log is named by its file or by its folder."""
    return path / NAME if path.is_dir() else path


def read_log(path: Path) -> list[Event]:
    events = _parsed(read_bytes(path, MOST_BYTES), path)[0]
    if not events:
        raise InputError(f"{path} holds no events: give the events.jsonl of a match or a review.")
    return events


def _parsed(data: bytes, path: Path) -> tuple[list[Event], int]:
    """The events, and how many bytes they take. A last line that was cut off is no part of the log."""
    events: list[Event] = []
    size = 0
    for number, line in enumerate(data.splitlines(keepends=True), 1):
        try:
            if line.strip():
                event = json.loads(line)
                if event["id"] != len(events) or not 0 <= event["t"] + event["decided"] < 1e7 or not event["type"]:
                    raise ValueError
                events.append(event)
        except (ValueError, KeyError, TypeError, RecursionError):
            if not line.endswith(b"\n") and b'{"type"'.startswith(line[:7]):
                break
            raise InputError(f"Line {number} of {path} is not the next event: give an unedited events.jsonl.") from None
        size += len(line)
    if events and (events[0]["type"], events[0].get("format")) != ("start", FORMAT):
        raise InputError(f"{path} is not an event log of format {FORMAT}: check the file, or update the referee.")
    try:
        fold(corrected(events))
    except (ValueError, LookupError, TypeError, AttributeError, InputError):
        raise InputError(f"{path} has events that make no sense together: give an unedited events.jsonl.") from None
    return events, size
