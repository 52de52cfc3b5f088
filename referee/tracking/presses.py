"""Describes the hands that have come down on the centre piles. Which was a slap, and whose, is for the judge."""

from referee.tracking.update import Press
from referee.tracking.visits import FLAT, Visit, Visits

HELD_FOR = 0.35  # seconds for which a slapping hand stays down; one that plays a card is gone sooner
CONTESTED_FOR = 0.15  # seconds for which the other player's hand must be at the pile too
SQUARING = 0.15  # card widths; a hand that slides so far on a pile is tidying it
ON_THE_WAY = (0.4, 1.0)  # seconds before and after a hand comes down, within which both hands' arrivals are timed


def presses(visits: Visits) -> tuple[Press, ...]:
    return tuple(_press(visits, visit, *visit.pressed) for visit in visits.all if visit.pressed and not visit.explained)


def _press(visits: Visits, visit: Visit, down: float, up: float) -> Press:
    since, until = down - ON_THE_WAY[0], down + ON_THE_WAY[1]
    own, other = (visits.crossed(player, since, until) for player in (visit.player, 1 - visit.player))
    return Press(
        player=visit.player,
        pile=visit.pile,
        came=visit.began,
        arrived=visit.arrived,
        down=down,
        up=up,
        left=visit.ended,
        held=up - down >= HELD_FOR,
        flat=visit.reach > FLAT,
        squaring=visit.slid >= SQUARING,
        share=visit.share,
        contested=visit.rivalled > CONTESTED_FOR,
        tangled=visit.tangled,
        underneath=visit.underneath,
        lead=None if own is None or other is None else other - own,
    )
