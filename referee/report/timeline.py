"""What happened, in the order it happened."""

from collections.abc import Sequence
from dataclasses import dataclass

from referee.judge.events import Break, Deal, End, Event, Note, Play, Spit, Start, TableauMove, Unreadable
from referee.judge.fold import with_states
from referee.judge.state import State
from referee.voice.transcript import REMARKS, clock, described, reason_for

CALLS = ("foul", "false_start", "early_slap", "too_close", "slap")
MOST_NAMED = 8  # gaps or damaged lines, in a warning
_GROUPS = {
    "call": CALLS,
    "result": ("round_end", "match_end"),
    "doubt": ("doubt", "note", "check", "found", "unreadable"),
    "play": ("spit", "play", "late", "take_back", "move"),
}
_UNSEEN = {
    "blind": "I couldn't see the cards",
    "gap": "The video is damaged or missing",
    "camera_lost": "The camera was lost",
    "pause": "The game was paused",
    "restart": "The referee was not running",
    "reframed": "The picture changed",
}


@dataclass(frozen=True)
class Moment:
    event: Event
    group: str  # round, call, result, doubt, unseen or play
    text: str
    why: str = ""
    until: float | None = None

    @property
    def t(self) -> float:
        return self.event.t


def moments(log: Sequence[Event], players: tuple[str, str]) -> list[Moment]:
    found, since = [], None
    for before, event, state in with_states(log):
        if isinstance(event, Break) and state.blind and not before.blind:
            since = event
        elif isinstance(event, Break) and event.until is not None and not state.blind:
            found.append(_unseen(event, event.until))
        if since and (not state.blind or event is log[-1]):
            found.append(_unseen(since, event.t))
            since = None
        group = next((group for group, kinds in _GROUPS.items() if event.type in kinds), None)
        if isinstance(event, Deal):
            held = ", ".join(f"{name} {cards}" for name, cards in zip(players, event.cards, strict=True))
            found.append(Moment(event, "round", f"Round {event.round}: {held}"))
        elif group and (text := described(event, players)):
            if event.waived and isinstance(event, Play | Spit | TableauMove):
                found.append(Moment(event, "call", text, "The players overruled a call here."))
            else:
                found.append(Moment(event, group, text, reason_for(event)))
    return sorted(found, key=lambda moment: moment.t)


def speed_of(log: Sequence[Event]) -> float:
    """How many times slower than life the log's clock runs."""
    return log[0].speed if isinstance(log[0], Start) else 1


def outcome(log: Sequence[Event]) -> State:
    """The last match in which a round was finished: a video may run on into the next deal."""
    states = [state for _, _, state in with_states(log)]
    return next((state for state in reversed(states) if state.rounds or state.phase == "over"), states[-1])


def result(state: State) -> str:
    players = state.players
    if state.phase == "over":
        return "The match is a draw" if state.winner is None else f"{players[state.winner]} wins the match"
    if not state.rounds:
        return "No round was finished"
    rounds = f"after {state.rounds} round{'s' * (state.rounds > 1)}"
    if state.held[0] == state.held[1]:
        return f"All level {rounds}"
    return f"{players[state.held.index(min(state.held))]} {'leads' if state.exact else 'seems to lead'} {rounds}"


def warnings(log: Sequence[Event]) -> list[str]:
    """Why this is not all that happened, when it is not."""
    ends = (event for event in reversed(log) if isinstance(event, End) or event.type == "restart")
    end = next(ends, None)
    if not isinstance(end, End):
        said = [f"This report is partial: the log ends at {clock(log[-1].decided)}."]
    else:
        at = clock(end.t)
        said = {
            "finished": [],
            "abandoned": [f"The match was given up at {at}."],
            "cut": [f"This report is partial: the video is cut short or damaged, and could be read only up to {at}."],
            "stopped": [f"This report is partial: the referee was stopped at {at}."],
        }[end.reason]
    gaps = [f"{clock(e.t)} to {clock(e.until)}" for e in log if isinstance(e, Break) and e.until is not None]
    if gaps:
        more = f" and {len(gaps) - MOST_NAMED} more" if len(gaps) > MOST_NAMED else ""
        said.append(f"The video has gaps, in which nothing was ruled: {', '.join(gaps[:MOST_NAMED])}{more}.")
    if any(isinstance(event, Note) and event.reason == "small_cards" for event in log):
        said.append(REMARKS["small_cards"])
    return said + [event.why for event in log if isinstance(event, Unreadable)][:MOST_NAMED]


def _unseen(since: Break, until: float) -> Moment:
    return Moment(since, "unseen", f"{_UNSEEN[since.type]}, until {clock(until)}.", until=until)
