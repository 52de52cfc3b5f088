"""Turns a line into sound."""

import difflib
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from referee.arrays import Array
from referee.errors import InputError
from referee.judge.countdown import BEAT
from referee.players import SEATS
from referee.voice import engine, sound
from referee.voice.lines import FIXED, Line

PACES = {"slow": 0.85, "normal": 1.0, "fast": 1.2}


class Speech:
    """Shipped clips, with names from the system's engine; or, given a `voice`, all from the engine."""

    def __init__(self, players: tuple[str, str], voice: str | None = None, pace: str = "normal") -> None:
        identifier = voice_identifier(voice) if voice else None
        self._clips = {phrase: sound.load(sound.shipped_path(phrase)) for phrase in FIXED}
        wanted = [name for name in players if name not in SEATS] + (list(FIXED) if voice else [])
        with ThreadPoolExecutor(2) as pool:
            made = dict(zip(wanted, pool.map(lambda text: engine.spoken(text, identifier), wanted), strict=True))
        self._clips |= {text: clip for text, clip in made.items() if clip is not None}
        self._clips = {text: sound.hurried(clip, PACES[pace]) for text, clip in self._clips.items()}
        self.beat = BEAT / PACES[pace]
        self.says_names = all(name in self._clips for name in players)
        self._names = players if self.says_names else SEATS

    def of(self, line: Line) -> Array:
        count = [sound.on_the_beat([self._clips[word] for word in line.count], self.beat)] if line.count else []
        return np.concatenate([self._words(line), *count])

    def first_beat(self, line: Line) -> float | None:
        """How many seconds into its sound a line says "one"."""
        return len(self._words(line)) / sound.RATE + sound.LEAD if line.count else None

    def _words(self, line: Line) -> Array:
        return sound.sentence([self._clips[self._names[p] if isinstance(p, int) else p] for p in line.parts])


def voice_identifier(voice: str) -> str:
    known = {name.lower(): identifier for name, identifier in engine.voices(english_only=False).items()}
    if not known:
        raise InputError("No speech engine is installed: leave out --voice, or install one (espeak-ng on Linux).")
    if voice.lower() not in known:
        near = difflib.get_close_matches(voice.lower(), known, n=1)
        hint = f"did you mean {near[0]!r}?" if near else "`referee voices` lists them."
        raise InputError(f"There is no voice called {voice!r}: {hint}")
    return known[voice.lower()]
