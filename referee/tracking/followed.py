"""A physical card that has been seen face up, and the evidence for which card it is."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from referee.arrays import Array
from referee.rules.cards import DECK, Card

MEMORY = 40.0  # the most weight that old looks keep, so that a clearer view can still correct them


@dataclass(eq=False)
class Reading:
    weight: float = 0.0
    _logs: Array = field(default_factory=lambda: np.zeros(52))
    chances: Array = field(default_factory=lambda: np.full(52, 1 / 52))

    def add(self, chances: Array | None, weight: float) -> None:
        """Averages the looks. Multiplying would count one mistake, seen thirty times, as thirty proofs."""
        self.weight = min(self.weight, MEMORY) + weight + 1e-6
        if chances is not None:
            self._logs = self._logs + (np.log(chances + 1e-4) - self._logs) * (weight + 1e-6) / self.weight
            raised = np.exp(self._logs)
            self.chances = raised / raised.sum()


@dataclass(eq=False)
class Followed:
    owner: int | None  # whose tableau or stock it came from
    middle: complex
    seen: float  # when it was last seen at rest
    open_at: float = -9.0  # likewise with no hand over it, which is the frame to show people
    left: float = 0.0  # the earliest that it can have left its tableau pile, where others may have covered it
    landed: float = 0.0  # when it came to the pile it is on
    glimpse: tuple[float, complex] = (-9.0, 0j)  # when and where it was last made out while lifted
    guessed: bool = False  # never seen: only its rank is known
    spat: bool = False  # it came from a stock, so it need not fit
    named: Card | None = None  # by the players, who outrank any reading
    reading: Reading = field(default_factory=Reading)
    chances: Array = field(init=False)
    card: Card = field(init=False)

    def read(self, chances: Array, weight: float, others: Iterable["Followed"]) -> None:
        """Each card exists once, so a name that another card has is unlikely to be this one's."""
        self.reading.add(chances, weight)
        taken = sum((other.reading.chances for other in others if other is not self), np.zeros(52))
        left = self.reading.chances * (1.02 - np.minimum(taken, 1))
        self.chances = left / left.sum()
        self.card = self.named or DECK[int(left.argmax())]

    @property
    def confidence(self) -> float:
        return float(self.chances.max())

    @property
    def rank_confidence(self) -> float:
        return float(self.chances.reshape(4, 13).sum(0)[self.card.rank - 1])
