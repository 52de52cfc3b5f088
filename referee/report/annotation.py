"""Draws the cards and calls into a copy of the video."""

from pathlib import Path

from referee.arrays import Picture
from referee.judge.events import Event
from referee.pipeline import Mark
from referee.record.marking import captioned, marked
from referee.record.recording import Recording
from referee.report.footage import ringed
from referee.report.timeline import CALLS
from referee.voice.transcript import described

NAME = "annotated.mp4"
CALL_STAYS = 2.5  # seconds, before a mere play may take its place
_SHOWN = (*CALLS, "round_end", "match_end", "doubt")
_PLAIN = str.maketrans("♣♦♥♠", "CDHS")  # not every font has the suits


class Annotation:
    def __init__(self, path: Path, players: tuple[str, str]) -> None:
        self._recording, self._players = Recording(path, longest_side=1280), players
        self._call: Event | None = None  # that is being shown
        self._text = ""

    def add(self, t: float, picture: Picture, marks: list[Mark], events: list[Event]) -> None:
        if self._call and t - self._call.decided >= CALL_STAYS:
            self._call, self._text = None, ""
        for event in events:
            text = (described(event, self._players) or "").translate(_PLAIN)
            if event.type in _SHOWN:
                together = self._call is not None and event.decided == self._call.decided
                self._call, self._text = event, f"{self._text} {text}" if together else text
            elif event.type in ("spit", "play", "late", "take_back", "move") and self._call is None:
                self._text = text
        call, text = self._call, self._text
        alarm = call is not None and call.type == "foul"
        self._recording.add(t, picture, lambda picture: captioned(ringed(marked(picture, marks), call), text, alarm))

    def close(self) -> None:
        self._recording.close()
