"""The explanations that are still in the running, best first."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from referee.rules.position import Cards
from referee.tracking.hypothesis import Hypothesis
from referee.tracking.spots import Spot

WIDTH = 20  # explanations that are kept for their cost alone
MOST = 40  # in all; the rest are each the best to have its two cards on top in the centre
FURTHEST_BEHIND = 10.0  # in cost
CROWDING_FADES = 1.5  # seconds in which an explanation that was crowded out loses most of its weight
MOST_VARIANTS = 3  # explanations with one signature
VARIANTS_BEHIND = 6.5  # in cost, behind the best with the same signature


class Beam:
    def __init__(self, *hypotheses: Hypothesis) -> None:
        self.hypotheses = list(hypotheses)
        self.crowded_out = 0.0  # the odds, against the best, of what has lately been dropped only for want of room

    def __iter__(self) -> Iterator[Hypothesis]:
        return iter(self.hypotheses)

    @property
    def best(self) -> Hypothesis:
        return self.hypotheses[0]

    @property
    def shares(self) -> list[float]:
        """Each explanation's probability."""
        odds = [math.exp(self.best.cost - hypothesis.cost) for hypothesis in self]
        total = sum(odds)
        return [odd / total for odd in odds]

    def share(self, holds: Callable[[Hypothesis], bool]) -> float:
        return sum(share for hypothesis, share in zip(self, self.shares, strict=True) if holds(hypothesis))

    def cards_at(self, spot: Spot) -> set[Cards]:
        """What the explanations have face up at a spot."""
        if spot.player is None:
            return {hypothesis.position.centre[spot.number] for hypothesis in self.hypotheses}
        return {hypothesis.position.sides[spot.player].tableau[spot.number].up for hypothesis in self.hypotheses}

    def admits(self, hypothesis: Hypothesis) -> bool:
        return hypothesis.cost < self.hypotheses[0].cost + FURTHEST_BEHIND

    def add(self, hypotheses: Iterable[Hypothesis]) -> None:
        if new := list(filter(self.admits, hypotheses)):
            self.keep([*self, *new])

    def charge(self, charged: Callable[[Hypothesis], Hypothesis], seconds: float) -> None:
        self.crowded_out *= math.exp(-seconds / CROWDING_FADES)
        self.hypotheses = sorted(map(charged, self), key=lambda hypothesis: hypothesis.cost)
        self.hypotheses = list(filter(self.admits, self))

    def keep(self, hypotheses: Iterable[Hypothesis]) -> None:
        """Keeps the cheapest of these, and only one of those that differ in nothing but timing.

        Doubts about the tableaus multiply, and must not crowd out the one explanation that would excuse a foul.
        """
        ranked = sorted(hypotheses, key=lambda hypothesis: hypothesis.cost)
        variants: dict[tuple[object, ...], list[Hypothesis]] = defaultdict(list)
        tops_kept: set[tuple[Cards, Cards]] = set()
        self.hypotheses = []
        for hypothesis in ranked:
            if hypothesis.cost > ranked[0].cost + FURTHEST_BEHIND:
                break
            if len(self.hypotheses) == MOST:
                self.crowded_out = max(self.crowded_out, math.exp(ranked[0].cost - hypothesis.cost))
                break
            left, right = hypothesis.position.centre
            if len(self.hypotheses) >= WIDTH and (left[-1:], right[-1:]) in tops_kept:
                continue
            if _adds_to(alike := variants[hypothesis.signature], hypothesis):
                alike.append(hypothesis)
                tops_kept.add((left[-1:], right[-1:]))
                self.hypotheses.append(hypothesis)


def _adds_to(alike: list[Hypothesis], hypothesis: Hypothesis) -> bool:
    """Whether a card has been lifted or turned up is cheap to mend later, so it must not crowd out other moves."""
    if not alike:
        return True
    if len(alike) == MOST_VARIANTS or hypothesis.cost > alike[0].cost + VARIANTS_BEHIND:
        return False
    return all(other.details != hypothesis.details for other in alike)
