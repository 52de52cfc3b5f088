"""What a card that lands on a centre pile is: a play, late, or a foul."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from referee.rules.cards import Card
from referee.rules.fitting import fits
from referee.rules.house import Rules
from referee.rules.position import Pile

UNSEEN_SUIT = "?"  # of a card that is known only by its rank
UNKNOWN = Card(0, UNSEEN_SUIT)  # stands in a Position for a card that nobody has seen
FACE_DOWN = Pile(down=(UNKNOWN,))  # a place that shows a back, with any number of cards beneath
UNREAD = Pile(up=(UNKNOWN,))  # one that has not been seen since its card left


class Verdict(StrEnum):
    SPIT = "spit"
    PLAY = "play"
    LATE = "late"
    FOUL = "foul"


class Laid(NamedTuple):
    """A card on a centre pile."""

    card: Card
    player: int | None
    t: float
    fair: bool = True


def verdict(
    rules: Rules, pile: Sequence[Laid], landing: Laid, taken_back: Laid | None = None, timing_error: float = 0.0
) -> Verdict:
    """The call for a card from a player's hand or tableau.

    `taken_back` is the card that last left the pile, with the time when it did.
    `timing_error` is how many seconds the times may be out by. A player racing the other gets the benefit.
    """

    def fits_any(cards: list[Card]) -> bool:
        return any(card == UNKNOWN or fits(rules, landing.card, card) for card in cards)

    def just_before(other: Laid) -> bool:
        return landing.t - other.t < rules.race_window + (timing_error if other.player != landing.player else 0)

    if fits_any(targets(pile)):
        return Verdict.PLAY
    if taken_back and just_before(taken_back) and fits_any([taken_back.card]):
        return Verdict.LATE
    for depth in range(len(pile) - 1, 0, -1):
        if not just_before(pile[depth]):
            break
        if fits_any(targets(pile[:depth])):
            return Verdict.LATE
    return Verdict.FOUL


def targets(pile: Sequence[Laid]) -> list[Card]:
    """What an innocent card may fit: the top card and, while that one should not be there, the card beneath."""
    cards = []
    for laid in reversed(pile):
        cards.append(laid.card)
        if laid.fair:
            break
    return cards
