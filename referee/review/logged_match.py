"""A log as it was written and as its corrections leave it, with where it lies and when it was played."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from referee.judge.events import Correction, Event, Reweighed, Start
from referee.judge.rejudging import rejudged
from referee.speech.written import sentence
from referee.storage.logfile import last_played, log_in, read_lines


@dataclass(frozen=True)
class LoggedMatch:
    folder: Path
    lines: list[Event]  # as they were written
    events: list[Event]  # as corrected
    players: tuple[str, str]
    conflicts: list[str]  # the ways in which the corrections make the game impossible
    played: datetime

    @property
    def video_name(self) -> str | None:
        """Of the file that was reviewed."""
        return self.lines[0].video if isinstance(self.lines[0], Start) else None

    @cached_property
    def as_written(self) -> dict[int, Event]:
        """The lines by their ids."""
        return {line.id: line for line in self.lines}

    @cached_property
    def as_corrected(self) -> dict[int, Event]:
        """The corrected events by their ids. Where others follow from one and share its id, it is the first."""
        return {event.id: event for event in reversed(self.events)}

    @cached_property
    def final_confidences(self) -> dict[int, float]:
        """By the id of each foul, what was known of it once the evidence was in."""
        return {line.target: line.confidence for line in self.lines if isinstance(line, Reweighed)}

    def sentence(self, event: Event) -> str:
        """A correction is told with what it changed, and a doubt with its card as that now stands."""
        return sentence(event, self.players, self.as_written if isinstance(event, Correction) else self.as_corrected)


def read_match(log: Path) -> LoggedMatch:
    """`log` is the file or its folder."""
    path = log_in(log)
    lines = read_lines(path)
    events, state, conflicts = rejudged(lines)
    return LoggedMatch(path.parent, lines, events, state.players, conflicts, last_played(path, lines))
