"""Turns a line into sound."""

import difflib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from referee.base.arrays import Array
from referee.base.errors import InputError
from referee.base.players import SEATS
from referee.judge.countdown import BEAT
from referee.speech import engine, sound
from referee.speech.lines import PAUSES, WHISTLE, Line
from referee.speech.phrases import COUNT, FIXED

PACES = {"slow": 0.85, "normal": 1.0, "fast": 1.2}
WORD_GAP, SENTENCE_GAP = 0.04, 0.15  # seconds of silence after a phrase


class Speech:
    """Shipped clips, with names from the system's engine. Given a `voice`, its clips replace them as they are made."""

    def __init__(self, players: tuple[str, str], voice: str | None = None, pace: str = "normal") -> None:
        self._voice, self._pace = voice_identifier(voice) if voice else None, PACES[pace]
        self.beat = BEAT / self._pace
        self._phrases: dict[str, Array] = {WHISTLE: sound.whistle()}
        names = [name for name in players if name not in SEATS]
        with ThreadPoolExecutor(2) as pool:
            made = dict(zip(names, pool.map(self._from_engine, names), strict=True))
            if voice:
                list(pool.map(self._record, COUNT))
        self._names = {name: clip for name, clip in made.items() if clip is not None}

    def record_the_rest(self, still_wanted: Callable[[], bool]) -> None:
        """Of a system voice's phrases. The first time, that takes minutes."""
        for phrase in FIXED if self._voice else ():
            if still_wanted():
                self._record(phrase)

    def says(self, players: tuple[str, str]) -> bool:
        """Whether it can say both names. If not, it calls the players by their seats."""
        return all(name in SEATS or name in self._names for name in players)

    def of(self, line: Line, players: tuple[str, str] = SEATS) -> Array:
        count = [sound.on_the_beat(list(map(self._phrase, line.count)), self.beat)] if line.count else []
        return np.concatenate([self._words(line, players), *count])

    def first_beat(self, line: Line, players: tuple[str, str] = SEATS) -> float | None:
        """How many seconds into its sound a line says "one"."""
        return len(self._words(line, players)) / sound.RATE + sound.LEAD if line.count else None

    def _words(self, line: Line, players: tuple[str, str]) -> Array:
        names, clips = players if self.says(players) else SEATS, [sound.silence(0)]
        for part in line.parts:
            if isinstance(part, int):
                clips.append(self._phrase(names[part]) if names[part] in SEATS else self._names[names[part]])
            elif part not in PAUSES:
                clips.append(self._phrase(part))
            ends_a_sentence = str(part).endswith((".", "!", "?"))
            clips.append(sound.silence((SENTENCE_GAP if ends_a_sentence else WORD_GAP) / self._pace))
        return np.concatenate(clips)

    def _phrase(self, phrase: str) -> Array:
        if phrase not in self._phrases:
            self._phrases[phrase] = sound.hurried(sound.shipped(phrase), self._pace)
        return self._phrases[phrase]

    def _record(self, phrase: str) -> None:
        if (clip := self._from_engine(phrase)) is not None:
            self._phrases[phrase] = clip

    def _from_engine(self, text: str) -> Array | None:
        clip = engine.spoken(text, self._voice)
        return None if clip is None else sound.hurried(clip, self._pace)


def voice_identifier(voice: str) -> str:
    known = {name.lower(): identifier for name, identifier in engine.voices(english_only=False).items()}
    if not known:
        raise InputError("No speech engine is installed: leave out --voice, or install one (espeak-ng on Linux).")
    if voice.lower() not in known:
        near = difflib.get_close_matches(voice.lower(), known, n=1)
        hint = f"did you mean {near[0]!r}?" if near else "`referee voices` lists them."
        raise InputError(f"There is no voice called {voice!r}: {hint}")
    return known[voice.lower()]
