"""The event log on disk, one JSON object a line."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from referee.errors import InputError
from referee.folders import cache_folder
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
        self.history, _, self._size = _parsed(data, path)
        self._unsaved = b"\n" if self._size and data[self._size - 1] != ord("\n") else b""

    def write(self, events: Iterable[Event]) -> None:
        """Each batch reaches the file at once, so a crash loses nothing. What a full disk refuses is tried again."""
        lines = "".join(json.dumps(event) + "\n" for event in events).encode()
        if not lines:
            return
        self._unsaved += lines
        with writing(self.path), self.path.open("r+b") as file:
            file.seek(self._size)
            file.truncate()  # a line that was cut off
            file.write(self._unsaved)
        self._size, self._unsaved = self._size + len(self._unsaved), b""


def log_in(path: Path) -> Path:
    """A log is named by its file or by its folder."""
    return path / NAME if path.is_dir() else path


def read_story(path: Path) -> list[Event]:
    """The events, as the corrections leave them."""
    path = log_in(path)
    if path.suffix.lower() in (".mp4", ".mov", ".mkv", ".webm"):
        raise InputError(f"{path} is a video: give it to `referee review`, and give this command the folder it makes.")
    story = _parsed(read_bytes(path, MOST_BYTES), path)[1]
    if not story:
        raise InputError(f"{path} holds no events: give the events.jsonl of a match or a review.")
    return story


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """The lock is kept elsewhere, so that a match's folder holds only the match."""
    lock = FileLock(
        cache_folder() / "locks" / hashlib.sha256(bytes(path.resolve())).hexdigest()[:24], thread_local=False
    )
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"A referee is still playing the match in {path}: press C on its page, or stop it.") from None
    except OSError:
        pass  # with nowhere to put a lock, the log is still worth writing
    try:
        yield
    finally:
        lock.release()


def _parsed(data: bytes, path: Path) -> tuple[list[Event], list[Event], int]:
    """The events, the same as corrected, and how many bytes they take, less a last line that was cut off."""
    events: list[Event] = []
    size = 0
    for number, line in enumerate(data.splitlines(keepends=True), 1):
        try:
            if line.strip():
                event = json.loads(line)
                if event["id"] != len(events) or not 0 <= event["t"] + event["decided"] < 1e7 or not event["type"]:
                    raise ValueError
                if not {event.get("player"), event.get("pile")} <= {0, 1, None}:
                    raise ValueError
                events.append(event)
        except (ValueError, KeyError, TypeError, RecursionError):
            if not line.endswith(b"\n") and (events or b'{"type"'.startswith(line[:7])):
                break
            raise InputError(f"Line {number} of {path} is not the next event: give an unedited events.jsonl.") from None
        size += len(line)
    if events and (events[0]["type"], events[0].get("format")) != ("start", FORMAT):
        raise InputError(f"{path} is not an event log of format {FORMAT}: check the file, or update the referee.")
    try:
        fold(story := corrected(events))
    except (ValueError, LookupError, TypeError, AttributeError, InputError):
        raise InputError(f"{path} has events that make no sense together: give an unedited events.jsonl.") from None
    return events, story, size
