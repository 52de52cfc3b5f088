"""The one writer of the log: it numbers events, folds them, and keeps them until they are collected."""

from collections.abc import Callable, Sequence
from typing import TypeVar, cast

from referee.judge.events import UNSTAMPED, BaseEvent, Call, Correction, Event, FalseStart
from referee.judge.fields import Outline
from referee.judge.fold import after
from referee.judge.rejudging import rejudged
from referee.rules.cards import Card

E = TypeVar("E", bound=BaseEvent)
# Where in the picture a centre pile lies or, given no pile, a tableau card.
OutlineOf = Callable[[Card | None, int | None], Outline | None]
DECIMALS = 3  # of a second


class Log:
    def __init__(self, history: Sequence[Event] = (), outline_of: OutlineOf | None = None) -> None:
        self.now = history[-1].decided if history else 0.0  # the timestamp of the frame being judged
        self.lines = list(history)  # as they were written
        self.corrected_events, self.state, self.conflicts = rejudged(self.lines)
        self._collected = len(history)
        self._outline_of = outline_of

    def write(self, event: E) -> E:
        """Returns it with its id and times. One that has no `t` happened now."""
        event = event.changed(
            t=round(self.now if event.t == UNSTAMPED else event.t, DECIMALS),
            decided=round(self.now, DECIMALS),
            id=self.lines[-1].id + 1 if self.lines else 0,
        )
        if isinstance(event, Call) and not isinstance(event, FalseStart) and self._outline_of:
            event = event.changed(outline=self._outline_of(getattr(event, "card", None), getattr(event, "pile", None)))
        line = cast(Event, event)
        self.lines.append(line)
        if isinstance(line, Correction):
            self.corrected_events, self.state, self.conflicts = rejudged(self.lines)
        else:
            self.corrected_events.append(line)
            self.state = after(self.state, line)
        return event

    def collect(self) -> list[Event]:
        """The lines that have been written since it was last asked."""
        new, self._collected = self.lines[self._collected :], len(self.lines)
        return new
