"""Where all 52 cards are in a round."""

from collections.abc import Sequence
from dataclasses import dataclass

from referee.rules.cards import Card

PLACES = 5
FULL_TABLEAU = 15
Cards = tuple[Card, ...]  # always from the bottom up


@dataclass(frozen=True)
class Pile:
    down: Cards = ()
    up: Cards = ()

    def __len__(self) -> int:
        return len(self.down) + len(self.up)


@dataclass(frozen=True)
class Side:
    """One player's cards."""

    tableau: tuple[Pile, ...]
    stock: Cards
    dealt: int  # how many they began the round with
    reserve: Cards = ()  # in Speed, the face-down cards in the centre that this player spits from

    @property
    def on_table(self) -> Cards:
        return tuple(card for pile in self.tableau for card in pile.down + pile.up)


@dataclass(frozen=True)
class Position:
    sides: tuple[Side, Side]
    centre: tuple[Cards, Cards] = ((), ())
    lone_pile: int | None = None  # the pile that a player spitting alone has chosen


def pile_depths(cards: int, by_rows: bool = True) -> list[int]:
    """How deep each of the five piles is, dealt from so many cards."""
    order = [(row, place) for row in range(PLACES) for place in range(row, PLACES)]
    if not by_rows:
        order.sort(key=lambda spot: spot[1])
    return [sum(place == wanted for _, place in order[:cards]) for wanted in range(PLACES)]


def deal(first: Sequence[Card], second: Sequence[Card], by_rows: bool = True) -> Position:
    """The position when both players have laid out their holdings. `by_rows` matters only to a short player."""
    return Position((_side(tuple(first), by_rows), _side(tuple(second), by_rows)))


def _side(holding: Cards, by_rows: bool) -> Side:
    piles, rest = [], holding
    for depth in pile_depths(len(holding), by_rows):
        cards, rest = rest[:depth], rest[depth:]
        piles.append(Pile(cards[:-1], cards[-1:]))
    return Side(tuple(piles), rest, len(holding))
