"""The lines of the log. docs/formats.md lists every type and field."""

from collections.abc import Iterable
from typing import Any

from referee.rules.cards import Card

FORMAT = 1
LANDINGS = ("spit", "play", "late", "foul")
Event = dict[str, Any]


def card_of(name: str) -> Card:
    """Any suit will do for a card that is known only by its rank."""
    return Card.parse(name.replace("?", "S"))


def evidence(confidence: float, frames: Iterable[float], why: str) -> Event:
    """The fields that every call carries."""
    return {"confidence": round(confidence, 3), "frames": sorted({round(t, 3) for t in frames}), "why": why}
