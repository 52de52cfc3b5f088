"""Speed, as a `Position`: a player's five places are the cards in their hand, and their stock is the draw pile."""

from collections.abc import Sequence
from dataclasses import replace

from referee.rules.cards import Card
from referee.rules.position import PLACES, Pile, Position, Side

CARDS_TO_LAY = 20  # by each player: a hand of five and a draw pile of fifteen
RESERVE = 6  # an outer pile of five, and the middle card


def deal_speed(cards: Sequence[Card]) -> Position:
    """The position before the first count, dealt from a whole deck."""
    share = CARDS_TO_LAY + RESERVE
    return Position((_side(tuple(cards[:share])), _side(tuple(cards[share:]))))


def turned_over(position: Position) -> Position:
    """The outer piles have run out, so the middle piles are turned over to replace them."""
    piles = zip(position.sides, position.centre, strict=True)
    first, second = (replace(side, reserve=pile[::-1] + side.reserve) for side, pile in piles)
    return Position((first, second))


def _side(cards: tuple[Card, ...]) -> Side:
    hand = tuple(Pile(up=(card,)) for card in cards[:PLACES])
    return Side(hand, cards[PLACES:CARDS_TO_LAY], CARDS_TO_LAY, reserve=cards[CARDS_TO_LAY:])
