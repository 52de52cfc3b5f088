"""Remembers the piles over the last few looks, since hands hide some in any one picture and carry others about."""

import math
from dataclasses import dataclass

from referee.rules.cards import NUMBERS
from referee.table import shapes
from referee.table.plane import CARD_HEIGHT
from referee.vision.photos import FoundCard

MEMORY = 2.5  # seconds for which a pile that is not seen again is taken to lie there still
TOGETHER = 1.0  # seconds between two piles first being seen
SAME_PILE = 0.55  # card widths between middles
MOST_FACES = 4  # cards on a table with two piles alone: their tops, and one that each player shows
FEWEST_NEW = 4  # cards in new places, and twice those in old ones, that mean the camera has moved


@dataclass(eq=False)
class _Pile:
    top: FoundCard  # as last seen
    seen_at: float
    since: float
    looks: int = 1
    played_on: bool = False  # its top card has changed


class PileMemory:
    def __init__(self) -> None:
        self.since = 0.0  # when the first of an unbroken run of looks at these piles was
        self._began = math.inf  # the first look. Nobody saw how the cards in that came.
        self._piles: list[_Pile] = []

    @property
    def lying(self) -> list[FoundCard]:
        """The top card of each pile that has been seen more than once, and so was not passing by in a hand."""
        return [pile.top for pile in self._piles if pile.looks > 1]

    def add(self, t: float, cards: list[FoundCard]) -> None:
        self._began = min(self._began, t)
        piles = [pile for pile in self._piles if t - pile.seen_at < MEMORY]
        known = sum(any(_apart(card, pile.top) < SAME_PILE for pile in piles) for card in cards)
        if len(cards) - known >= max(FEWEST_NEW, 2 * known):
            piles = []
        if not piles:
            self.since = t
        for card in cards:
            same = [pile for pile in piles if _apart(card, pile.top) < SAME_PILE]
            looks = max((pile.looks + (pile.seen_at < t) for pile in same), default=1)
            piles = [pile for pile in piles if pile not in same]
            since = min((pile.since for pile in same), default=t)
            played_on = any(pile.played_on or _are_two_faces(pile.top, card) for pile in same)
            piles.append(_Pile(card, t, since, looks, played_on))
        self._piles = piles

    def are_a_centre(self, first: FoundCard, second: FoundCard) -> bool:
        """Whether two cards of the latest look lie still, and top growing piles or came together on a bare table."""
        piles = [pile for pile in self._piles if pile.top is first or pile.top is second]
        if len(piles) < 2 or any(pile.looks < 2 for pile in piles):
            return False
        came = [pile.since for pile in piles]
        together = min(came) > self._began and max(came) - min(came) < TOGETHER
        faces = sum(card.card != "back" for card in self.lying)
        return (together and faces <= MOST_FACES) or any(pile.played_on for pile in piles)


def _are_two_faces(card: FoundCard, other: FoundCard) -> bool:
    return card.card != other.card and card.card in NUMBERS and other.card in NUMBERS


def _apart(card: FoundCard, other: FoundCard) -> float:
    """In card widths on the table, going by how the first card is foreshortened."""
    middle, across, down = shapes.axes(card.corners)
    way, wide, high = (complex(*side) for side in (other.corners.mean(0) - middle, 2 * across, 2 * down / CARD_HEIGHT))
    return math.hypot(_area(way, high), _area(wide, way)) / max(abs(_area(wide, high)), 1e-6)  # Cramer's rule


def _area(side: complex, other: complex) -> float:
    return (side.conjugate() * other).imag
