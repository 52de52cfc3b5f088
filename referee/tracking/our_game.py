"""Whether these people are playing the game that they are being judged by."""

from referee.table.sighting import Sighting
from referee.tracking.odds import as_chance

# The log odds that they are, and how each card in the centre changes those.
LAID_OUT_AS_OURS = 10.0  # with two tableaus, or as Speed's row of four
TWO_PILES = 0.0
A_FIT = 1.8  # nine cards in ten fit in our game, and two in thirteen by chance
A_MISFIT = -2.1
OUTER_PILE = ((1.6, 4.8), 0.8)  # card widths from the middle of the table: from and to across it, and along it


class OurGame:
    def __init__(self, centre_alone: bool, speed: bool) -> None:
        self._log_odds = TWO_PILES if centre_alone else LAID_OUT_AS_OURS
        self._awaits_the_row = centre_alone and speed

    @property
    def chance_after_a_misfit(self) -> float:
        return as_chance(self._log_odds + A_MISFIT)

    def see(self, sighting: Sighting) -> None:
        if not self._awaits_the_row:
            return
        (nearest, furthest), along = OUTER_PILE
        backs = (card.middle for card in sighting.cards if card.chances is None)
        ends = {back.real > 0 for back in backs if nearest < abs(back.real) < furthest and abs(back.imag) < along}
        if len(ends) == 2:
            self._log_odds, self._awaits_the_row = LAID_OUT_AS_OURS, False

    def learn(self, fitted: bool) -> None:
        self._log_odds = min(self._log_odds + (A_FIT if fitted else A_MISFIT), LAID_OUT_AS_OURS + A_FIT)
