"""Numbers events, folds them, and keeps them until they are collected."""

from typing import Any

from referee.judge.events import Event
from referee.judge.state import State, after


class Log:
    def __init__(self) -> None:
        self.state = State()
        self.now = 0.0  # the timestamp of the frame being judged
        self._count = 0
        self._new: list[Event] = []

    def write(self, kind: str, t: float | None = None, **fields: Any) -> Event:
        happened = self.now if t is None else t
        event = {"type": kind, "t": round(happened, 3), **fields, "decided": round(self.now, 3), "id": self._count}
        self._count += 1
        self.state = after(self.state, event)
        self._new.append(event)
        return event

    def collect(self) -> list[Event]:
        new, self._new = self._new, []
        return new
