"""What a player may try, and why it may be refused."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class Play:
    """The top card of a tableau place goes on a centre pile."""

    player: int
    place: int
    pile: int


@dataclass(frozen=True)
class Shift:
    """The top `count` cards of one tableau place go on another."""

    player: int
    place: int
    onto: int
    count: int = 1


@dataclass(frozen=True)
class TurnUp:
    player: int
    place: int


@dataclass(frozen=True)
class Draw:
    """In Speed, the top card of the draw pile fills a gap in the hand."""

    player: int
    place: int


@dataclass(frozen=True)
class PlayFromStock:
    """Under `play_from_stock`, the top card of the stock goes on a centre pile."""

    player: int
    pile: int


@dataclass(frozen=True)
class TurnStock:
    """Under `play_from_stock`, the top card of the stock is looked at and put underneath."""

    player: int


@dataclass(frozen=True)
class Spit:
    """Everyone with a stock turns a card: onto their entry of `piles`, or of `places` where that is not None."""

    piles: tuple[int, int] = (0, 1)
    places: tuple[int | None, int | None] = (None, None)


SoloMove = Play | Shift | TurnUp | Draw | PlayFromStock | TurnStock
Move = SoloMove | Spit


class Refusal(StrEnum):
    ROUND_OVER = "round_over"
    NO_SUCH_PILE = "no_such_pile"
    SIXTH_PILE = "sixth_pile"
    NO_CARD = "no_card"  # nothing there that faces the right way
    RANK = "rank"
    TABLEAU = "tableau"
    NOT_A_RUN = "not_a_run"
    NOT_STUCK = "not_stuck"
    WRONG_PILE = "wrong_pile"  # two spits on one pile, or a lone spit that changes piles
    STOCK_TO_TABLEAU = "stock_to_tableau"
    FROM_STOCK = "from_stock"  # the rules keep the stock for spitting


class IllegalMove(ValueError):
    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal.value)
        self.refusal = refusal
