"""The explanation that nothing has moved, and that the card on top was misread before."""

from collections.abc import Iterator

import numpy as np

from referee.rules.cards import Card
from referee.rules.landings import UNKNOWN
from referee.tracking.context import Context
from referee.tracking.hypothesis import Hypothesis
from referee.tracking.spots import Spot
from referee.tracking.tracks import Track

LEAST_COST = 1.5  # or two readings that take turns would rename a card for ever
MOST_COST = 10.0


def renamed(context: Context, hypothesis: Hypothesis, spot: Spot, track: Track) -> Iterator[Hypothesis]:
    assert track.card
    misread = hypothesis.cards_at(spot)[-1]
    # While a card's move is unreported, an explanation that had its name right from the start competes instead.
    if misread == UNKNOWN or any(step.move.card == misread for step in hypothesis.steps):
        return
    chance = context.readings.chances(misread)[track.card.number]
    cost = float(np.clip(-np.log(chance + np.exp(-MOST_COST)), LEAST_COST, MOST_COST))
    cost = min(cost, context.evidence.for_card[misread] + context.costs.move)  # it was hardly ever read
    yield with_name(hypothesis, spot, misread, track.card).paying(cost + context.twin_cost(hypothesis, track.card))


def with_name(hypothesis: Hypothesis, spot: Spot, misread: Card, card: Card) -> Hypothesis:
    """With the uppermost card of that name at a spot called something else."""
    cards = hypothesis.cards_at(spot)
    if misread not in cards:
        return hypothesis
    height = len(cards) - 1 - cards[::-1].index(misread)
    if spot.player is not None:
        return hypothesis.with_place(spot, (*cards[:height], card, *cards[height + 1 :]))
    landings = list(hypothesis.landings[spot.number])
    laid, source, inferred = landings[height]
    landings[height] = landings[height]._replace(
        laid=laid._replace(card=card), source=source and source._replace(card=card), inferred=inferred
    )
    return hypothesis.with_pile(spot.number, tuple(landings))
