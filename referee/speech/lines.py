"""A line to be spoken, put together from phrases and names."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from referee.judge.state import State

PAUSES = (",", ".")  # parts that are written, and not spoken


WHISTLE = "(whistle)"  # a part that is blown, and not written
Words = tuple[str | int, ...]  # phrases, pauses, and player numbers for their names


@dataclass(frozen=True)
class Line:
    parts: Words
    urgent: bool = False  # cuts off whatever is being said
    count: tuple[str, ...] = ()  # words to end with, on the beat
    holds: Callable[[State], bool] | None = field(default=None, compare=False)  # it is dropped once this is false

    @classmethod
    def reading(cls, text: str) -> "Line":
        """Plain sentences, cut into phrases around their numbers. What is in brackets is left out."""
        pieces = re.split(r"(?<=[.?!])\s|(\d+)", re.sub(r"\s*\(.*?\)", "", text))
        return cls(tuple(piece.strip() for piece in pieces if piece and piece.strip()))

    def then(self, *words: str | int) -> "Line":
        return replace(self, parts=(*self.parts, *words))

    def text(self, players: tuple[str, str]) -> str:
        return "".join(_written(part, players) for part in (*self.parts, ", ".join(self.count))).strip()


def _written(part: str | int, players: tuple[str, str]) -> str:
    if isinstance(part, int):
        return f" {players[part]}"
    return "" if part == WHISTLE else part if part in PAUSES else f" {part}"


def to(player: int, *words: str | int) -> Words:
    """Words that are addressed to one player."""
    return (player, ",", *words)
