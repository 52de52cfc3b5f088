"""Who slapped first, from the hands' visits to the piles."""

from dataclasses import dataclass

from referee.judge.events import Event, evidence
from referee.tracking.visits import FLAT, Visit, Visits

HOLD = 0.35  # seconds for which a slapping hand stays down; one that plays a card is gone sooner
CLEAR_SHARE = 0.62  # of the pile, that the first hand must have had to itself


@dataclass(frozen=True)
class Slap:
    t: float
    player: int | None  # None when it is too close to call
    pile: int
    contested: bool
    margin: float | None
    underneath: int | None
    confidence: float

    def fields(self) -> Event:
        if self.player is None:
            why = "Both hands arrived together, and neither is plainly underneath."
        else:
            why = "This hand covered the pile first" + (
                ", and lies underneath." if self.underneath == self.player else "."
            )
        margin = None if self.margin is None else round(self.margin, 3)
        told = {"player": self.player, "pile": self.pile, "contested": self.contested, "margin": margin}
        return told | {"underneath": self.underneath} | evidence(self.confidence, (self.t, self.t + (margin or 0)), why)


def is_slap(visit: Visit) -> bool:
    return not visit.explained and visit.pressed is not None and visit.pressed[1] - visit.pressed[0] >= HOLD


def _lost_beneath(visit: Visit, slap: Visit, since: float) -> bool:
    """Whether the other player's hand lay flat on the pile first, and went out of sight only as this one came."""
    if visit.pressed is None or slap.pressed is None or (visit.player, visit.pile) != (1 - slap.player, slap.pile):
        return False
    came = slap.pressed[0]
    return visit.reach > FLAT and since < visit.pressed[0] < came - 0.1 < visit.pressed[1] and not visit.explained


def first_slap(visits: Visits, since: float, now: float, only: int | None = None) -> Slap | None:
    """The first slap after `since`, once the other hand has had time to arrive."""
    slaps = [
        (v.pressed[0], v)
        for v in visits.all
        if v.pressed and is_slap(v) and v.pressed[0] > since and only in (None, v.player)
    ]
    if not slaps:
        return None
    began, first = min(slaps, key=lambda slap: (slap[1].reach < FLAT, slap[0], -slap[1].share))
    # Fingers that only linger on the last card are given time to be followed by a real slap.
    if now - began < (HOLD + 0.35 if first.reach > FLAT else 3):
        return None
    if only is None and (first.tangled or any(_lost_beneath(visit, first, since) for visit in visits.all)):
        return Slap(began, None, first.pile, True, None, None, 0)
    contested = first.rivalled > 0.15
    ours, theirs = (visits.crossed(player, began - 0.4, began + 1) for player in (first.player, 1 - first.player))
    margin = theirs - ours if ours is not None and theirs is not None else None
    underneath = first.underneath if contested else None
    close = contested and (first.share < CLEAR_SHARE or (margin is not None and margin < 2 * visits.frame_time))
    if close:
        return Slap(
            began, underneath, first.pile, True, margin and abs(margin), underneath, 0.8 * (underneath is not None)
        )
    if underneath == 1 - first.player:  # the times and the overlap disagree
        return Slap(began, None, first.pile, True, margin, underneath, 0)
    return Slap(
        began, first.player, first.pile, contested, margin if margin and margin > 0 else None, underneath, first.share
    )
