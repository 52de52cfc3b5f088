"""Whose hand brought a card to the centre."""

from typing import NamedTuple

from referee.tracking.context import Context
from referee.tracking.spots import Spot, Spots
from referee.tracking.tracks import Track

FURTHEST = 1.5  # card widths; beyond this, one hand's distance says no more than another's
ON_ITS_WAY = 1.5  # seconds within which a card seen on one player's side was on its way from them


class Signs(NamedTuple):
    """Each is positive when it points to player 0, and is weighed by the cost of the same name."""

    nearer_hand: float
    seen_coming: float
    laid_short: float


def signs(spots: Spots, pile: Spot, track: Track) -> Signs:
    assert track.card
    to_card = [min(max(gap, 0), FURTHEST) for gap in track.first_gaps]
    t, side = spots.seen_aside.get(track.card, (track.first, 0))
    return Signs(
        nearer_hand=to_card[1] - to_card[0],
        seen_coming=side * (0 <= track.rested - t < ON_ITS_WAY),
        laid_short=0.0 if track.is_index else (track.began_at - pile.middle).imag,
    )


def leaning(context: Context, pile: Spot, track: Track) -> float:
    """The evidence that player 0 laid a track's card and not player 1. It is negative for player 1."""
    seen = signs(context.spots, pile, track)._asdict()
    return float(sum(getattr(context.costs, name) * sign for name, sign in seen.items()))
