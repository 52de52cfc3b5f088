"""What a card may really be, going by all its readings."""

from functools import cache

import numpy as np

from referee.base.arrays import Array
from referee.rules.cards import DECK, Card
from referee.rules.fitting import builds, fits
from referee.rules.house import Rules
from referee.tracking.tracks import ALIKE, Track

CLEAR_LOOKS = 3.0  # after so many, more looks at one track add nothing


def chances_of(name: Card, tracks: list[Track]) -> Array:
    """Of each card in DECK, for what goes by this name. A name that was never read is taken to be right."""
    own = [track for track in tracks if track.card == name]
    if not own:
        return np.array([card == name for card in DECK], float)
    weights = [min(track.looks, CLEAR_LOOKS) for track in own]
    pooled = np.exp(np.average(np.log([track.chances for track in own]), axis=0, weights=weights))
    return np.asarray(pooled / pooled.sum())


def may_be_one_card(track: Track, other: Track) -> bool:
    """Suits are misread far oftener than ranks."""
    return track.card.rank == other.card.rank or float(track.chances @ other.chances) > ALIKE


def chance_of_fitting(rules: Rules, card: Array, top: Array) -> float:
    return float(card @ _fitting(rules) @ top)


def chance_of_building(rules: Rules, card: Array, top: Array) -> float:
    return float(card @ _building(rules) @ top)


@cache
def _fitting(rules: Rules) -> Array:
    return np.array([[fits(rules, card, top) for top in DECK] for card in DECK], float)


@cache
def _building(rules: Rules) -> Array:
    return np.array([[card != top and builds(rules, card, top) for top in DECK] for card in DECK], float)
