"""Smooth movement, and scripts that play out one tick at a time.

A spot on the table is a complex number, x + yj, so that multiplying by `turned(angle)` turns it clockwise.
"""

import cmath
import math
from collections.abc import Iterator
from itertools import zip_longest
from typing import Generic, TypeVar

from simulation.moment import TICK

Script = Iterator[None]  # yields once a tick
Value = TypeVar("Value", float, complex)


def ticks_in(seconds: float) -> int:
    return round(seconds / TICK)


def wait(seconds: float) -> Script:
    for _ in range(ticks_in(seconds)):
        yield


def after(seconds: float, script: Script) -> Script:
    yield from wait(seconds)
    yield from script


def together(*scripts: Script) -> Script:
    """Lasts as long as the longest."""
    for _ in zip_longest(*scripts):
        yield


def turned(angle: float) -> complex:
    return cmath.rect(1, angle)


def nearest_turn(wanted: float, now: float) -> float:
    """`wanted`, give or take half turns, which leave a card looking the same."""
    return now + math.remainder(wanted - now, math.pi)


def minimum_jerk(time_gone: float) -> float:
    """The share of its way that a human reach has covered after this share of its time."""
    return time_gone**3 * (10 - 15 * time_gone + 6 * time_gone**2)


class Glide(Generic[Value]):
    """A value that moves as a hand does. A new move is added to any under way, so that a change of mind is smooth."""

    def __init__(self, value: Value) -> None:
        self.value: Value = value
        self.goal: Value = value
        self._moves: list[tuple[Value, int, int]] = []  # the whole step, the ticks gone, and the ticks in all

    @property
    def ticks_left(self) -> int:
        return max(ticks - gone for _, gone, ticks in self._moves) if self._moves else 0

    def aim(self, goal: Value, ticks: int) -> None:
        self._moves.append((goal - self.goal, 0, ticks))
        self.goal = goal

    def stop(self) -> None:
        self.goal, self._moves = self.value, []

    def tick(self) -> None:
        if not self._moves:
            return
        self._moves = [(step, gone + 1, ticks) for step, gone, ticks in self._moves if gone + 1 < ticks]
        self.value = self.goal
        for step, gone, ticks in self._moves:
            self.value -= step * (1 - minimum_jerk(gone / ticks))
