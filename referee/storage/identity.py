"""Which game a log tells of, so that a second review of it is known from a review of another."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from referee.judge.events import Deal, Event, Live, Start


@dataclass(frozen=True)
class Identity:
    fingerprint: str | None  # of the video
    video: tuple[str | None, datetime | None]  # its name and date, which is all that earlier releases logged
    since: float  # the part of it that was reviewed
    until: float

    @classmethod
    def of(cls, lines: Sequence[Event]) -> Self | None:
        """None for a match that was played before a camera, of which there can be no second log."""
        start = lines[0]
        if not isinstance(start, Start) or start.video is None or any(isinstance(line, Live) for line in lines):
            return None
        since = next((line.t for line in lines if isinstance(line, Deal)), 0.0)
        return cls(start.fingerprint, (start.video, start.filmed), since, lines[-1].decided)

    def is_same_game(self, other: "Identity | None") -> bool:
        if other is None or self.since > other.until or other.since > self.until:
            return False
        if self.fingerprint and other.fingerprint:
            return self.fingerprint == other.fingerprint
        return self.video == other.video
