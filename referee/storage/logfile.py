"""The event log on disk, one JSON object a line."""

import codecs
import json
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from pathlib import Path

from referee.base.errors import InputError
from referee.base.safe_writes import writing
from referee.base.typed_files import read_bytes
from referee.judge.events import FORMAT, Break, Correction, Event, Live, Start, Unreadable
from referee.judge.plain_events import as_plain, from_plain
from referee.judge.rejudging import Rejudged, rejudged

NAME = "events.jsonl"
MOST_BYTES = 50_000_000
MOST_DAMAGED_LINES = 100
_LINE_BEGINS = b'{"type"'


class LogFile:
    """Adds to the log at `path`, whose events so far are its `history`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.open("ab").close()
        data = read_bytes(path, MOST_BYTES)
        self.history, self._size = _parsed(data, path)
        self._unsaved = b"\n" if self._size and data[self._size - 1] != ord("\n") else b""

    def write(self, events: Iterable[Event]) -> None:
        """Each batch reaches the file at once, so a crash loses nothing. What a full disk refuses is tried again."""
        self._unsaved += as_lines(events)
        if not self._unsaved.strip():
            return
        with writing(self.path), self.path.open("r+b") as file:
            file.seek(self._size)
            file.truncate()  # a line that was cut off
            file.write(self._unsaved)
        self._size, self._unsaved = self._size + len(self._unsaved), b""


def as_lines(events: Iterable[Event]) -> bytes:
    return "".join(json.dumps(as_plain(event)) + "\n" for event in events).encode()


def log_in(path: Path) -> Path:
    """A log is named by its file or by its folder."""
    return path / NAME if path.is_dir() else path


def read_lines(path: Path) -> list[Event]:
    """The events as they were written, with an `Unreadable` for each damaged line."""
    path = log_in(path)
    if path.suffix.lower() in (".mp4", ".mov", ".mkv", ".webm"):
        raise InputError(f"{path} is a video: give it to `referee review`, and give this command the folder it makes.")
    lines, _ = _parsed(read_bytes(path, MOST_BYTES), path)
    if not lines:
        raise InputError(f"{path} holds no events: give the events.jsonl of a match or a review.")
    return lines


def read_log(path: Path) -> Rejudged:
    """The events as the corrections leave them."""
    return rejudged(read_lines(path))


def stamp_of(folder: Path) -> tuple[int, int]:
    """The size and date of a match's log, which tell when it has changed. A correction keeps only the date."""
    status = (folder / NAME).stat()
    return status.st_size, status.st_mtime_ns


def last_played(path: Path, events: Sequence[Event]) -> datetime:
    """When play last went on. A log that gives no date is dated by its file, as that was before any correction."""
    played = [event for event in events if not isinstance(event, Correction)]
    for event in reversed(played):
        if isinstance(event, Live | Break) and event.when:
            return event.when.astimezone() + timedelta(seconds=played[-1].decided - event.decided)
        if isinstance(event, Start) and event.filmed:
            return event.filmed.astimezone()
    if dated := next((event.played for event in events if isinstance(event, Correction) and event.played), None):
        return dated.astimezone()
    return datetime.fromtimestamp(log_in(path).stat().st_mtime).astimezone()


def _parsed(data: bytes, path: Path) -> tuple[list[Event], int]:
    """The events, and how many bytes they take, less a last line that was cut off."""
    events: list[Event] = []
    size, damaged = 0, 0
    for number, line in enumerate(data.splitlines(keepends=True), 1):
        if line.removeprefix(codecs.BOM_UTF8).strip():
            try:
                events += _read_line(line, number, events)
            except InputError as error:
                if not line.endswith(b"\n") and (events or _LINE_BEGINS.startswith(line[: len(_LINE_BEGINS)])):
                    break
                damaged += 1
                if not events or damaged > MOST_DAMAGED_LINES:
                    raise InputError(f"Line {number} of {path} is no event of a log: {error}") from None
                events.append(_unreadable(events[-1], f"Line {number} of the log is damaged and left out: {error}"))
        size += len(line)
    return events, size


def _read_line(line: bytes, number: int, before: list[Event]) -> list[Event]:
    try:
        plain = json.loads(line)
    except (ValueError, RecursionError):
        raise InputError("give an unedited events.jsonl, in UTF-8.") from None
    if not before and (not isinstance(plain, dict) or (plain.get("type"), plain.get("format")) != ("start", FORMAT)):
        raise InputError(f"it does not start one of format {FORMAT}, so check the file, or update the referee.")
    event = from_plain(plain)
    last = next((other for other in reversed(before) if not isinstance(other, Unreadable)), None)
    if last and event.id <= last.id:
        raise InputError(f"its id is {event.id}, which does not follow {last.id}.")
    if before and event.id > before[-1].id + 1 and before[-1] is last:
        return [_unreadable(before[-1], f"Events are missing from the log before line {number}."), event]
    return [event]


def _unreadable(previous: Event, why: str) -> Unreadable:
    return Unreadable(t=previous.decided, decided=previous.decided, id=previous.id + 1, why=why)
