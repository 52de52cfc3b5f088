"""Vision's mistakes about cards and indices, drawn at measured rates and in runs, as the real ones come.

noise.json, which tools/measure_noise.py writes, holds these for "cards" and for "indices":

conditions  For each, the shares of time `missed` and `misread`, and the mean seconds that a look `lasts`. Its example
            `looks` are a score, the chances of the true card and of a rival, and whether they share a suit and a rank.
never_read  The share of the cards topping a heap that go unread for as long as they lie there.
lags        Example seconds for which a report outlives the view of what it is about.
ghosts      How many reports of nothing a frame has, how long one lasts, and examples of its score and best chance.
"""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from referee.base.arrays import Array
from referee.rules.cards import DECK, Card
from referee.table.sighting import SeenCard, SeenIndex
from simulation.chance import pick
from simulation.motion import turned
from simulation.outlines import CORNERS
from simulation.sight import Shown

NOISE = Path(__file__).with_name("noise.json")
HARD_PRINT = 0.35  # the chance that a card's luck comes from how it is printed, and so follows it everywhere
SAME_LUCK = 0.6  # the chance that a fresh look at a card goes as well or as badly as is usual where it lies
NEW_PLACE = 0.7  # card widths that a card must move to have new luck
JITTER = 0.02  # card widths, of where a card or an index is reported
GHOST_SPREAD = {"cards": (1.8, 1.5), "indices": (1.2, 0.6)}  # card widths across and along the table
RANKS_CONFUSED = (1, -1, 1, -1, 2, -2, 3, -3, 5)  # how far a misread rank is from the true one
LEAST_CHANCE = 1e-6  # of any card


class Reading(NamedTuple):
    score: float
    chances: Array | None  # None for a back


