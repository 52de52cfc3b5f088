"""Whether a card that seems not to fit may only have been misread."""

from collections.abc import Callable
from functools import cache

import numpy as np

from referee.arrays import Array
from referee.rules.cards import DECK, Card
from referee.rules.house import Rules
from referee.tracking.followed import Followed

FAIR_ODDS = 8  # most plays are fair, so a reading that makes one fair is worth more than the reader gives it

GoesOn = Callable[[Rules, Card, Card], bool]


def no_misread(rules: Rules, goes_on: GoesOn, card: Followed, top: Followed) -> float:
    """How sure it is that no other reading would let `card` go on `top`. It is 1 if it goes there as read."""
    if goes_on(rules, card.card, top.card):
        return 1.0
    fair = float(card.chances @ _fair_pairs(rules, goes_on) @ top.chances)
    return (1 - fair) / (1 - fair + FAIR_ODDS * fair)


@cache
def _fair_pairs(rules: Rules, goes_on: GoesOn) -> Array:
    return np.array([[goes_on(rules, card, top) for top in DECK] for card in DECK], float)
