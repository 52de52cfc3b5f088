"""One explanation of all that has been seen: where every known card is, and the moves that took it there."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from referee.rules.cards import Card
from referee.rules.landings import UNKNOWN, Laid
from referee.rules.position import Cards, Pile, Position, Side
from referee.tracking.moves import Move, gist
from referee.tracking.spots import MOST_PLACES, Spot
from referee.tracking.tracks import Track

DISTINGUISHING_DEPTH = 3  # cards of a centre pile; explanations that differ only below these have the same future


class Lifted(NamedTuple):
    """A card in a player's hand, and where it came from."""

    card: Card
    owner: int
    place: int | None = None  # None when it came from the stock, or from nowhere that was seen
    on: Card | None = None  # what it lay on there
    since: float = 0.0  # when it was last known to be there
    by_opponent: bool = False
    returning: bool = False  # it has been taken back from the centre
    lost: bool = False  # it has been missing for so long that nobody waits for it


class PileEntry(NamedTuple):
    """How a card came to be on a centre pile."""

    laid: Laid
    source: Lifted | None  # None when it was spat, or found there
    inferred: bool = False


class Owed(NamedTuple):
    """One player has spat, and the other's card is awaited."""

    player: int
    pile: int  # where it is expected
    since: float


class Step(NamedTuple):
    """A move that has not been reported yet."""

    move: Move
    gist: tuple[object, ...]
    cost: float


class Hypothesis(NamedTuple):
    position: Position  # with UNKNOWN for the cards of a stock, and nothing for those face down on a tableau
    landings: tuple[tuple[PileEntry, ...], tuple[PileEntry, ...]]  # one for each card in the centre
    air: tuple[Lifted, ...] = ()
    strays: tuple[Lifted, ...] = ()  # cards that a foul has left on the wrong tableau pile
    taken_back: tuple[Laid | None, Laid | None] = (None, None)  # the last from each pile, and when
    owed: Owed | None = None
    steps: tuple[Step, ...] = ()
    unexplained: Mapping[Track | Spot, float] = {}  # what it has lately paid for each track, or bare spot
    cost: float = 0.0

    @property
    def signature(self) -> tuple[object, ...]:
        """The same for two explanations that would report the same moves."""
        left, right = self.position.centre
        steps = frozenset([step.gist for step in self.steps])
        return left[-DISTINGUISHING_DEPTH:], right[-DISTINGUISHING_DEPTH:], self.owed is None, steps

    @property
    def details(self) -> tuple[object, ...]:
        """What two explanations with one signature may still differ in, apart from timing."""
        near, far = self.position.sides
        return [pile.up for pile in near.tableau + far.tableau], {(lifted.card, lifted.lost) for lifted in self.air}

    def cards_at(self, spot: Spot) -> Cards:
        """Those that are face up, from the bottom."""
        if spot.player is None:
            return self.position.centre[spot.number]
        return self.position.sides[spot.player].tableau[spot.number].up

    def knows(self, card: Card) -> bool:
        in_centre = any(card in pile for pile in self.position.centre)
        on_tableau = any(card in pile.up for side in self.position.sides for pile in side.tableau)
        return in_centre or on_tableau or any(lifted.card == card for lifted in self.air)

    def paying(self, cost: float) -> "Hypothesis":
        return Hypothesis(*self[:-1], self.cost + cost) if cost else self  # much quicker than _replace

    def leaving_unexplained(self, charges: Mapping[Track | Spot, float], since: float) -> "Hypothesis":
        """With this frame's charges. Those for tracks that have not been read `since` can no longer be refunded."""
        unexplained = {key: paid for key, paid in self.unexplained.items() if key in charges or _lasts(key, since)}
        for subject, charge in charges.items():
            unexplained[subject] = unexplained.get(subject, 0.0) + charge
        return self._replace(unexplained=unexplained, cost=self.cost + sum(charges.values()))

    def explaining(self, subject: Track | Spot) -> "Hypothesis":
        """A move that explains something dates from when that was first seen, so what was paid for it is refunded."""
        if subject not in self.unexplained:
            return self
        rest = {key: paid for key, paid in self.unexplained.items() if key is not subject}
        return self._replace(unexplained=rest, cost=self.cost - self.unexplained[subject])

    def making(self, move: Move, cost: float) -> "Hypothesis":
        return self._replace(steps=(*self.steps, Step(move, gist(move), cost)), cost=self.cost + cost)

    def with_place(self, place: Spot, cards: Cards) -> "Hypothesis":
        assert place.player is not None
        side = self.position.sides[place.player]
        tableau = (*side.tableau[: place.number], Pile(up=cards), *side.tableau[place.number + 1 :])
        return self._with_side(place.player, Side(tableau, side.stock, side.dealt))

    def with_stock(self, player: int, change: int) -> "Hypothesis":
        side = self.position.sides[player]
        return self._with_side(player, replace(side, stock=(UNKNOWN,) * (len(side.stock) + change)))

    def with_pile(self, pile: int, landings: tuple[PileEntry, ...]) -> "Hypothesis":
        cards, (left, right) = tuple(landing.laid.card for landing in landings), self.position.centre
        position = Position(self.position.sides, (left, cards) if pile else (cards, right))
        both = (self.landings[0], landings) if pile else (landings, self.landings[1])
        return self._replace(position=position, landings=both)

    def lifting(self, place: Spot, count: int, each: float) -> "Hypothesis":
        """With so many of a place's cards in the air, at a cost for each."""
        if not count:
            return self
        assert place.player is not None
        cards = self.cards_at(place)
        lay_on = zip(cards[-count:], (None, *cards)[-count - 1 :], strict=False)
        since = max((t for card, t in place.read_at.items() if card not in place.in_view), default=place.last_read)
        lifted = tuple(Lifted(card, place.player, place.number, on, since) for card, on in lay_on)
        return self.with_place(place, cards[:-count])._replace(air=self.air + lifted, cost=self.cost + each * count)

    def without(self, lifted: Lifted) -> "Hypothesis":
        return self._replace(air=tuple(other for other in self.air if other is not lifted))

    def _with_side(self, player: int, side: Side) -> "Hypothesis":
        sides = (self.position.sides[0], side) if player else (side, self.position.sides[1])
        return self._replace(position=Position(sides, self.position.centre))


def _lasts(subject: Track | Spot, since: float) -> bool:
    return isinstance(subject, Track) and subject.last > since


def first_hypothesis(stocks: tuple[int, int], in_play: bool, t: float) -> Hypothesis:
    """Before any card has been read. With `in_play`, nothing is known of what lies in the centre."""
    near, far = (Side((Pile(),) * MOST_PLACES, (UNKNOWN,) * stock, 0) for stock in stocks)
    unknown = (PileEntry(Laid(UNKNOWN, None, t), None),) if in_play else ()
    return Hypothesis(Position((near, far)), ((), ())).with_pile(0, unknown).with_pile(1, unknown)
