"""The event log on disk, one JSON object a line."""

import json
from collections.abc import Iterable
from pathlib import Path

from referee.judge.events import Event
from referee.record.files import save, writing


class LogFile:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "events.jsonl"
        self.earlier = save(self.path, b"")

    def write(self, events: Iterable[Event]) -> None:
        """Each batch reaches the file at once, so a crash loses nothing that was called."""
        if lines := "".join(json.dumps(event) + "\n" for event in events):
            with writing(self.path), self.path.open("a", encoding="utf-8", newline="\n") as file:
                file.write(lines)
