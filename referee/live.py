"""A match in progress: it runs the pipeline, speaks, and holds what the page shows."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from referee.arrays import Array, Picture
from referee.judge.events import Event
from referee.judge.state import State
from referee.pipeline import Pipeline
from referee.record.marking import marked
from referee.rules.cards import DECK
from referee.sources.frame import Frame
from referee.table import shapes
from referee.voice.lines import Line, line_for
from referee.voice.loudspeaker import Loudspeaker
from referee.voice.speech import Speech

LEASE = 2.5  # seconds for which a page that has stopped asking keeps the voice
WIDEST = 1280  # pixels in the page's picture


@dataclass(frozen=True)
class Call:
    event: Event
    line: Line
    sound: Array
    made: float  # on the performance counter
    voiced_by: str | None  # the page that is to say it


class Live:
    """`run` belongs to one thread. The rest may be called from any, and never holds that one up."""

    def __init__(self, pipeline: Pipeline, speech: Speech, speaker: Loudspeaker | None) -> None:
        self.players, self.speech, self.speaker = pipeline.players, speech, speaker
        self.calls: deque[Call] = deque(maxlen=50)
        self.finished = False
        self.watched = threading.Event()  # set once a page has connected
        self._pipeline = pipeline
        self._latest: tuple[Picture, list[tuple[Array, str | None, bool]]] | None = None
        self._count_asked = False
        self._page: tuple[str, float] | None = None

    @property
    def state(self) -> State:
        return self._pipeline.referee.log.state

    def run(self, frames: Iterable[Frame], listen: Callable[[list[Event]], None], in_the_room: bool) -> None:
        """Players in a film are not `in_the_room`, and cannot hear the count."""
        try:
            for frame in frames:
                self._pipeline.referee.heard = in_the_room and bool(self.speaker or self._voice)
                if self._count_asked:
                    self._count_asked = False
                    self._pipeline.referee.count()
                self._announce(self._pipeline.step(frame), listen)
                self._latest = (frame.picture, self._cards_read())
        finally:
            self._announce(self._pipeline.finish(), listen)
            self.finished = True

    def ask_for_count(self) -> None:
        self._count_asked = True

    def offer_voice(self, page: str) -> None:
        """A page that can make sound speaks in place of the loudspeaker, unless another already does."""
        if self._voice in (None, page):
            self._page = (page, time.perf_counter())

    def picture(self) -> Picture | None:
        if self._latest is None:
            return None
        picture, cards = self._latest
        scale = min(1, WIDEST / picture.shape[1])
        shown = cv2.resize(picture, None, fx=scale, fy=scale)
        return marked(shown, [(corners * scale, name, top) for corners, name, top in cards])

    @property
    def _voice(self) -> str | None:
        return self._page[0] if self._page and time.perf_counter() - self._page[1] < LEASE else None

    def _announce(self, events: list[Event], listen: Callable[[list[Event]], None]) -> None:
        for event in events:
            if line := line_for(event):
                call = Call(event, line, self.speech.of(line), time.perf_counter(), self._voice)
                self.calls.append(call)
                if self.speaker and call.voiced_by is None:
                    self.speaker.say(call.sound, line.urgent)
        listen(events)

    def _cards_read(self) -> list[tuple[Array, str | None, bool]]:
        watcher, sighting = self._pipeline.watcher, self._pipeline.sighting
        if watcher is None or sighting is None:
            return []
        to_picture = np.linalg.inv(watcher.layout.to_table)
        return [
            (shapes.moved(card.corners, to_picture), str(DECK[card.chances.argmax()]), True)
            for card in sighting.cards
            if card.chances is not None and card.score * card.chances.max() > 0.6
        ]
