"""Sees the centre piles taken away at the end of a round, and by whom."""

import math
from collections.abc import Sequence

from referee.table.sighting import Sighting
from referee.table.update import Taken
from referee.tracking.centre_pile import CentrePile
from referee.tracking.spots import Shows
from referee.tracking.tracks import clarity, likeliest
from referee.tracking.visits import arms_on

FEWEST_CARDS = 2  # of a pile that is taken; a single card that leaves has been taken back
CLEARLY_READ = 0.5  # the clarity of a look at a card
FEWEST_LOOKS = 3  # at a pile's cards on one side of the table, and that many more than on the other
COVERED = 0.5  # the share of a pile under the hand that may be taking it


class Gathering:
    def __init__(self) -> None:
        self._looks = [[0, 0], [0, 0]]  # for each pile, at its cards on each player's side
        self._covered: list[tuple[float, int | None]] = [(-math.inf, None)] * 2  # when each pile last was, and by whom
        self._cards: list[set[object]] = [set(), set()]  # that have been read on each

    def see(self, sighting: Sighting, piles: Sequence[CentrePile], row: float) -> tuple[Taken | None, Taken | None]:
        left, right = (self._see_pile(sighting, pile, row) for pile in piles)
        return left, right

    def _see_pile(self, sighting: Sighting, pile: CentrePile, row: float) -> Taken | None:
        spot, number = pile.spot, pile.number
        if spot.last_read == sighting.t:
            self._looks[number] = [0, 0]
            self._cards[number] = {card.card for card in pile.cards} | {track.card for track in spot.tracks}
        arms = arms_on(sighting, spot.middle)
        if max(arms) > COVERED:
            self._covered[number] = (sighting.t, arms.index(max(arms)))
        is_a_pile = len(self._cards[number]) >= FEWEST_CARDS or any(card.found for card in pile.cards)
        if spot.shows != Shows.BARE or not spot.started or not is_a_pile:
            return None
        for card in sighting.cards:
            is_at_a_side = abs(card.middle.imag) > row / 2 and card.chances is not None
            if is_at_a_side and clarity(card) > CLEARLY_READ and likeliest(card) in self._cards[number]:
                self._looks[number][card.middle.imag < 0] += 1
        near, far = self._looks[number]
        t, last_hand = self._covered[number]
        return Taken(max(t, spot.last_read), int(far > near) if abs(near - far) >= FEWEST_LOOKS else None, last_hand)
