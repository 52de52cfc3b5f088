"""Tells, from a trace, what the referee saw around an event, and what it weighed."""

import math
from collections.abc import Iterator

from referee.base.errors import InputError
from referee.judge.corrections import event_with_id
from referee.judge.events import CentreCard, Correction, Doubt, Event, Foul, Landing, SlapCall, TableauFoul, TakeBack
from referee.review.logged_match import LoggedMatch
from referee.speech.written import pile_name, reason_for, with_suits
from referee.storage.trace import read_trace
from referee.tracking.centre_moves import LIKELY, UNLIKELY
from referee.tracking.weighing import Reading, Weighing

BEFORE = 1.5  # seconds before an event, from which what was seen is told
ROUNDING = 0.002  # seconds
SAME_STRETCH = 0.25  # seconds between two lines of the trace in which something was read without a break
_CLAIMS = {
    "landed": "It landed on the pile.",
    "spit": "It was a spit.",
    "spit_in_centre_alone": "It was a spit.",
    "spit_in_speed": "It was a spit.",
    "unseen_beneath": "It landed unseen, just before another card.",
    "unseen_on_top": "It landed unseen.",
    "rank": "It was a foul: it did not fit.",
    "opponents_card": "It was a foul: it was the other player's card.",
    "lone_spit": "It was a foul: it was spat alone.",
    "tableau": "It was a foul: it may not go on that tableau pile.",
    "sixth_pile": "It was a foul: it made a sixth pile.",
}


def subject_of(match: LoggedMatch, number: int) -> Event:
    """The event as the referee logged it, or for a doubt the card that was doubted."""
    event = event_with_id(match.events, number)
    if not isinstance(line := match.as_written.get(number, event), Correction):
        event = line
    return match.as_written.get(event.target, event) if isinstance(event, Doubt) and event.target else event


def in_short(match: LoggedMatch, number: int) -> str:
    """For the players, from the log alone."""
    event = subject_of(match, number)
    match event:
        case SlapCall():
            return " ".join(_of_a_slap(event, match.players))
        case Landing(doubted=True):
            return "It seemed not to fit, but I could have missed or misread a card, so I accused nobody."
        case Foul() | TableauFoul():
            return f"{reason_for(event)} {_how_sure(event, match)}"
    return reason_for(event) or "This is what I saw."


def _how_sure(foul: Foul | TableauFoul, match: LoggedMatch) -> str:
    told = f"I was {math.floor(100 * foul.confidence)}% sure when I called it"
    later = match.final_confidences.get(foul.id)
    return f"{told}." if later is None else f"{told}, and {math.floor(100 * later)}% sure once the evidence was in."


def _of_a_slap(slap: SlapCall, players: tuple[str, str]) -> Iterator[str]:
    if slap.player is None:
        yield slap.why
        return
    first, other = players[slap.player], players[1 - slap.player]
    yield f"{first}'s hand came down on {pile_name(slap.pile, players)} at {slap.t:.2f} s."
    if slap.margin:
        yield f"{other}'s hand was {slap.margin:.2f} s behind{', on the same pile' * slap.contested}."
    elif not slap.contested:
        yield f"I did not see {other} reach that pile."
    if slap.underneath is not None:
        yield f"{players[slap.underneath]}'s hand lay underneath."


def explained(match: LoggedMatch, number: int) -> list[str]:
    """The working, from the trace."""
    event = subject_of(match, number)
    trace = read_trace(match.folder, event.t - BEFORE, event.decided + ROUNDING)
    try:
        return list(_explanation(event, trace))
    except (KeyError, TypeError, IndexError, ValueError):
        raise InputError(f"The trace in {match.folder} is not this version's: review the video again.") from None


def _explanation(event: Event, trace: list[Weighing]) -> Iterator[str]:
    card = _card_of(event)
    yield from ["", "What I saw", *(with_suits(line) for line in _seen(event, trace))]
    if card is None or not any(card in weighing["reported"] for weighing in trace):
        yield from ["", "No card moved in this event, so nothing was weighed for it."]
        return
    claims = {claim["question"]: claim for weighing in trace for claim in weighing["claims"] if claim["card"] == card}
    yield from ["", f"What I weighed about {with_suits(card)}"]
    for question, claim in claims.items():
        yield f"  {claim['chance']:6.1%}  {_CLAIMS[question]}"
        if len(claim["conditions"]) > 1:
            yield from (
                f"            {chance:6.1%}  that {condition}" for condition, chance in claim["conditions"].items()
            )
    if not claims:
        yield "  Nothing: the move was plainly seen, and the rules allow it."
    if event.type in ("foul", "doubt") or (isinstance(event, Landing) and event.doubted):
        yield from ["", "A claim needs all that is listed beneath it."]


def _card_of(event: Event) -> str | None:
    """By the name that the tracker had for it."""
    card = getattr(event, "read_as", None) or getattr(event, "card", None)
    return card and str(card)


def _seen(event: Event, trace: list[Weighing]) -> list[str]:
    """Each stretch in which something was read at the event's spots."""
    card = _card_of(event)
    spots = {f"pile {event.pile}"} if isinstance(event, CentreCard | TakeBack) else set()
    spots |= {seen["spot"] for weighing in trace for seen in weighing["seen"] if seen["card"] == card}
    stretches: list[tuple[str, list[float]]] = []
    for weighing in trace:
        for seen in (seen for seen in weighing["seen"] if seen["spot"] in spots or not spots):
            text = _in_words(seen)
            going_on = (
                times for other, times in stretches if other == text and weighing["t"] - times[-1] < SAME_STRETCH
            )
            if times := next(going_on, None):
                times.append(weighing["t"])
            else:
                stretches.append((text, [weighing["t"]]))
    return [f"  {times[0]:7.1f} to {times[-1]:5.1f} s  {text}" for text, times in stretches] or ["  No card."]


def _in_words(seen: Reading) -> str:
    state = (
        "let go" if seen["lying"] > LIKELY else "not lying there" if seen["lying"] < UNLIKELY else "perhaps still held"
    )
    return f"{'' if seen['whole'] else 'the corner of '}{seen['card']} at {seen['spot']}, {state}"
