"""What happened, in the order it happened."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from referee.judge.events import Event
from referee.judge.state import State, after
from referee.voice.transcript import REMARKS, clock, described, reason_for

CALLS = ("foul", "false_start", "early_slap", "too_close", "slap")
_GROUPS = {
    "call": CALLS,
    "result": ("round_end", "match_end"),
    "doubt": ("doubt", "note", "check", "found"),
    "play": ("spit", "play", "late", "take_back", "move"),
}
# Players can do these once a film has ended.
_AFTERWARDS = ("correction", "count", "pause", "unpause", "settings", "void")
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
        return float(self.event["t"])


def with_states(story: Sequence[Event]) -> Iterator[tuple[State, Event, State]]:
    """Each event between the states before and after it."""
    before = State()
    for event in story:
        state = after(before, event)
        yield before, event, state
        before = state


def moments(story: Sequence[Event], players: tuple[str, str]) -> list[Moment]:
    found, since = [], None
    for before, event, state in with_states(story):
        if state.blind and not before.blind:
            since = event
        elif event["type"] == "gap" and not state.blind:
            found.append(_unseen(event, event["until"]))
        if since and (not state.blind or event is story[-1]):
            found.append(_unseen(since, event["t"]))
            since = None
        group = next((group for group, kinds in _GROUPS.items() if event["type"] in kinds), None)
        if event["type"] == "deal":
            held = ", ".join(f"{name} {cards}" for name, cards in zip(players, event["cards"], strict=True))
            found.append(Moment(event, "round", f"Round {event['round']}: {held}"))
        elif group and (text := described(event, players)):
            group = "call" if event.get("overruled") else group
            why = "The players overruled a foul here." if event.get("overruled") else reason_for(event)
            found.append(Moment(event, group, text, why))
    return sorted(found, key=lambda moment: moment.t)


def outcome(story: Sequence[Event]) -> State:
    """The last match in which a round was finished: a video may run on into the next deal."""
    states = [state for _, _, state in with_states(story)]
    return next((state for state in reversed(states) if state.rounds), states[-1])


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


def warnings(story: Sequence[Event]) -> list[str]:
    """Why this is not the whole story, when it is not."""
    last = next(event for event in reversed(story) if event["type"] not in _AFTERWARDS)
    at = clock(last["t"])
    said = {
        "finished": [],
        "abandoned": [f"The match was given up at {at}."],
        "cut": [f"This report is partial: the video is cut short or damaged, and could be read only up to {at}."],
        "stopped": [f"This report is partial: the referee was stopped at {at}."],
    }.get(last["reason"] if last["type"] == "end" else "", [f"This report is partial: the log ends at {at}."])
    if gaps := [f"{clock(event['t'])} to {clock(event['until'])}" for event in story if event["type"] == "gap"]:
        listed = ", ".join(gaps[:8]) + f" and {len(gaps) - 8} more" * (len(gaps) > 8)
        said.append(f"The video has gaps, in which nothing was ruled: {listed}.")
    if any(event.get("reason") == "small_cards" for event in story):
        said.append(REMARKS["small_cards"])
    return said


def _unseen(since: Event, until: float) -> Moment:
    return Moment(since, "unseen", f"{_UNSEEN[since['type']]}, until {clock(until)}.", until=until)
