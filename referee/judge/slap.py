"""Who slapped first, from the hands' visits to the piles."""

from dataclasses import dataclass

from referee.tracking.visits import Visit

HOLD = 0.35  # seconds for which a slapping hand stays down; one that plays a card is gone sooner
CLEAR_SHARE = 0.62  # of the pile, that the first hand must have had to itself


@dataclass(frozen=True)
class Slap:
    t: float
    player: int | None  # None when it is too close to call
    pile: int
    contested: bool


def first_slap(visits: list[Visit], since: float, now: float) -> Slap | None:
    """The first slap after `since`, once the other hand has had time to arrive."""
    presses = [(v.pressed, v) for v in visits if v.pressed and not v.explained and v.pressed[0] > since]
    held = [(began, visit) for (began, ended), visit in presses if ended - began >= HOLD]
    if not held:
        return None
    began, first = min(held, key=lambda press: (press[0], -press[1].share))
    if now - began < HOLD + 0.3:
        return None
    return Slap(began, first.player if first.share >= CLEAR_SHARE else None, first.pile, first.rivalled > 0.15)
