"""What the correction form, static/correct.js, is given: each event that can be put right, and how."""

from collections.abc import Iterator, Sequence
from typing import Any

from referee.judge.amendments import corrections_in_force
from referee.judge.corrections import changeable
from referee.judge.events import Correction, Event, Slap, player_of
from referee.judge.rejudging import rejudged
from referee.judge.state import State
from referee.judge.state_changes import with_states
from referee.speech.written import sentence, shown


def correctable(lines: Sequence[Event]) -> dict[str, Any]:
    """`lines` are a log as it was written, before its corrections are applied."""
    events, state, _ = rejudged(lines)
    listed = [_entry(event, then, state.players) for _, event, then in with_states(events) if changeable(event)]
    return {
        "players": state.players,
        "inRound": state.in_round,
        "slapMissed": state.rounds > 0 and not state.in_round and state.slap is None and all(state.landings),
        "events": listed[::-1],
        "corrections": list(_corrections(lines, events, state.players))[::-1],
    }


def _entry(event: Event, state: State, players: tuple[str, str]) -> dict[str, Any]:
    card = getattr(event, "card", None)
    return {
        "id": event.id,
        "type": event.type,
        "t": event.t,
        "round": max(state.rounds + state.in_round, 1),
        "players": getattr(event, "players", None),
        "text": sentence(event, players),
        "changeable": sorted(changeable(event)),
        "waived": event.waived,
        "card": card and str(card),
        "player": player_of(event),
        "pile": getattr(event, "pile", None),
        "cards": getattr(event, "cards", None),
        "piles": [_pile(state, pile, players) for pile in (0, 1)],
    }


def _pile(state: State, pile: int, players: tuple[str, str]) -> str:
    """How the players can know a centre pile. Its size is theirs to guess until the round is over."""
    name, top = f"on {players[0]}'s {'right' if pile else 'left'}", state.top(pile)
    if top is None:
        return name
    cards = len(state.landings[pile])
    size = "" if state.in_round else f", about {cards} card{'s' * (cards > 1)}"
    return f"{name} ({shown(top.card)} on top{size})"


def _corrections(lines: Sequence[Event], events: Sequence[Event], players: tuple[str, str]) -> Iterator[dict[str, Any]]:
    """Those that are in force, and so can be undone."""
    # An added event takes the id of its correction, and so does whatever follows from it.
    as_called = {event.id: event for event in reversed(events)}
    as_called |= {line.id: line for line in lines if not isinstance(line, Correction)}
    for line in corrections_in_force(lines):
        subject = as_called.get(line.id if line.changes.add else line.target)
        if subject and not line.changes.undone:
            yield {"id": line.id, "t": subject.t, "text": f"{_verb(line, subject)}: {sentence(subject, players)}"}


def _verb(correction: Correction, subject: Event) -> str:
    changes = correction.changes
    verbs = {
        "Added": changes.add,
        "Overruled": changes.overruled or (isinstance(subject, Slap) and changes.player is not None),
        "Reinstated": changes.overruled is False,
        "Renamed": changes.players,
        "Removed": changes.removed,
        "Made a foul": changes.foul,
    }
    return next((verb for verb, holds in verbs.items() if holds), "Changed")
