"""Brings an explanation into line with the log, after a correction or a break."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.rules.cards import Card
from referee.rules.landings import UNKNOWN, Laid, Verdict
from referee.rules.position import Cards
from referee.tracking.hypothesis import Hypothesis, Lifted, PileEntry
from referee.tracking.moves import Found, Landed, TakenBack, pile_of
from referee.tracking.renaming import with_name
from referee.tracking.spots import Shows, Spot


class Logged(NamedTuple):
    """A card that the log has on a centre pile."""

    laid: Laid
    from_stock: bool


def with_logged_pile(hypothesis: Hypothesis, pile: int, logged: Sequence[Logged]) -> Hypothesis:
    """With the log's cards on a centre pile, beneath any of its own that have not been reported yet."""
    own = hypothesis.landings[pile]
    unreported = [step.move for step in hypothesis.steps if pile_of(step.move) == pile]
    if (own and own[-1].laid.card == UNKNOWN) or any(isinstance(move, Found) for move in unreported):
        return hypothesis  # the pile has yet to be read, and may no longer be as the log has it
    laid_since = taken_since = 0
    for move in unreported:
        if not isinstance(move, TakenBack):
            laid_since += 1
        elif laid_since:
            laid_since -= 1
        else:
            taken_since += 1
    kept = [_landing(card, own) for card in logged[: max(len(logged) - taken_since, 0)]]
    lying = {landing.laid.card for landing in kept}
    air = tuple(lifted for lifted in hypothesis.air if lifted.card not in lying)
    return hypothesis.with_pile(pile, (*kept, *own[len(own) - laid_since :]))._replace(air=air)


def with_logged_place(hypothesis: Hypothesis, place: Spot, logged: Cards) -> Hypothesis:
    """With the cards that the log had at a place before a break, unless it has since been seen to be otherwise."""
    own = hypothesis.cards_at(place)
    unseen = not own and place.shows == Shows.UNKNOWN
    hidden = logged if unseen else logged[:-1] if own == logged[-1:] else ()
    if not hidden or UNKNOWN in hidden or any(map(hypothesis.knows, hidden)):
        return hypothesis
    return hypothesis.with_place(place, logged)


def with_logged_stocks(hypothesis: Hypothesis, stocks: Sequence[int]) -> Hypothesis:
    """With the log's stocks, less any spits of its own that have not been reported yet."""
    moves = [step.move for step in hypothesis.steps]
    spitters = [move.player for move in moves if isinstance(move, Landed) and move.verdict == Verdict.SPIT]
    for player, stock in enumerate(stocks):
        own = len(hypothesis.position.sides[player].stock)
        hypothesis = hypothesis.with_stock(player, stock - spitters.count(player) - own)
    return hypothesis


def with_true_name(hypothesis: Hypothesis, places: Sequence[Spot], misread: Card, card: Card) -> Hypothesis:
    """With a misread card renamed wherever it has gone since it left the centre."""
    if hypothesis.knows(card):
        return hypothesis
    for place in places:
        hypothesis = with_name(hypothesis, place, misread, card)
    air = tuple(lifted._replace(card=card) if lifted.card == misread else lifted for lifted in hypothesis.air)
    return hypothesis._replace(air=air)


def _landing(card: Logged, own: Sequence[PileEntry]) -> PileEntry:
    """Where the explanation knows the place that a card came from, it keeps that."""
    laid = card.laid
    if card.from_stock or laid.player is None:
        return PileEntry(laid, None)
    for landing in own:
        if landing.source and (landing.laid.card, landing.laid.player) == (laid.card, laid.player):
            return landing._replace(laid=laid._replace(t=landing.laid.t))
    return PileEntry(laid, Lifted(laid.card, laid.player, since=laid.t))
