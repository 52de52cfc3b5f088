"""The one writer of the log: it numbers events, folds them, and keeps them until they are collected."""

from collections.abc import Sequence
from typing import TypeVar, cast

from referee.judge.events import UNSTAMPED, BaseEvent, Correction, Event
from referee.judge.rejudging import rejudged
from referee.judge.state_changes import apply_event

E = TypeVar("E", bound=BaseEvent)
DECIMALS = 3  # of a second


class Log:
    def __init__(self, history: Sequence[Event] = ()) -> None:
        self.now = history[-1].decided if history else 0.0  # the timestamp of the frame being judged
        self.lines = list(history)  # as they were written
        self.corrected_events, self.state, self.conflicts = rejudged(self.lines)
        self._collected = len(history)

    def write(self, event: E) -> E:
        """Returns it with its id and times. One that has no `t` happened now."""
        event = event.changed(
            t=round(self.now if event.t == UNSTAMPED else event.t, DECIMALS),
            decided=round(self.now, DECIMALS),
            id=self.lines[-1].id + 1 if self.lines else 0,
        )
        line = cast(Event, event)
        self.lines.append(line)
        if isinstance(line, Correction):
            self.corrected_events, self.state, self.conflicts = rejudged(self.lines)
        else:
            self.corrected_events.append(line)
            self.state = apply_event(self.state, line)
        return event

    def collect(self) -> list[Event]:
        """The lines that have been written since it was last asked."""
        new, self._collected = self.lines[self._collected :], len(self.lines)
        return new
