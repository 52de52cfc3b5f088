"""Works out what each player held at a deal that is not known for certain, from how the round has gone.

A player who stops spitting has run out of stock, and one who clears their tableau has shown how many cards it had.
"""

from itertools import count
from typing import NamedTuple

from referee.base.errors import InputError
from referee.judge.fields import Certainty
from referee.rules.cards import DECK
from referee.rules.endings import Pair
from referee.rules.position import FULL_TABLEAU

ANY_HOLDING = len(DECK) // 2 - 1  # cards by which an even deal may be out, when nothing is known of it
# Chances, each against that of the deal being as supposed and all going as it should.
OTHER_DEAL = 0.002  # for each other holding, at a deal that is only assumed to be the first: one in ten in all
AT_THE_LIMIT = 0.5  # for a holding that is out by the whole of the count's uncertainty
SPIT_MISSED = 0.015  # a player with a stock is not seen to spit
CARD_MISSED = 0.1  # a card of a cleared tableau was not seen to land
CARD_TOO_MANY = 0.01  # a player is seen to play a card more than their tableau had
SPIT_TOO_MANY = 0.001  # or to spit one more than their stock had

WITHIN_RANGE = 0.9  # the share of the probability that an estimate's range holds


class FirstDeal(NamedTuple):
    """What is known beforehand of the first deal that will be seen."""

    certainty: Certainty
    cards: Pair | None = None  # where they are not the rules' `first_deal`


KNOWN_FIRST, ASSUMED_FIRST, ANY_DEAL = FirstDeal("known"), FirstDeal("assumed"), FirstDeal("unknown")


class Shown(NamedTuple):
    """What one player has shown of their cards in a round."""

    spits: int
    sat_out: int  # the other player's spits since their own last
    played: int  # cards from their tableau
    cleared: bool


class Estimate(NamedTuple):
    held: Pair
    uncertainty: int  # cards either way


EVEN_DEAL = Estimate((26, 26), 0)


def whole_deck(cards: Pair) -> Pair:
    """Two holdings at a deal, as the players give them."""
    if sum(cards) != len(DECK) or min(cards) < 1:
        raise InputError("{} and {} are no deal: give two counts, each 1 or more, that add up to 52.".format(*cards))
    return cards


def estimate_holdings(prior: Estimate, assumed: bool, shown: tuple[Shown, Shown]) -> Estimate:
    """With `assumed`, the `prior` holdings rest on a guess that the first deal seen began the match."""
    chances = {
        near: _prior(prior, assumed, near) * _likelihood(shown[0], near) * _likelihood(shown[1], len(DECK) - near)
        for near in range(1, len(DECK))
    }
    best = max(chances, key=lambda near: chances[near])
    wanted = WITHIN_RANGE * sum(chances.values())

    def within(cards: int) -> float:
        return sum(chance for near, chance in chances.items() if abs(near - best) <= cards)

    return Estimate((best, len(DECK) - best), next(cards for cards in count() if within(cards) >= wanted))


def _prior(prior: Estimate, assumed: bool, near: int) -> float:
    cards_out = abs(near - prior.held[0])
    if cards_out > prior.uncertainty:
        return OTHER_DEAL if assumed else 0.0
    return float(AT_THE_LIMIT ** (cards_out / max(prior.uncertainty, 1)))


def _likelihood(shown: Shown, held: int) -> float:
    tableau = min(held, FULL_TABLEAU)
    stock_left = held - tableau - shown.spits
    spits_missed = min(max(stock_left, 0), shown.sat_out)
    cards_missed = max(tableau - shown.played, 0) if shown.cleared else 0
    of_the_stock = SPIT_MISSED**spits_missed * SPIT_TOO_MANY ** max(-stock_left, 0)
    of_the_tableau = CARD_MISSED**cards_missed * CARD_TOO_MANY ** max(shown.played - tableau, 0)
    return of_the_stock * of_the_tableau
