"""The kinds of value that events hold, and how each is written in JSON."""

from dataclasses import asdict
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, PlainValidator

from referee.base.errors import InputError
from referee.rules.cards import DECK, NUMBERS, RANKS, Card
from referee.rules.house_rules import HouseRules
from referee.rules.landings import FACE_DOWN, UNREAD, UNSEEN_SUIT
from referee.rules.names import standard_name
from referee.rules.position import Pile

LONGEST_SECONDS = 1e7  # that a log's clock can reach: about four months
_HIDDEN_PILES = {"back": FACE_DOWN, "unknown": UNREAD}
_LOGGED_CARDS = {str(card): card for card in (*DECK, *(Card(rank, UNSEEN_SUIT) for rank in range(1, len(RANKS) + 1)))}


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, populate_by_name=True, allow_inf_nan=False, defer_build=True)


def _logged_card(value: object) -> Card:
    """`8H`, or `8?` for a card that is known only by its rank."""
    if str(value) not in _LOGGED_CARDS:
        raise ValueError("write a card like AS, 10H or QD")
    return _LOGGED_CARDS[str(value)]


def _typed_card(value: object) -> Card:
    """A card as people type it, such as `8h` or `eight of hearts`."""
    name = standard_name(str(value))
    if name not in NUMBERS:
        raise InputError(f"{str(value)[:20]!r} is not a card: write one like AS, 10H or QD.")
    return Card.parse(name)


def _pile(value: object) -> Pile:
    match value:
        case Pile():
            return value
        case [str(word)] if word in _HIDDEN_PILES:
            return _HIDDEN_PILES[word]
        case [*names]:
            return Pile(up=tuple(map(_logged_card, names)))
    raise ValueError("list a pile's face-up cards")


def pile_names(pile: Pile) -> list[str]:
    """What shows at a place, from the bottom up."""
    hidden = [word for word, kind in _HIDDEN_PILES.items() if kind == pile]
    return hidden or [str(card) for card in pile.up]


LoggedCard = Annotated[Card, PlainValidator(_logged_card), PlainSerializer(str, return_type=str)]
TypedCard = Annotated[Card, PlainValidator(_typed_card), PlainSerializer(str, return_type=str)]
LoggedPile = Annotated[Pile, PlainValidator(_pile), PlainSerializer(pile_names)]
LoggedRules = Annotated[HouseRules, PlainSerializer(asdict)]
Player = Annotated[int, Field(ge=0, le=1)]
PileNumber = Annotated[int, Field(ge=0, le=1)]
Seconds = Annotated[float, Field(gt=-LONGEST_SECONDS, lt=LONGEST_SECONDS)]
Holding = Annotated[int, Field(ge=0, le=len(DECK))]
Holdings = tuple[Holding, Holding]
CheckReason = Literal["joker", "duplicate", "piles"]
# Of a match's first deal seen: its holdings were given; it is taken for the first of the match; it may be any.
Certainty = Literal["known", "assumed", "unknown"]
EndReason = Literal["finished", "cut", "stopped", "abandoned"]
