"""Which card goes on which."""

from itertools import pairwise

from referee.rules.cards import ACE, KING, Card
from referee.rules.house import Rules
from referee.rules.position import Cards


def fits(rules: Rules, card: Card, top: Card) -> bool:
    """Whether `card` may be played on a centre pile that shows `top`."""
    gap = abs(card.rank - top.rank)
    return gap == 1 or (gap == KING - ACE and rules.wrap) or (gap == 0 and rules.equal_ranks)


def builds(rules: Rules, card: Card, top: Card) -> bool:
    """Whether `card` may go on a tableau pile that shows `top`."""
    if card.rank == top.rank:
        return rules.stack_pairs
    return rules.build_down and card.rank == top.rank - 1 and card.red != top.red


def moves_together(rules: Rules, cards: Cards) -> bool:
    """Whether these cards are one card, a run or an equal group."""
    steps = {under.rank - over.rank for under, over in pairwise(cards)}
    return len(steps) <= 1 and all(builds(rules, over, under) for under, over in pairwise(cards))
