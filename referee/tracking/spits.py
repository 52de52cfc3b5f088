"""Spits: a card from a stock, and the wait for the other player's."""

from collections.abc import Iterator
from dataclasses import replace

from referee.rules.fitting import fits
from referee.rules.landings import UNKNOWN, Laid, Verdict
from referee.tracking.context import Context
from referee.tracking.costs import along
from referee.tracking.hypothesis import Hypothesis, Owed, PileEntry, Step
from referee.tracking.moves import Landed, gist
from referee.tracking.spots import Spot

TOGETHER = 0.5  # seconds within which a partner is not yet missed
ALONE_AFTER = 2.2  # seconds without one
SLOW_PARTNER = 5.0  # seconds within which a card on the other pile is still taken for the same spit


def spat(context: Context, hypothesis: Hypothesis, laid: Laid, pile: Spot) -> Iterator[Hypothesis]:
    """With this card turned from its player's stock."""
    assert laid.player is not None
    if not context.beam.admits(hypothesis):
        return
    costs, owed, beneath = context.costs, hypothesis.owed, hypothesis.landings[pile.number]
    if owed and owed.player == laid.player and laid.t - owed.since < SLOW_PARTNER:
        cost, owed = 0.0 if owed.pile == pile.number else costs.lone_spit, None
    else:
        cost, owed = _first_card_cost(context, hypothesis, laid), Owed(1 - laid.player, 1 - pile.number, laid.t)
    if not context.centre_alone and len(hypothesis.position.sides[laid.player].stock) + context.stock_uncertainty == 0:
        cost += costs.lone_spit
    on = beneath[-1].laid.card if beneath else None
    if on and UNKNOWN not in (on, laid.card) and fits(context.rules, laid.card, on):
        cost += costs.spit_that_fits
    spitters = [landing.laid.player for landing in beneath if landing.source is None]
    if spitters[-1:] == [1 - laid.player] and hypothesis.position.sides[1 - laid.player].stock:
        cost += costs.other_players_pile
    move = Landed(laid.t, laid.player, laid.card, pile.number, Verdict.SPIT, on, inferred=laid.card == UNKNOWN)
    turned = hypothesis.with_pile(pile.number, (*beneath, PileEntry(laid, None, move.inferred)))
    yield turned.with_stock(laid.player, -1)._replace(owed=owed).making(move, cost)


def _first_card_cost(context: Context, hypothesis: Hypothesis, laid: Laid) -> float:
    if not any(hypothesis.landings):
        return 0.0
    hurried = along(context.costs.spit_without_lull, lull(hypothesis, laid.t))
    return hurried + context.costs.spit_past_a_play * (not context.stuck(hypothesis))


def lull(hypothesis: Hypothesis, t: float) -> float:
    """Seconds since a card last landed; none while the centre is not known."""
    tops = (landings[-1].laid for landings in hypothesis.landings if landings)
    return t - max((top.t for top in tops if top.card != UNKNOWN), default=t)


def awaiting_partner(context: Context, hypothesis: Hypothesis) -> Hypothesis:
    """Charges for this frame's wait for the other card of a spit, and ends the wait when it is over."""
    owed, spots = hypothesis.owed, context.spots
    if owed is None:
        return hypothesis
    waited = spots.t - owed.since
    if waited > SLOW_PARTNER:
        return hypothesis._replace(owed=None)
    missed = min(waited, ALONE_AFTER) - max(waited - spots.step, TOGETHER)
    if missed <= 0:
        return hypothesis
    hypothesis = hypothesis.paying(_lone_cost(context, hypothesis, owed) * missed / (ALONE_AFTER - TOGETHER))
    if waited < ALONE_AFTER:
        return hypothesis
    if _plainly_alone(context, hypothesis, owed):
        return _spat_alone(hypothesis, owed)
    return hypothesis.with_stock(owed.player, -1) if context.rules.spit_to_tableau else hypothesis


def is_waiting(context: Context, hypothesis: Hypothesis, move: Landed) -> bool:
    """Whether it is too soon to tell if this spit was made alone."""
    owed = hypothesis.owed
    if owed is None or move.verdict != Verdict.SPIT or owed.since != move.t:
        return False
    return context.spots.t - owed.since < ALONE_AFTER and (
        context.centre_alone or _has_stock(context, hypothesis, owed)
    )


def _has_stock(context: Context, hypothesis: Hypothesis, owed: Owed) -> bool:
    """A stock cannot be seen. One that is far from its end, by the count, is known not to be empty."""
    return len(hypothesis.position.sides[owed.player].stock) > 1 + context.stock_uncertainty


def _lone_cost(context: Context, hypothesis: Hypothesis, owed: Owed) -> float:
    costs, other_pile = context.costs, hypothesis.position.centre[owed.pile]
    if context.centre_alone:
        cost = costs.lone_spit_in_centre_alone
    elif _has_stock(context, hypothesis, owed):
        cost = costs.lone_spit
    else:
        cost = costs.lone_spit_from_unknown_stock if hypothesis.position.sides[owed.player].stock else 0.0
    in_view = other_pile and other_pile[-1] in context.spots.centre[owed.pile].in_view
    return cost if in_view else min(cost, costs.unseen_partner)


def _plainly_alone(context: Context, hypothesis: Hypothesis, owed: Owed) -> bool:
    """The other player has a stock, and has not spat or tried to."""
    spots, other_pile = context.spots, hypothesis.landings[owed.pile]
    if context.centre_alone or not _has_stock(context, hypothesis, owed) or not other_pile:
        return False
    top = other_pile[-1].laid
    unchanged = top.t < owed.since - TOGETHER and spots.centre[owed.pile].read_at.get(top.card, 0) > spots.t - TOGETHER
    tried = spots.centre[owed.pile].reached[owed.player] > spots.t - TOGETHER
    if context.rules.spit_to_tableau:  # their card may have gone on one of their own piles
        tried |= any(place.reached[owed.player] > owed.since - TOGETHER for place in spots.places[owed.player])
    seen_spitting = spots.centre[1 - owed.pile].reached[1 - owed.player] > owed.since - TOGETHER
    return unchanged and seen_spitting and not tried


def _spat_alone(hypothesis: Hypothesis, owed: Owed) -> Hypothesis:
    def marked(step: Step) -> Step:
        if not isinstance(step.move, Landed) or step.move.verdict != Verdict.SPIT or step.move.t != owed.since:
            return step
        move = replace(step.move, alone=True)
        return Step(move, gist(move), step.cost)

    pile = 1 - owed.pile
    landings = (
        landing._replace(laid=landing.laid._replace(fair=False)) if landing.laid.t == owed.since else landing
        for landing in hypothesis.landings[pile]
    )
    return hypothesis.with_pile(pile, tuple(landings))._replace(steps=tuple(map(marked, hypothesis.steps)))
