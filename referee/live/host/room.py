"""What the host sees and hears, and the steps that its scripts are made of.

A script is a generator that is advanced once a frame, so that a conversation reads from top to bottom.
"""

import math
import statistics
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Protocol, TypeAlias, TypeVar

from referee.judge.state import State
from referee.speech.lines import Line
from referee.table.sighting import Sighting
from referee.table.update import Update

T = TypeVar("T")
Script: TypeAlias = Generator[None, None, T]


class Voice(Protocol):
    @property
    def speaking(self) -> bool: ...

    @property
    def audible(self) -> bool: ...

    @property
    def has_names(self) -> bool:
        """False while new names are being recorded."""

    def says(self, players: tuple[str, str]) -> bool:
        """Whether it can say these names. If not, it calls the players by their seats."""

    def say(self, line: Line, kind: str, players: tuple[str, str], aloud: bool = True) -> None: ...


@dataclass(frozen=True)
class Scene:
    """One moment before a live camera."""

    now: float = 0.0  # seconds, on a clock that runs through all matches
    state: State = field(default_factory=State)
    sighting: Sighting | None = None  # while a round is being followed
    face_up: int = 0  # how many uncovered cards are in view, while no table has been found
    face_down: int = 0
    busy: bool = False  # the players are at the screen, with the set-up or a replay
    update: Update | None = None  # the tracker's latest


class Room:
    def __init__(self, voice: Voice) -> None:
        self.voice, self.scene = voice, Scene()

    @property
    def state(self) -> State:
        return self.scene.state

    @property
    def now(self) -> float:
        return self.scene.now

    def until(self, condition: Callable[[], object], seconds: float = math.inf) -> Script[bool]:
        """Returns whether it came true in time."""
        deadline = self.now + seconds
        while not condition():
            if self.now > deadline:
                return False
            yield
        return True

    def wait(self, seconds: float) -> Script[None]:
        yield from self.until(lambda: False, seconds)

    def usual(self, count: Callable[[], int], seconds: float) -> Script[int]:
        """The median of a count over so long, since hands and misreads make it flicker."""
        counts, deadline = [count()], self.now + seconds
        while self.now < deadline:
            yield
            counts.append(count())
        return statistics.median_low(counts)

    def begin_saying(self, kind: str, *words: str | int) -> Script[None]:
        """Waits for its turn."""
        yield from self.until(lambda: not self.voice.speaking)
        self.voice.say(Line(words), kind, self.state.players)

    def say(self, kind: str, *words: str | int) -> Script[None]:
        """Ends when they have been said."""
        yield from self.begin_saying(kind, *words)
        yield from self.until(lambda: not self.voice.speaking)
