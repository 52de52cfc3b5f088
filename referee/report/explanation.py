"""Tells, from a trace, what the referee saw around an event, which explanations competed, and why one won."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from referee.errors import InputError
from referee.judge.corrections import event_with_id
from referee.judge.events import CentreCard, Correction, Doubt, Event, Foul, Landing, SlapCall, TableauFoul, TakeBack
from referee.record.logged_match import LoggedMatch
from referee.record.trace import read_trace
from referee.tracking.reporting import SURE
from referee.tracking.weighing import Confidence, Explanation, Weighing
from referee.voice.transcript import reason_for, shown, with_suits

BEFORE = 1.5  # seconds before an event, from which what was seen is told
ROUNDING = 0.002  # seconds
MOST_RIVALS = 5
SAME_STRETCH = 0.25  # seconds between two lines of the trace in which something was read without a break
WORTH_MENTIONING = 0.3  # of cost


@dataclass
class Contender:
    """All the explanations that agree on what became of one card."""

    text: str
    most_share: float = 0.0  # that they ever had
    share: float = 0.0  # when the event was decided
    last: tuple[float, Explanation, Explanation] | None = None  # when they last ran, their best, and the winner's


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
            return f"{reason_for(event)} I was {math.floor(100 * event.confidence)}% sure when I called it."
    return reason_for(event) or "This was the likeliest explanation of what I saw."


def _of_a_slap(slap: SlapCall, players: tuple[str, str]) -> Iterator[str]:
    if slap.player is None:
        yield slap.why
        return
    first, other = players[slap.player], players[1 - slap.player]
    yield f"{first}'s hand came down on the pile on {players[0]}'s {('left', 'right')[slap.pile]} at {slap.t:.2f} s."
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
        return list(_explanation(event, trace, match.players))
    except (KeyError, TypeError, IndexError, ValueError):
        raise InputError(f"The trace in {match.folder} is not this version's: review the video again.") from None


def _explanation(event: Event, trace: list[Weighing], players: tuple[str, str]) -> Iterator[str]:
    yield from ["", "What I saw", *(with_suits(line) for line in _seen(event, trace))]
    card = _card_of(event)
    decided = next((weighing for weighing in reversed(trace) if card in weighing["reported"]), None)
    if decided is None or card is None:
        yield from ["", "No card moved in this event, so no explanations competed for it."]
        return
    winner, *rivals = _contenders(card, [weighing for weighing in trace if weighing["t"] <= decided["t"]])
    yield from ["", f"What may have become of {shown(card)}", "     at most  in the end"]
    for number, contender in enumerate([winner, *rivals[:MOST_RIVALS]], 1):
        text = with_suits(contender.text).format(*players)
        yield f"  {number}. {contender.most_share:7.1%}  {contender.share:10.1%}  It {text}."
    yield from ["", "Why the first won (an explanation that costs 2.3 more is ten times less likely)"]
    for number, rival in enumerate(rivals[:MOST_RIVALS], 2):
        yield f"  {number}. {with_suits(_why_it_lost(rival))}"
    if not rivals:
        yield "  Nothing else came near enough to be weighed."
    if event.type in ("foul", "doubt") or (isinstance(event, Landing) and event.doubted):
        sure = Confidence(*decided["reported"][card])
        yield ""
        yield (
            f"Confidence {sure.total:.3f}: {sure.share:.3f} of the probability holds it, "
            f"{sure.read_rightly:.3f} that the cards were read rightly, {sure.our_game:.3f} that this is our game. "
            f"A foul is called at {SURE}."
        )


def _card_of(event: Event) -> str | None:
    """By the name that the tracker had for it."""
    card = getattr(event, "read_as", None) or getattr(event, "card", None)
    return card and str(card)


def _seen(event: Event, trace: list[Weighing]) -> list[str]:
    """Each stretch in which something was read at the event's spots."""
    card = _card_of(event)
    spots = {f"pile {event.pile}"} if isinstance(event, CentreCard | TakeBack) else set()
    spots |= {seen["spot"] for weighing in trace for seen in weighing["seen"] if seen["what"] == card}
    stretches: list[tuple[str, list[float]]] = []
    for weighing in trace:
        for seen in (seen for seen in weighing["seen"] if seen["spot"] in spots or not spots):
            text = f"{seen['what']} at {seen['spot']}" + (f", {seen['hold']}" if seen["hold"] else "")
            going_on = (
                times for other, times in stretches if other == text and weighing["t"] - times[-1] < SAME_STRETCH
            )
            if times := next(going_on, None):
                times.append(weighing["t"])
            else:
                stretches.append((text, [weighing["t"]]))
    return [f"  {times[0]:7.1f} to {times[-1]:5.1f} s  {text}" for text, times in stretches] or ["  No card."]


def _contenders(card: str, trace: list[Weighing]) -> list[Contender]:
    """The winner first, and then the rest by the most share that each ever had."""
    won = _fate(card, trace[-1]["explanations"][0])
    contenders: dict[str, Contender] = {}
    for weighing in trace:
        alike: dict[str, list[Explanation]] = defaultdict(list)
        for one in weighing["explanations"]:
            alike[_fate(card, one)].append(one)
        if won not in alike:
            continue
        for fate, group in alike.items():
            contender = contenders.setdefault(fate, Contender(fate))
            share = sum(one["share"] for one in group)
            contender.most_share = max(contender.most_share, share)
            contender.share = share if weighing is trace[-1] else 0.0
            contender.last = (weighing["t"], group[0], alike[won][0])
    return sorted(contenders.values(), key=lambda contender: (contender.text != won, -contender.most_share))


def _fate(card: str, one: Explanation) -> str:
    moves = [move["text"] for move in one["moves"] if move["card"] == card]
    return ", and then ".join(moves) or (
        "was only in a hand" if card in one["in_hand"] else "was misread, or did not move"
    )


def _why_it_lost(rival: Contender) -> str:
    assert rival.last
    t, loser, winner = rival.last
    behind = loser["cost"] - winner["cost"]
    moves = sum(move["cost"] for move in loser["moves"]) - sum(move["cost"] for move in winner["moves"])
    parts = {"for its moves": moves}
    for what, paid in loser["unexplained"].items():
        parts[f"for reading {what} where it had something else"] = paid - winner["unexplained"].get(what, 0)
    missing = ", ".join(card for card in loser["in_hand"] if card not in winner["in_hand"])
    rest = (
        f"for {missing} being seen nowhere, and the like" if missing else "for what went unseen, and whose hand it was"
    )
    parts[rest] = behind - sum(parts.values())
    told = "; ".join(f"{cost:+.1f} {why}" for why, cost in parts.items() if abs(cost) >= WORTH_MENTIONING)
    return f"At {t:.1f} s it cost {behind:.1f} more: {told or 'there was little between them'}."
