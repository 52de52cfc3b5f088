"""What happened, in the order it happened."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from referee.base.clock import clock
from referee.judge.events import (
    Break,
    Correction,
    Deal,
    End,
    Event,
    MatchEnd,
    Note,
    RoundEnd,
    SettingsChanged,
    Start,
    Unreadable,
)
from referee.judge.holdings import ANY_HOLDING
from referee.judge.state import State
from referee.judge.state_changes import state_after, with_states
from referee.review.logged_match import LoggedMatch
from referee.rules.landings import UNKNOWN
from referee.speech.written import SENTENCES, reason_for

CALLS = ("foul", "false_start", "early_slap", "too_close", "slap")
MOST_NAMED = 8  # gaps or damaged lines, in a warning
_GROUPS = {
    "round": ("deal",),
    "call": CALLS,
    "result": ("round_end", "match_end"),
    "doubt": ("doubt", "note", "check", "found", "unreadable"),
    "play": ("spit", "play", "late", "take_back", "move"),
}
_GROUP_OF = {kind: group for group, kinds in _GROUPS.items() for kind in kinds}


@dataclass(frozen=True)
class Moment:
    event: Event
    group: str  # round, call, result, doubt, unseen or play
    text: str
    why: str = ""
    until: float | None = None
    mark: Literal["", "corrected", "added", "overruled", "removed"] = ""
    withdrawn: Event | None = None  # what the referee had logged, where that no longer stands

    @property
    def t(self) -> float:
        return self.event.t

    @property
    def type(self) -> str:
        return (self.withdrawn or self.event).type


class Round(NamedTuple):
    end: RoundEnd
    out_first: str  # a name, or why there is none


def moments(match: LoggedMatch) -> list[Moment]:
    found, since = [], None
    for before, event, state in with_states(match.events):
        if isinstance(event, Break) and state.break_reason and not before.break_reason:
            since = event
        elif isinstance(event, Break) and event.until is not None and not state.break_reason:
            found.append(_unseen(event, event.until))
        if since and (not state.break_reason or event is match.events[-1]):
            found.append(_unseen(since, event.t))
            since = None
        if moment := _moment(event, match):
            found.append(moment)
    return sorted(found, key=lambda moment: moment.t)


def _moment(event: Event, match: LoggedMatch) -> Moment | None:
    line = match.as_written.get(event.id, event)
    group, line_group = _GROUP_OF.get(event.type), _GROUP_OF.get(line.type)
    if event.waived and line_group:
        now = "" if event.type == line.type else f" It counts as fair: {match.sentence(event)}"
        why = f"{reason_for(line)} The players overruled this.{now}".strip()
        return Moment(event, line_group, match.sentence(line), why, mark="overruled", withdrawn=line)
    if line.type == "foul" and group == "play":
        why = f"After a correction this is no foul: {match.sentence(event)}"
        return Moment(event, "call", match.sentence(line), why, mark="overruled", withdrawn=line)
    if event.type in ("void", "resume") and line_group and (event.corrected or line_group == "call"):
        why = "The players say that this never happened." if event.corrected else "A correction has made this void."
        return Moment(event, line_group, match.sentence(line), why, mark="removed", withdrawn=line)
    if group is None:
        return None
    moment = Moment(event, group, match.sentence(event), reason_for(event))
    if not event.corrected:
        return moment
    if isinstance(line, Correction):
        return replace(moment, mark="added")
    return replace(moment, mark="corrected", why=f"{moment.why} I had logged: {match.sentence(line)}".strip())


def rounds(log: Sequence[Event]) -> list[Round]:
    found = []
    for before, event, _ in with_states(log):
        if isinstance(event, RoundEnd):
            unnamed = "neither: a jam" if before.claim and before.claim.cleared is None else "not seen"
            found.append(Round(event, unnamed if event.player is None else before.players[event.player]))
    return found


def speed_of(log: Sequence[Event]) -> float:
    """How many times slower than life the log's clock runs."""
    return log[0].speed if isinstance(log[0], Start) else 1


def matches_in(log: Sequence[Event]) -> Iterator[list[Event]]:
    """The events of each, after those that give its names and rules."""
    match: list[Event] = []
    dealt = False
    for event in log:
        if isinstance(event, Deal) and event.round == 1 and dealt:
            yield match
            match = [earlier for earlier in match if isinstance(earlier, Start | SettingsChanged)]
        dealt = dealt or isinstance(event, Deal)
        match.append(event)
    yield match


def matches_shown(log: Sequence[Event]) -> list[list[Event]]:
    """A video may run on into the next deal, which is no match of its own until a round of it is finished."""
    first, *later = matches_in(log)
    return [first, *(match for match in later if any(isinstance(event, RoundEnd | MatchEnd) for event in match))]


def results(log: Sequence[Event]) -> list[str]:
    """Of each match, numbered if there are several."""
    told = [result(state_after(match)) for match in matches_shown(log)]
    return told if len(told) == 1 else [f"Match {number}: {text}" for number, text in enumerate(told, 1)]


def result(state: State) -> str:
    players = state.players
    if state.phase == "over":
        return "The match is a draw" if state.winner is None else f"{players[state.winner]} wins the match"
    if not state.rounds:
        return "No round was finished"
    rounds = f"after {state.rounds} round{'s' * (state.rounds > 1)}"
    if state.held[0] == state.held[1] and state.count_uncertainty < ANY_HOLDING:
        return f"{'All' if state.exact else 'About'} level {rounds}"
    if state.score_is_unknown:
        return f"The score is not known {rounds}"
    return f"{players[state.held.index(min(state.held))]} {'leads' if state.exact else 'seems to lead'} {rounds}"


def nothing_was_read(log: Sequence[Event]) -> bool:
    states = [state for _, _, state in with_states(log) if state.in_round and state.rules.game == "spit"]
    faces = (card for state in states for row in state.turned_up for card in row if card != UNKNOWN)
    watched = any(state.reads_poorly or any(state.tableaus) for state in states)
    return watched and not any(faces) and not any(state.centre_cards for state in states)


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
    if nothing_was_read(log):
        said.append("A table was found, but not one card was read on it: try a plainer deck, or other weights.")
    if next((event.certainty for event in log if isinstance(event, Deal)), "known") == "unknown":
        said.append(
            "This begins after the match did, so the counts are guesses until you give those of the first deal."
        )
    gaps = [f"{clock(e.t)} to {clock(e.until)}" for e in log if isinstance(e, Break) and e.until is not None]
    if gaps:
        more = f" and {len(gaps) - MOST_NAMED} more" if len(gaps) > MOST_NAMED else ""
        said.append(f"The video has gaps, in which nothing was ruled: {', '.join(gaps[:MOST_NAMED])}{more}.")
    noted = {event.reason for event in log if isinstance(event, Note)}
    said += [SENTENCES[reason] for reason in ("small_cards", "strange_deck", "centre_alone") if reason in noted]
    return said + [event.why for event in log if isinstance(event, Unreadable)][:MOST_NAMED]


def _unseen(since: Break, until: float) -> Moment:
    return Moment(since, "unseen", f"{SENTENCES[since.type].removesuffix('.')}, until {clock(until)}.", until=until)
