"""What the play screen shows. In a round that is only what the players could see for themselves."""

import time
from collections.abc import Iterator
from itertools import islice
from typing import Any

from referee.judge.events import Accusation, CentreCard, Check, Deal, EarlySlap, Event, Note, Reminder, RoundEnd, Slap
from referee.judge.fields import pile_names
from referee.judge.plain_events import all_as_plain, as_plain
from referee.live.snapshot import Announcement, Snapshot
from referee.report.timeline import CALLS
from referee.voice.transcript import described

_LISTED = (*CALLS, "doubt", "check", "round_end", "match_end", "count")
MOST_LISTED, MOST_CARDS = 12, 8


def view(snapshot: Snapshot, after: int) -> dict[str, Any]:
    """`after` is the number of the last announcement that the page has had."""
    state, position = snapshot.state, snapshot.state.position
    laid = (event for event in reversed(snapshot.events) if isinstance(event, CentreCard))
    return {
        "match": snapshot.match_number,
        "players": state.players,
        "status": _status(snapshot),
        "now": snapshot.now,
        "paused": state.paused,
        "inRound": state.in_round,
        "over": state.phase == "over",
        "winner": state.winner,
        "round": state.rounds + state.in_round,
        "held": state.held,
        "exact": state.exact,
        "tableaus": [list(map(pile_names, side.tableau)) if state.in_round else [] for side in position.sides],
        "centre": [str(pile[-1]) if pile and state.in_round else None for pile in position.centre],
        "rounds": all_as_plain(event for event in snapshot.events if isinstance(event, RoundEnd)),
        "slap": state.slap and as_plain(state.slap),
        "laid": all_as_plain(islice(laid, MOST_CARDS)),
        "history": list(islice(_history(snapshot), MOST_LISTED)),
        "calls": [_call(announcement) for announcement in snapshot.announcements if announcement.number > after],
        "mirrored": bool(snapshot.layout and snapshot.layout.mirrored),
        "recording": state.recording,
        "film": not snapshot.from_camera,
        "folder": snapshot.folder and snapshot.folder.name,
        "notices": snapshot.notices,
        "loudspeaker": snapshot.has_loudspeaker,
    }


def overruling(event: Event, players: tuple[str, str]) -> dict[str, Any] | None:
    """What the overrule key would do to an event."""
    if event.waived:
        return {"label": "Let the call stand after all", "overrule": False}
    if isinstance(event, Slap) and event.player is not None:
        return {"label": f"Give the slap to {players[1 - event.player]}", "overrule": True}
    if isinstance(event, Accusation) and event.player is not None:
        return {"label": f"Overrule the call against {players[event.player]}", "overrule": True}
    if isinstance(event, Check):
        return {"label": "The cards are all right", "overrule": True}
    return None


def _call(announcement: Announcement) -> dict[str, Any]:
    return {
        "number": announcement.number,
        "kind": announcement.kind,
        "text": announcement.text,
        "urgent": announcement.urgent,
        "age": time.perf_counter() - announcement.made,
        "voice": None if announcement.sound is None else announcement.voiced_by,
        "beats": list(announcement.beats.items()),
    }


def _status(snapshot: Snapshot) -> str:
    state = snapshot.state
    troubles = {
        "paused": state.paused,
        "lost": snapshot.camera_lost,
        "finished": snapshot.film_ended,
        "blind": state.blind is not None,
        "checking": state.checking and state.in_round,
    }
    return next((status for status, holds in troubles.items() if holds), state.phase)


def _history(snapshot: Snapshot) -> Iterator[dict[str, Any]]:
    """Newest first."""
    players = snapshot.state.players
    reminded, this_round = set(), True
    for event in reversed(snapshot.events):
        this_round &= not isinstance(event, Deal)
        if isinstance(event, Reminder):
            reminded.add(event.target)
        spoken = event.id in reminded or (event.type in _LISTED and not (isinstance(event, EarlySlap) and event.void))
        warned = isinstance(event, Note) and event.reason == "small_cards"
        if (spoken or warned or event.corrected) and (text := described(event, players)):
            yield {
                "id": event.id,
                "type": event.type,
                "t": event.t,
                "text": text,
                "corrected": event.corrected,
                "replay": event.id in snapshot.replays,
                "overrule": overruling(event, players) if this_round else None,
            }
