"""Numbers events, folds them, and keeps them until they are collected."""

from collections.abc import Sequence
from typing import Any

from referee.judge.corrections import corrected
from referee.judge.events import Event
from referee.judge.state import after, fold


class Log:
    def __init__(self, history: Sequence[Event] = ()) -> None:
        self.now: float = history[-1]["decided"] if history else 0.0  # the timestamp of the frame being judged
        self._events = list(history)
        self._collected = len(history)
        self.story = corrected(history)  # the events as the corrections leave them
        self.state = fold(self.story)

    def write(self, kind: str, t: float | None = None, **fields: Any) -> Event:
        happened, number = self.now if t is None else t, len(self._events)
        event = {"type": kind, "t": round(happened, 3), **fields, "decided": round(self.now, 3), "id": number}
        self._events.append(event)
        if kind == "correction":
            self.story = corrected(self._events)
            self.state = fold(self.story)
        else:
            self.story.append(event)
            self.state = after(self.state, event)
        return event

    def collect(self) -> list[Event]:
        new, self._collected = self._events[self._collected :], len(self._events)
        return new
