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
    return moves_together(rules, (top, card))


def moves_together(rules: Rules, cards: Cards) -> bool:
    """Whether these cards are one card, a run or an equal group."""
    run = all(over.rank == under.rank - 1 and over.red != under.red for under, over in pairwise(cards))
    group = all(card.rank == cards[0].rank for card in cards)
    return len(cards) == 1 or (run and rules.build_down) or (group and rules.stack_pairs)
