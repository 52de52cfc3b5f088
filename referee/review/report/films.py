"""The report's films that are no evidence for a call: the highlights, and each turning point."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from referee.engine.table_view import TableView
from referee.judge import events
from referee.judge.events import Event
from referee.judge.state import State
from referee.judge.state_changes import with_states
from referee.review.advice.turning_points import TurningPoint
from referee.review.logged_match import LoggedMatch
from referee.review.report.evidence import CLIP_AFTER, CLIP_BEFORE, Cut, Shot, race_margin
from referee.review.report.games import Game

HIGHLIGHTS = "highlights"
SHORTEST_RUN = 3  # cards

# Seconds at the table.
HIGHLIGHTS_LAST = 30.0
LONGEST_RUN = 9.0
RUN_PAUSES = 2.0  # at most, between its cards

Film = tuple[Cut, ...]


def films_of(match: LoggedMatch, games: Sequence[Game]) -> dict[str, Film]:
    """By name. One is left out if the log does not say where the table was."""
    points = (point for game in games for lesson in game.lessons for point in lesson.points)
    films = {name_of(point): tuple(_cut(point.state, point.t, point.t)) for point in points}
    return {name: film for name, film in ({HIGHLIGHTS: _highlights(match)} | films).items() if film}


def name_of(point: TurningPoint) -> str:
    return f"turn-{point.player}-{round(1000 * point.t)}"


def _highlights(match: LoggedMatch) -> Film:
    """The best run, the closest race, and as many slaps as fit, the last first. They are shown in their order."""
    steps = list(with_states(match.events))
    slaps = (
        cut
        for before, event, _ in reversed(steps)
        if isinstance(event, events.Slap)
        for cut in _cut(before, event.t, event.t, match.sentence(event))
    )
    chosen, seconds_left = [], HIGHLIGHTS_LAST * steps[-1][2].speed
    for cut in (*_best_run(steps), *_closest_race(steps), *slaps):
        if (seconds_left := seconds_left - (cut.until - cut.since)) >= 0:
            chosen.append(cut)
    return tuple(sorted(chosen, key=lambda cut: cut.since))


def _best_run(steps: Sequence[tuple[State, Event, State]]) -> Iterator[Cut]:
    runs: list[list[tuple[events.Landing, State]]] = []
    landings = [(event, before) for before, event, _ in steps if isinstance(event, events.Landing)]
    for player, laid in groupby(landings, lambda pair: pair[0].player if isinstance(pair[0], events.Play) else None):
        for number, (card, state) in enumerate(laid if player is not None else ()):
            if not number or card.t - runs[-1][-1][0].t > RUN_PAUSES * state.speed:
                runs.append([])
            runs[-1].append((card, state))
    if len(run := max(runs, key=len, default=[])) >= SHORTEST_RUN:
        (first, state), (last, _) = run[0], run[-1]
        caption = f"{state.players[first.player or 0]} lays {len(run)} cards in a row."
        yield from _cut(
            state, max(first.t, last.t - (LONGEST_RUN - CLIP_BEFORE - CLIP_AFTER) * state.speed), last.t, caption
        )


def _closest_race(steps: Sequence[tuple[State, Event, State]]) -> Iterator[Cut]:
    lost = ((event, before) for before, event, _ in steps if isinstance(event, events.Late))
    races = [(margin, late, state) for late, state in lost if (margin := race_margin(late, state)) is not None]
    for margin, late, state in sorted(races, key=lambda race: race[0])[:1]:
        yield from _cut(state, late.t, late.t, f"The closest race, by {margin:.2f} s.")


def _cut(state: State, first: float, last: float, caption: str = "") -> Iterator[Cut]:
    if state.layout and (table := TableView.logged(state.layout).table_outline()):
        yield Cut(
            Shot("", first, table=table), first - CLIP_BEFORE * state.speed, last + CLIP_AFTER * state.speed, caption
        )
