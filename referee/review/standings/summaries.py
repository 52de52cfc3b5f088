"""The little that the standings need of each log."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from referee.base.errors import InputError
from referee.judge.events import Event, MatchEnd, RoundEnd
from referee.judge.state_changes import state_after, with_states
from referee.review.logged_match import read_match
from referee.review.report.figures import Figures, Performance
from referee.review.report.timeline import matches_in, result
from referee.storage.identity import Identity


@dataclass(frozen=True)
class Result:
    """Of one match."""

    folder: str  # its name
    played: datetime
    players: tuple[str, str]
    headline: str
    finished: bool
    winner: int | None
    rounds: int
    from_the_start: bool  # so that those are all its rounds
    unsure: bool  # cards went unseen, so the counts and the winner may be wrong
    corrected: bool
    performances: tuple[Performance, Performance]


@dataclass(frozen=True)
class Summary:
    """Of one log. A video may hold several matches, and a log in which no card was laid holds none."""

    played: datetime | None = None
    players: tuple[str, ...] = ()
    video_name: str | None = None
    results: tuple[Result, ...] = ()
    trouble: str | None = None  # why it cannot be read
    identity: Identity | None = None


def summary_of(folder: Path) -> Summary:
    try:
        match = read_match(folder)
    except InputError as error:
        return Summary(trouble=str(error))
    results = (_result(folder.name, match.played, events) for events in matches_in(match.events))
    return Summary(
        match.played, match.players, match.video_name, tuple(filter(None, results)), None, Identity.of(match.lines)
    )


def _result(folder: str, played: datetime, events: list[Event]) -> Result | None:
    state = state_after(events)
    finished = state.phase == "over"
    if not state.begun and not finished:
        return None
    ends = [event for event in events if isinstance(event, MatchEnd)]
    figures = Figures(events)
    return Result(
        folder=folder,
        played=played,
        players=state.players,
        headline=result(state),
        finished=finished,
        winner=state.winner,
        rounds=state.rounds,
        from_the_start=_is_from_the_start(events),
        unsure=not ends[-1].sure if finished else bool(state.rounds) and not state.exact,
        corrected=any(event.corrected or event.waived for event in events),
        performances=(figures.of(0), figures.of(1)),
    )


def _is_from_the_start(events: list[Event]) -> bool:
    """Whether the first round that was seen began with the cards that a match begins with."""
    first = next((before for before, event, _ in with_states(events) if isinstance(event, RoundEnd)), None)
    return first is not None and first.certainty != "unknown" and first.held == first.rules.first_deal
