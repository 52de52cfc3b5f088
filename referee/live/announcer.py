"""Speaks through one page, or else the computer's speakers, and never through two."""

import threading
import time
from collections import deque
from collections.abc import Callable
from itertools import count
from typing import NamedTuple, Protocol

from referee.base.arrays import Array
from referee.base.errors import InputError
from referee.base.players import SEATS
from referee.judge.state import State
from referee.live.snapshot import PHONE, Announcement
from referee.speech.lines import Line
from referee.speech.sound import RATE
from referee.speech.speech import Speech
from referee.storage.settings import Settings

LEASE = 2.5  # seconds for which a page that has stopped asking keeps the voice
SENT_AHEAD = 0.05  # seconds before the last line ends, so that the next follows without a gap


class Speaker(Protocol):
    @property
    def working(self) -> bool: ...

    def say(self, samples: Array, urgent: bool) -> None: ...


class _Wanted(NamedTuple):
    line: Line
    kind: str
    players: tuple[str, str]
    aloud: bool


class Announcer:
    def __init__(
        self, speaker: Speaker | None, notify: Callable[[str], None], clock: Callable[[], float] = time.perf_counter
    ) -> None:
        self.speaker, self.speech = speaker, Speech(SEATS)
        self.announcements: deque[Announcement] = deque(maxlen=20)
        self.ready = threading.Event()  # the chosen names and voice have been recorded
        self._notify, self._clock, self._numbers = notify, clock, count(1)
        self._wanted: tuple[frozenset[str], str | None, str] = (frozenset(SEATS), None, "normal")
        self._page: tuple[str, float] | None = None
        self._silent_at = clock()  # when all that it has been given will have been said
        self._waiting: deque[_Wanted] = deque()  # lines that may be untrue by their turn, and any behind them
        self.ready.set()

    @property
    def page(self) -> str | None:
        return self._page[0] if self._page and self._clock() - self._page[1] < LEASE else None

    @property
    def audible(self) -> bool:
        return bool((self.speaker and self.speaker.working) or self.page)

    @property
    def speaking(self) -> bool:
        return self._clock() < self._silent_at or bool(self._waiting)

    @property
    def has_more_to_say(self) -> bool:
        return bool(self._waiting)

    @property
    def has_names(self) -> bool:
        return self.ready.is_set()

    def says(self, players: tuple[str, str]) -> bool:
        return self.speech.says(players)

    def offer_voice(self, page: str, speaks: bool) -> None:
        """A page that can make sound speaks in place of the loudspeaker, unless another already does.

        A phone stands on the table, so it takes the voice from any page.
        """
        if speaks and (self.page in (None, page) or page == PHONE):
            self._page = (page, self._clock())
        elif self.page == page:
            self._page = None

    def follow(self, settings: Settings) -> None:
        """New names or a new voice take a while to record, and until then it speaks as before."""
        wanted = (frozenset(settings.players), settings.voice, settings.pace)
        if wanted != self._wanted:
            self._wanted = wanted
            self.ready.clear()
            threading.Thread(target=self._record, args=(settings, lambda: self._wanted == wanted), daemon=True).start()

    def say(self, line: Line, kind: str, players: tuple[str, str], aloud: bool = True) -> None:
        """A line that is not urgent waits for those before it."""
        wanted = _Wanted(line, kind, players, aloud)
        if aloud and line.urgent:
            self._waiting.clear()
        elif aloud and self.audible and self.speaking and (line.holds or self._waiting):
            self._waiting.append(wanted)
            return
        self._send(*wanted)

    def go_on(self, state: State) -> None:
        """Call it often. It says whatever has waited its turn, and is still true."""
        while self._waiting and self._clock() >= self._silent_at - SENT_AHEAD:
            wanted = self._waiting.popleft()
            if wanted.line.holds is None or wanted.line.holds(state):
                self._send(*wanted)

    def _send(self, line: Line, kind: str, players: tuple[str, str], aloud: bool) -> None:
        now, speech = self._clock(), self.speech
        sound, urgent = speech.of(line, players) if aloud else None, aloud and line.urgent
        first_beat = speech.first_beat(line, players) or 0
        beats = {word: first_beat + n * speech.beat for n, word in enumerate(line.count) if aloud}
        call = Announcement(next(self._numbers), kind, line.text(players), sound, urgent, beats, now, self.page)
        self.announcements.append(call)
        if sound is not None:
            self._silent_at = (now if urgent else max(now, self._silent_at)) + len(sound) / RATE
            if self.speaker and call.voiced_by is None:
                self.speaker.say(sound, urgent)

    def _record(self, settings: Settings, still_wanted: Callable[[], bool]) -> None:
        players = settings.players
        try:
            speech = Speech(players, settings.voice, settings.pace)
        except InputError:  # the voice has been removed since it was chosen
            speech = Speech(players, None, settings.pace)
        if still_wanted():
            self.speech = speech
            if not speech.says(players):
                self._notify(f"No speech engine is installed, so I call {players[0]} Blue and {players[1]} Red.")
            self.ready.set()
            speech.record_the_rest(still_wanted)
