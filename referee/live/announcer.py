"""Speaks the calls through one page, or else the computer's speakers, and never through two."""

import threading
import time
from collections import deque
from collections.abc import Callable
from itertools import count

from referee.errors import InputError
from referee.judge.events import Event, MatchEnd, Slap
from referee.live.settings import Settings
from referee.live.snapshot import Announcement
from referee.players import SEATS
from referee.voice.lines import Line, is_aloud, line_for
from referee.voice.loudspeaker import Loudspeaker
from referee.voice.speech import Speech

LEASE = 2.5  # seconds for which a page that has stopped asking keeps the voice
STALE = 2.0  # seconds after which a call gives way to any newer one


class Announcer:
    def __init__(self, speaker: Loudspeaker | None, notify: Callable[[str], None]) -> None:
        self.speaker, self.speech, self.mode = speaker, Speech(SEATS), "normal"
        self.announcements: deque[Announcement] = deque(maxlen=20)
        self.ready = threading.Event()  # the chosen names and voice have been recorded
        self._notify, self._numbers = notify, count(1)
        self._wanted: tuple[tuple[str, str], str | None, str] = (SEATS, None, "normal")
        self._page: tuple[str, float] | None = None
        self.ready.set()

    @property
    def page(self) -> str | None:
        return self._page[0] if self._page and time.perf_counter() - self._page[1] < LEASE else None

    @property
    def audible(self) -> bool:
        return bool((self.speaker and self.speaker.working) or self.page)

    def offer_voice(self, page: str) -> None:
        """A page that can make sound speaks in place of the loudspeaker, unless another already does."""
        if self.page in (None, page):
            self._page = (page, time.perf_counter())

    def withdraw_voice(self, page: str) -> None:
        if self.page == page:
            self._page = None

    def follow(self, settings: Settings) -> None:
        """New names or a new voice take a while to record, and until then it speaks as before."""
        self.mode, wanted = settings.mode, (settings.players, settings.voice, settings.pace)
        if wanted != self._wanted:
            self._wanted = wanted
            self.ready.clear()
            threading.Thread(target=self._record, args=wanted, daemon=True).start()

    def announce(self, event: Event, players: tuple[str, str]) -> None:
        if line := line_for(event, self.mode):
            # A finished match keeps its names when the next players type theirs, and the voice has only those.
            misnames = players != self._wanted[0] and isinstance(event, Slap | MatchEnd)
            self.say(line, event.type, players, is_aloud(event, self.mode) and not misnames)

    def say(self, line: Line, kind: str, players: tuple[str, str], aloud: bool = True) -> None:
        now, speech = time.perf_counter(), self.speech
        sound = speech.of(line) if aloud else None
        urgent = aloud and (line.urgent or not self.announcements or now - self.announcements[-1].made > STALE)
        beats = {word: (speech.first_beat(line) or 0) + n * speech.beat for n, word in enumerate(line.count) if aloud}
        call = Announcement(next(self._numbers), kind, line.text(players), sound, urgent, beats, now, self.page)
        self.announcements.append(call)
        if self.speaker and sound is not None and call.voiced_by is None:
            self.speaker.say(sound, urgent)

    def _record(self, players: tuple[str, str], voice: str | None, pace: str) -> None:
        try:
            speech = Speech(players, voice, pace)
        except InputError:  # the voice has been removed since it was chosen
            speech = Speech(players, None, pace)
        if self._wanted == (players, voice, pace):
            self.speech = speech
            if not speech.says_names:
                self._notify(f"No speech engine is installed, so I call {players[0]} Blue and {players[1]} Red.")
            self.ready.set()
