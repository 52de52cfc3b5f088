"""The trace on disk: what was seen and weighed, one JSON object a line. Only `referee explain` reads it."""

import json
from pathlib import Path

from referee.base.errors import InputError
from referee.base.safe_writes import writing
from referee.base.typed_files import read_bytes
from referee.tracking.weighing import Weighing

NAME = "trace.jsonl"
MOST_BYTES = 500_000_000
EVERY = 0.1  # seconds between lines, apart from those in which a move is reported


class TraceFile:
    """Adds to the trace at `path`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._due = 0.0

    def add(self, t: float, weighing: Weighing | None) -> None:
        """`t` is the frame's time as the log gives it."""
        if weighing is None or (t < self._due and not weighing["reported"]):
            return
        self._due = t + 0.9 * EVERY
        with writing(self._path), self._path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(weighing | {"t": round(t, 3)}) + "\n")


def read_trace(folder: Path, since: float, until: float) -> list[Weighing]:
    path = folder / NAME
    if not path.is_file():
        raise InputError(f"There is no trace in {folder}: run `referee review` or `referee play` with --trace.")
    *lines, _cut_off = read_bytes(path, MOST_BYTES).split(b"\n")
    try:
        return [weighing for weighing in map(json.loads, lines) if since <= weighing["t"] <= until]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path} is damaged: run the review again with --trace.") from None
