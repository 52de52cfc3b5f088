"""Vision's mistakes about cards and indices, drawn at measured rates and in runs, as the real ones come."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from referee.arrays import Array
from referee.rules.cards import DECK, Card
from referee.simulation.chance import pick
from referee.simulation.sight import Shown

NOISE = Path(__file__).with_name("noise.json")  # written by tools/measure_noise.py
HARD_CARD_SHARE = 0.35  # of a card's luck where it lies that comes from its print, and so follows it everywhere
SAME_LUCK = 0.6  # the chance that a fresh look at a card goes as well or as badly as is usual where it lies
NEW_PLACE = 0.7  # card widths that a card must move to have new luck
LEAST_CHANCE = 1e-4  # for all the cards that are not in the running, together


class Reading(NamedTuple):
    score: float
    chances: Array | None  # None for a back


@dataclass
class _Luck:
    """How one card, or one of its indices, is faring where it lies. Low luck is bad."""

    spot: complex
    usual: float
    unreadable: bool  # for as long as it tops a heap here
    condition: str = ""
    outcome: str = ""
    reading: Reading | None = None
    until: float = 0.0


@cache
def measured() -> dict[str, Any]:
    return dict(json.loads(NOISE.read_text()))


class Reader:
    """Stands in for the networks that read cards, or those that read indices."""

    def __init__(self, rng: Generator, kind: str, mistakes: float) -> None:
        """`kind` is "cards" or "indices", and `mistakes` multiplies the measured rates."""
        self._rng, self._mistakes, self._conditions = rng, mistakes, measured()[kind]
        self._never_read = measured()["never_read"] * mistakes if kind == "cards" else 0.0
        self._print_luck = dict(zip(DECK, rng.random(len(DECK)).tolist(), strict=True))
        # A card is always confused with the same few others: so many suits on, or so many ranks on.
        self._confusions = {
            card: (int(rng.integers(1, 4)), pick(rng, (1, 1, 12, 12, 2, 11, 3, 10, 5))) for card in DECK
        }
        self._luck: dict[tuple[Card, int], _Luck] = {}

    def read(self, t: float, shown: Shown) -> Reading | None:
        """None for a miss. The answer stays the same object until a fresh look changes it."""
        card, corner, condition, spot, _ = shown
        luck = self._luck.get((card, corner))
        if luck is None or abs(spot - luck.spot) > NEW_PLACE:
            usual = self._print_luck[card] if self._rng.random() < HARD_CARD_SHARE else self._rng.random()
            luck = self._luck[card, corner] = _Luck(spot, usual, self._rng.random() < self._never_read)
        if condition != luck.condition or t >= luck.until:
            self._look_again(t, card, luck, condition)
        return luck.reading

    def _look_again(self, t: float, card: Card, luck: _Luck, condition: str) -> None:
        rng, rates = self._rng, self._conditions[condition]
        dice = luck.usual if rng.random() < SAME_LUCK else rng.random()
        misread = rates["misread"] * self._mistakes
        missed = rates["missed"] * self._mistakes
        if rates["missed"] > 0.5:  # here it is the sighting that is the exception, so a flawless reader has none
            missed = 1 - (1 - rates["missed"]) * min(self._mistakes, 1.0)
        if luck.unreadable and condition.startswith("heaped"):
            outcome = "missed"
        else:
            outcome = "misread" if dice < misread else "missed" if dice < misread + missed else "read"
        if (outcome, condition) != (luck.outcome, luck.condition):
            looks = rates["looks"].get(outcome, [])
            if outcome == "read":  # these are listed from the surest down
                looks = looks[: 1 + int(len(looks) * self._mistakes)]
            luck.reading = self._reading(card, pick(rng, looks), condition) if looks else None
        luck.outcome, luck.condition, luck.until = outcome, condition, t + rng.exponential(rates["lasts"])

    def _reading(self, card: Card, look: list[float], condition: str) -> Reading:
        score, right, wrong, same_suit, same_rank = look
        if condition.startswith("back"):
            return Reading(score, None)
        suit, rank = divmod(card.number, 13)
        suits_on, ranks_on = self._confusions[card]
        rival = (suit if same_suit else (suit + suits_on) % 4) * 13 + (rank if same_rank else (rank + ranks_on) % 13)
        chances = np.full(len(DECK), max(1 - right - wrong, LEAST_CHANCE) / (len(DECK) - 2))
        chances[card.number], chances[rival] = (
            max(right, LEAST_CHANCE / len(DECK)),
            max(wrong, LEAST_CHANCE / len(DECK)),
        )
        return Reading(score, chances)
