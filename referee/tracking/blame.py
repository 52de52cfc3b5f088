"""The rivals to a foul that need no move of their own: a card was misread, or this is another game altogether."""

import math
from functools import cache
from itertools import compress

import numpy as np

from referee.arrays import Array
from referee.rules.cards import DECK, Card
from referee.rules.fitting import builds, fits
from referee.rules.house import Rules
from referee.rules.landings import UNKNOWN, Verdict, targets
from referee.tracking.context import Context
from referee.tracking.hypothesis import Hypothesis
from referee.tracking.moves import Landed, Shifted
from referee.tracking.tracks import Hold, Track
from referee.tracking.visits import Visit

# The logarithm of the odds that the game being played is this one, and how each card in the centre changes it.
DEALT_AS_OURS = 12.0
JOINED_IN_PLAY = 6.0
FOUR_PILES_IN_A_ROW = 4.0
TWO_PILES = -2.0
A_FIT = 1.8  # nine cards in ten fit in our game, and two in thirteen by chance
A_MISFIT = -2.5
BY_ITS_HAND = 0.97  # the most confidence in a card that was never read on the pile, when its hand was seen there
HELD_UNSEEN_FOR = 1.0  # seconds for which, on average, a hand that is not seen holds a card still
LANDING_TIME_ERROR = 0.4  # seconds by which the time of a landing that was not read may be out


class OurGame:
    """Whether these people are playing the game that they are being judged by."""

    def __init__(self, rules: Rules, centre_alone: bool, in_play: bool) -> None:
        if not centre_alone:
            self._log_odds = JOINED_IN_PLAY if in_play else DEALT_AS_OURS
        else:
            self._log_odds = FOUR_PILES_IN_A_ROW if rules.game == "speed" else TWO_PILES

    def learn(self, move: Landed) -> None:
        if move.verdict != Verdict.SPIT and not move.inferred:
            fitted = move.verdict == Verdict.PLAY and move.understood
            self._log_odds = min(self._log_odds + (A_FIT if fitted else A_MISFIT), DEALT_AS_OURS + A_FIT)

    @property
    def chance_after_a_misfit(self) -> float:
        return 1 / (1 + math.exp(-self._log_odds - A_MISFIT))


def read_rightly(context: Context, hypothesis: Hypothesis, move: Landed | Shifted) -> float:
    """The chance that a foul is still one, given what else its cards might be."""
    readings, rules = context.readings, context.rules
    if isinstance(move, Shifted):
        track = context.spots.places[move.player][move.place].tracks.get(move.card)
        if move.onto is None or track is None:
            return float(track is not None)
        allowed = readings.chances(move.card) @ _building(rules) @ readings.chances(move.onto)
        return _let_go(track) * chance_of_a_foul(float(allowed), context.costs.forbidden_shift - context.costs.shift)
    track = context.spots.centre[move.pile].tracks.get(move.card)
    there = (
        _let_go(track) if track and track.last >= move.t else BY_ITS_HAND * _had_its_own_trip(context, hypothesis, move)
    )
    if move.reason != "rank" or move.on is None:
        return there
    laid = [landing.laid for landing in hypothesis.landings[move.pile]]
    heights = [height for height, lying in enumerate(laid) if lying.card == move.card]
    beneath = targets(laid[: heights[-1]]) if heights else [move.on]
    tops = [_chances(context, card, under) for card, under in zip(beneath, [*beneath[1:], None], strict=True)]
    fitting = sum(float(readings.chances(move.card) @ _fitting(rules) @ top) for top in tops)
    there *= math.exp(-_signs_of_a_card_between(context, hypothesis, move))
    return there * chance_of_a_foul(min(fitting, 1.0), context.costs.foul - context.costs.move)


def _signs_of_a_card_between(context: Context, hypothesis: Hypothesis, move: Landed) -> float:
    """The evidence for a card that would join the two, in what was read on the pile and the explanation has nowhere.

    A poor reading counts by the chance that it was of such a card, whatever its likeliest name.
    """
    assert move.on
    tracks = context.spots.centre[move.pile].tracks
    joins = [fits(context.rules, card, move.on) and fits(context.rules, move.card, card) for card in DECK]
    joining = [card.number for card in compress(DECK, joins) if not hypothesis.knows(card)]
    recent = ((card, track) for card, track in tracks.items() if track.last > move.t - LANDING_TIME_ERROR)
    return sum(
        min(context.evidence.for_card[card], context.costs.foul)
        * min(float(track.chances[joining].sum() / track.chances.max()), 1.0)
        for card, track in recent
        if card not in (move.card, move.on)
    )


def _let_go(track: Track) -> float:
    """With no hand to be seen, only time tells that a card is not being held."""
    return 1 - math.exp(-(track.last - track.rested) / HELD_UNSEEN_FOR) if track.hold == Hold.HANDLESS else 1.0


def _had_its_own_trip(context: Context, hypothesis: Hypothesis, move: Landed) -> bool:
    """Whether its player's hand came to the pile just then, and for no other card."""
    laid = (landing.laid for landing in hypothesis.landings[move.pile])
    others = [other.t for other in laid if other.player == move.player and other.card != move.card]

    def could_lay(trip: Visit, t: float) -> bool:
        return trip.began - LANDING_TIME_ERROR < t < trip.ended + LANDING_TIME_ERROR

    trips = context.visits.at(move.pile, move.player)
    return any(could_lay(trip, move.t) and not any(could_lay(trip, t) for t in others) for trip in trips)


def _chances(context: Context, card: Card, misfit_on: Card | None) -> Array:
    """What a card might be. One that seemed not to fit is likelier to be something that did."""
    if misfit_on is None or misfit_on == UNKNOWN:
        return context.readings.chances(card)
    chances = context.readings.chances(card, further=0)
    would_fit = _fitting(context.rules) @ context.readings.chances(misfit_on)
    weighted = chances * (would_fit + math.exp(context.costs.move - context.costs.foul))
    return np.asarray(weighted / max(weighted.sum(), np.finfo(float).tiny))


def chance_of_a_foul(innocent: float, rarity: float) -> float:
    """By Bayes' rule, given the chance from the readings alone that the move was `innocent`.

    A foul costs `rarity` more than a fair move, so even a small chance of innocence weighs heavily.
    """
    guilty = (1 - innocent) * math.exp(-rarity)
    return guilty / (guilty + innocent)


@cache
def _fitting(rules: Rules) -> Array:
    return np.array([[fits(rules, card, top) for top in DECK] for card in DECK], float)


@cache
def _building(rules: Rules) -> Array:
    return np.array([[card != top and builds(rules, card, top) for top in DECK] for card in DECK], float)
