"""Cards that have been lifted and are read nowhere. Each may have landed or gone back unseen, or be given up."""

import math
from collections.abc import Iterator

from referee.rules.fitting import fits
from referee.rules.landings import targets
from referee.tracking.context import LOST_AFTER, USUAL_TRIP, Context
from referee.tracking.costs import along
from referee.tracking.evidence import BLINK
from referee.tracking.hypothesis import Hypothesis, Lifted
from referee.tracking.laying import HIDDEN_BY_ITS_HAND, RECENT, laying
from referee.tracking.moves import Lost
from referee.tracking.spots import Spot

FORGOTTEN_AFTER = 20.0  # seconds
TRIP_TO_THE_CENTRE = 0.5  # seconds, or back


def missing(context: Context, hypothesis: Hypothesis) -> Hypothesis:
    """Charges for this frame's absence of each lifted card."""
    spots = context.spots
    for lifted in hypothesis.air:
        unread = spots.t - context.last_known(lifted)
        if lifted.lost:
            hypothesis = hypothesis.without(lifted) if unread > FORGOTTEN_AFTER else hypothesis
        elif lifted.place is None:  # it has gone back among the cards in its player's hand
            hypothesis = hypothesis.without(lifted).with_stock(lifted.owner, 1) if unread > USUAL_TRIP else hypothesis
        elif context.costs.missing_card * (unread - USUAL_TRIP) > context.evidence.for_card[lifted.card]:
            hypothesis = hypothesis.without(lifted)  # it was hardly ever read, so it is likelier that it never was
        elif unread > LOST_AFTER:
            given_up = hypothesis._replace(air=(*hypothesis.without(lifted).air, lifted._replace(lost=True)))
            hypothesis = given_up.making(Lost(spots.t - unread, lifted.owner, lifted.card), context.costs.lost_card)
        elif unread > USUAL_TRIP:
            laid = (landing.laid for landings in hypothesis.landings for landing in landings[-RECENT:])
            latest = max((card.t for card in laid if card.player == lifted.owner), default=-math.inf)
            played_on = latest > context.last_known(lifted) + TRIP_TO_THE_CENTRE
            rate = context.costs.missing_while_playing_on if played_on else context.costs.missing_card
            hypothesis = hypothesis.paying(rate * min(spots.step, unread - USUAL_TRIP))
    return hypothesis


def unseen_landings(context: Context, hypothesis: Hypothesis) -> Iterator[Hypothesis]:
    """With a missing card lying unread on a pile that it fits."""
    spots = context.spots
    for lifted in hypothesis.air:
        left = context.last_known(lifted)
        if lifted.lost or lifted.returning or spots.t - left < USUAL_TRIP:
            continue
        for pile in spots.centre:
            beneath = [landing.laid for landing in hypothesis.landings[pile.number][-RECENT:]]
            if not any(fits(context.rules, lifted.card, top) for top in targets(beneath)):
                continue
            t = max(_arrival(context, pile, lifted, left), beneath[-1].t)
            unread = spots.unread_for(max(pile.read_at.get(beneath[-1].card, t), t), spots.t)
            if unread < BLINK:
                continue
            unseen = hypothesis.without(lifted).paying(along(context.costs.unseen_landing, unread))
            yield laying(context, unseen, lifted, pile, t, HIDDEN_BY_ITS_HAND, inferred=True)


def unseen_returns(context: Context, hypothesis: Hypothesis) -> Iterator[Hypothesis]:
    """With a missing card back at its place, which has been hidden ever since the card was last read in a hand."""
    spots = context.spots
    for lifted in hypothesis.air:
        left = context.last_known(lifted)
        if lifted.lost or lifted.place is None or spots.t - left < USUAL_TRIP:
            continue
        place = spots.places[lifted.owner][lifted.place]
        cards = hypothesis.cards_at(place)
        if place.last_seen < left + TRIP_TO_THE_CENTRE and lifted.on == next(reversed(cards), None):
            back = hypothesis.without(lifted).with_place(place, (*cards, lifted.card))
            yield back.paying(context.costs.unseen_return)


def _arrival(context: Context, pile: Spot, lifted: Lifted, left: float) -> float:
    """When its player's hand next came to the pile, if that was seen."""
    visits = (visit.arrived for visit in context.visits.at(pile.number, lifted.owner) if visit.ended > left)
    return max(next(visits, left + TRIP_TO_THE_CENTRE), left)
