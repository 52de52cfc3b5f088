"""What an Overrule button would change, in words that name it."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.judge.amendments import corrections_in_force
from referee.judge.changes import Changes
from referee.judge.events import Check, Deal, EarlySlap, Event, FalseStart, Foul, Late, Slap, TableauFoul, player_of
from referee.live.snapshot import Snapshot
from referee.speech.spoken import announced_calls
from referee.speech.written import shown

UNDONE_WITHIN = 30  # seconds for which the key that overruled a call undoes that, whatever has been called since


class Overruling(NamedTuple):
    label: str
    id: int  # of the event to correct
    changes: Changes


def overruling(event: Event, players: tuple[str, str]) -> Overruling | None:
    player = player_of(event)
    if event.waived:
        return Overruling(f"Reinstate {_call(event, players)}", event.id, Changes(overruled=False))
    if isinstance(event, Slap) and player is not None:
        return Overruling(
            f"Give the slap to {players[1 - player]}", event.id, Changes(player=1 - player, pile=event.pile)
        )
    if isinstance(event, Check):
        return Overruling("The cards are all right", event.id, Changes(overruled=True))
    if isinstance(event, Foul | TableauFoul | Late | FalseStart | EarlySlap) and player is not None:
        return Overruling(f"Overrule {_call(event, players)}", event.id, Changes(overruled=True))
    return None


def of_the_last_call(snapshot: Snapshot) -> Overruling | None:
    """Only this round's calls count, and only those that the players were told of."""
    calls = reversed(announced_calls(_this_round(snapshot.events)))
    return next(filter(None, (overruling(call, snapshot.state.players) for call in calls)), None)


def undoing(snapshot: Snapshot) -> Overruling | None:
    """Withdraws the latest correction, if that overruled a call a moment ago."""
    latest = next(reversed(corrections_in_force(snapshot.events)), None)
    if latest is None or snapshot.now - latest.decided > UNDONE_WITHIN:
        return None
    players, undo = snapshot.state.players, Changes(undone=True)
    match next((event for event in snapshot.events if event.id == latest.target), None):
        case Slap(player=int(player)) if latest.changes.player is not None:
            return Overruling(f"Undo: give the slap back to {players[1 - player]}", latest.id, undo)
        case event if event and latest.changes.overruled:
            return Overruling(f"Undo: reinstate {_call(event, players)}", latest.id, undo)
    return None


def _this_round(events: Sequence[Event]) -> Sequence[Event]:
    deals = [number for number, event in enumerate(events) if isinstance(event, Deal)]
    return events[max(deals, default=0) :]


def _call(event: Event, players: tuple[str, str]) -> str:
    player, card, on = player_of(event), getattr(event, "card", None), getattr(event, "on", None)
    if player is None:
        return "the check"
    if card is None:
        return f"{players[player]}'s {event.type.replace('_', ' ')}"
    return f"{players[player]}'s {shown(card)}" + (f" on {shown(on)}" if on else "")