@dataclass(frozen=True, eq=False)
class Report:
    """What vision says of one card or index."""

    reading: Reading
    middle: complex  # where it truly appears
    corners: Array | None
    slip: complex  # by how much it is misplaced

    @cached_property
    def as_card(self) -> SeenCard:
        assert self.corners is not None
        return SeenCard((self.corners + self.slip).astype(np.complex64).view(np.float32).reshape(4, 2), *self.reading)

    @cached_property
    def as_index(self) -> SeenIndex:
        assert self.reading.chances is not None
        return SeenIndex(self.middle + self.slip, self.reading.score, self.reading.chances)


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
    """Stands in for the networks that read cards, or for those that read indices."""

    def __init__(self, rng: Generator, kind: str, mistakes: float) -> None:
        """`kind` is "cards" or "indices", and `mistakes` multiplies the measured rates."""
        self._rng, self._kind, self._mistakes, self._noise = rng, kind, mistakes, measured()[kind]
        self._print_luck = dict(zip(DECK, rng.random(len(DECK)).tolist(), strict=True))
        # A card is always confused with the same few others: so many suits on, or so many ranks on.
        self._confusions = {card: (int(rng.integers(1, 4)), pick(rng, RANKS_CONFUSED)) for card in DECK}
        self._luck: dict[tuple[Card, int], _Luck] = {}
        self._reports: dict[tuple[Card, int], Report] = {}
        self._outliving: dict[tuple[Card, int], tuple[Report, float]] = {}  # each with when it will be dropped
        self._ghosts: list[Report] = []
        self._ghosts_until = 0.0

    def report(self, t: float, in_view: list[Shown]) -> list[Report]:
        """A report stays the same object until its card moves or a fresh look changes it."""
        before, self._reports = self._reports, {}
        for shown in in_view:
            key = (shown.card, shown.corner)
            last = before.pop(key, None)
            self._outliving.pop(key, None)
            if reading := self._read(t, shown):
                if last is None or last.reading is not reading or abs(last.middle - shown.middle) > JITTER:
                    last = Report(reading, shown.middle, shown.corners, self._slip())
                self._reports[key] = last
        for key, report in before.items():
            if self._rng.random() < self._mistakes:
                self._outliving[key] = (report, t + pick(self._rng, self._noise["lags"]))
        self._outliving = {key: (report, until) for key, (report, until) in self._outliving.items() if t < until}
        return [*self._reports.values(), *(report for report, _ in self._outliving.values()), *self._haunt(t)]

    def _read(self, t: float, shown: Shown) -> Reading | None:
        rng, key = self._rng, (shown.card, shown.corner)
        luck = self._luck.get(key)
        if luck is None or abs(shown.middle - luck.spot) > NEW_PLACE:
            usual = self._print_luck[shown.card] if rng.random() < HARD_PRINT else rng.random()
            unreadable = rng.random() < self._noise["never_read"] * self._mistakes
            luck = self._luck[key] = _Luck(shown.middle, usual, unreadable)
        if shown.condition != luck.condition or t >= luck.until:
            self._look_again(t, shown, luck)
        return luck.reading

    def _look_again(self, t: float, shown: Shown, luck: _Luck) -> None:
        rng, rates = self._rng, self._noise["conditions"][shown.condition]
        if luck.unreadable and shown.condition.startswith("heaped"):
            outcome = "missed"
        else:
            outcome = self._outcome(rates, luck.usual if rng.random() < SAME_LUCK else rng.random())
        if (outcome, shown.condition) != (luck.outcome, luck.condition):
            looks = rates["looks"].get(outcome, [])
            if outcome == "read":  # these are listed from the surest down
                looks = looks[: 1 + int(len(looks) * self._mistakes)]
            luck.reading = self._reading(shown, pick(rng, looks)) if looks else None
        luck.outcome, luck.condition, luck.until = outcome, shown.condition, t + rng.exponential(rates["lasts"])

    def _outcome(self, rates: dict[str, Any], luck: float) -> str:
        misread, missed = rates["misread"] * self._mistakes, rates["missed"] * self._mistakes
        if rates["missed"] > 0.5:  # here it is the report that is the exception, so a flawless reader makes none
            missed = 1 - (1 - rates["missed"]) * min(self._mistakes, 1.0)
        return "misread" if luck < misread else "missed" if luck < misread + missed else "read"

    def _reading(self, shown: Shown, look: list[float]) -> Reading:
        score, right, wrong, same_suit, same_rank = look
        if shown.condition.startswith("back"):
            return Reading(score, None)
        suit, rank = divmod(shown.card.number, 13)
        suits_on, ranks_on = self._confusions[shown.card]
        rival = (suit if same_suit else (suit + suits_on) % 4) * 13 + (rank if same_rank else (rank + ranks_on) % 13)
        return Reading(score, _chances({shown.card.number: right, rival: wrong}))

    def _haunt(self, t: float) -> list[Report]:
        """Now and then something that is not there, somewhere about the centre."""
        rng, ghosts = self._rng, self._noise["ghosts"]
        if t >= self._ghosts_until:
            self._ghosts_until = t + rng.exponential(ghosts["lasts"])
            self._ghosts = [self._ghost() for _ in range(rng.poisson(ghosts["share"] * self._mistakes))]
        return self._ghosts

    def _ghost(self) -> Report:
        rng = self._rng
        score, best = pick(rng, self._noise["ghosts"]["looks"])
        middle = complex(*rng.normal(0, GHOST_SPREAD[self._kind]))
        reading = Reading(score, _chances({int(rng.integers(len(DECK))): best}))
        return Report(reading, middle, middle + CORNERS * turned(rng.normal(0, 0.6)), 0j)

    def _slip(self) -> complex:
        return complex(self._rng.normal(0, JITTER), self._rng.normal(0, JITTER))


def _chances(named: dict[int, float]) -> Array:
    """The other cards share what is left."""
    chances = np.full(len(DECK), (1 - sum(named.values())) / (len(DECK) - len(named)))
    chances[list(named)] = list(named.values())
    return np.asarray(np.maximum(chances, LEAST_CHANCE))
