"""Sets a claim beside the true events of its game, and says which of its conditions did not hold."""

from referee.evaluation.games import WINDOW
from referee.judge.plain_events import LANDINGS, PlainEvent
from referee.tracking import foul_confidence as foul
from referee.tracking.odds import Claim, Conditions

# Seconds.
UNSEEN_WITHIN = 5.0  # before it is claimed, in which a card may have landed
SAME_MOVE = 0.25
ALL_BUT_LET_GO = 0.15  # before it is, from which a card may be said to have landed


def failed_condition(claim: Claim, conditions: Conditions, events: list[PlainEvent]) -> str | None:
    """None if the claim was true."""
    own = [event for event in events if (event.get("card"), event.get("pile")) == (str(claim.card), claim.pile)]
    near = (event for event in own if event["type"] != "take_back" and abs(event["t"] - claim.t) <= WINDOW)
    event = min(near, key=lambda event: abs(event["t"] - claim.t), default=None)
    first, *_, last = [*conditions] * 2
    match claim.question:
        case "spit" | "spit_in_centre_alone" | "spit_in_speed":
            return None if event and _is_a_spit(event) else first
        case "landed":
            return None if _lying_at(own, claim.t + ALL_BUT_LET_GO) else first
        case "unseen_beneath" | "unseen_on_top":
            above = (e["t"] for e in events if e.get("card") == str(claim.other) and abs(e["t"] - claim.t) <= WINDOW)
            landing = _lying_at(own, next(above, claim.t))
            return None if landing and landing["player"] == claim.player else first
    if event is None and foul.READ_RIGHTLY in conditions and _was_misread(claim, events):
        return foul.READ_RIGHTLY
    if event is None:
        others = (other for other in events if other["type"] == "move" and other["player"] == claim.player)
        in_a_run = claim.question == "tableau" and any(abs(other["t"] - claim.t) < SAME_MOVE for other in others)
        return foul.ON_THAT_CARD if in_a_run else first
    if (event.get("reason"), event["player"]) == (claim.question, claim.player):
        return None
    if claim.question == "rank":
        return _why_no_foul_of_rank(claim, event, events, any(conditions[foul.NO_RACE].values()))
    if claim.question == "lone_spit" and not (_is_a_spit(event) and event["player"] == claim.player):
        return foul.SPAT
    return foul.ON_THAT_CARD if claim.question == "tableau" else last


def _is_a_spit(event: PlainEvent) -> bool:
    return event["type"] == "spit" or event.get("reason") == "lone_spit"


def _lying_at(own: list[PlainEvent], t: float) -> PlainEvent | None:
    """The landing of a card that came to a pile shortly before `t`, and is still there."""
    before = [event for event in own if t - UNSEEN_WITHIN < event["t"] <= t]
    return before[-1] if before and before[-1]["type"] in LANDINGS else None


def _was_misread(claim: Claim, events: list[PlainEvent]) -> bool:
    """Whether another card was there at the time, and nothing happened to this one."""
    moves = [event for event in events if "card" in event and event.get("pile") == claim.pile]
    top = [event for event in moves if event["t"] <= claim.t + 2 * SAME_MOVE][-1:]
    is_never_played = not any(event.get("card") == str(claim.card) for event in events)
    at_that_moment = is_never_played and any(abs(event["t"] - claim.t) < SAME_MOVE for event in top)
    return at_that_moment or any(event["card"][:-1] == str(claim.card)[:-1] for event in top)


def _why_no_foul_of_rank(claim: Claim, event: PlainEvent, events: list[PlainEvent], nearly_late: bool) -> str:
    if _is_a_spit(event):
        return foul.NO_SPIT
    if event["type"] == "foul":
        return foul.WHOSE
    if event["type"] == "late" and nearly_late:
        return foul.NO_RACE
    top_was_misread = not any(other.get("card") == str(claim.other) for other in events)
    return foul.READ_RIGHTLY if top_was_misread else foul.ON_THAT_CARD
