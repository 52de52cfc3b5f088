"""The 52 cards, and how they are written."""

from typing import NamedTuple

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = "CDHS"
ACE, KING = 1, 13


class Card(NamedTuple):
    rank: int  # 1 is the ace, 13 the king
    suit: str

    @classmethod
    def parse(cls, text: str) -> "Card":
        rank, suit = text[:-1].upper(), text[-1:].upper()
        if rank not in RANKS or suit not in SUITS:
            raise ValueError(f"{text!r} is not a card: write one like AS, 10H or QD.")
        return cls(RANKS.index(rank) + 1, suit)

    @property
    def red(self) -> bool:
        return self.suit in "DH"

    @property
    def number(self) -> int:
        """Its place in DECK, and so in every list of scores."""
        return SUITS.index(self.suit) * 13 + self.rank - 1

    def __str__(self) -> str:
        return RANKS[self.rank - 1] + self.suit


DECK = tuple(Card(rank, suit) for suit in SUITS for rank in range(ACE, KING + 1))
NUMBERS = {str(card): card.number for card in DECK}
