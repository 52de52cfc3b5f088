"""What the tracker saw and weighed in one frame, as plain values that can be kept and shown."""

from typing import TypedDict

from referee.tracking.odds import as_chance
from referee.tracking.table import Table

SETTLED_AFTER = 2.0  # seconds for which a tableau card has lain, after which it is left out


class Reading(TypedDict):
    card: str
    spot: str
    whole: bool  # and not only its corner index
    lying: float  # the chance that it has been let go there


class WeighedClaim(TypedDict):
    question: str
    card: str
    chance: float
    conditions: dict[str, float]  # the chance of each


class Weighing(TypedDict):
    t: float
    seen: list[Reading]
    claims: list[WeighedClaim]
    reported: list[str]  # the cards whose moves were


def weighing(table: Table, reported: list[str]) -> Weighing:
    seen = [
        Reading(
            card=str(track.card),
            spot=str(spot),
            whole=track.last_whole == table.now,
            lying=round(as_chance(track.belief.lying), 3),
        )
        for spot in table.spots.all
        for track in spot.tracks
        if track.last == table.now
        and (track.lain_for < SETTLED_AFTER or (spot.player is None and track.last_whole == table.now))
    ]
    claims = [
        WeighedClaim(
            question=claim.question,
            card=str(claim.card),
            chance=round(answer.chance, 4),
            conditions={name: round(chance, 4) for name, chance in answer.conditions.items()},
        )
        for claim, _, answer in table.odds.asked
    ]
    return Weighing(t=table.now, seen=seen, claims=claims, reported=reported)
