"""What the play screen shows. In a round that is only what the players could see for themselves."""

import time
from collections.abc import Iterator
from itertools import islice
from typing import Any

from referee.judge.corrections import ACCUSATIONS
from referee.judge.events import LANDINGS, Event
from referee.live.evening import Evening
from referee.live.match import Match
from referee.report.story import CALLS
from referee.voice.transcript import described

_LISTED = (*CALLS, "doubt", "check", "round_end", "match_end", "count")
MOST_LISTED, MOST_CARDS = 12, 8


def view(evening: Evening, after: int) -> dict[str, Any]:
    match, announcer = evening.match, evening.announcer
    state, story, watcher = match.state, match.referee.log.story, match.pipeline.watcher
    calls = [
        {
            "number": call.number,
            "kind": call.kind,
            "text": call.text,
            "urgent": call.urgent,
            "age": time.perf_counter() - call.made,
            "voice": None if call.sound is None else call.voiced_by,
            "beats": list(call.beats.items()),
        }
        for call in list(announcer.calls)
        if call.number > after
    ]
    laid = (e for e in reversed(story) if e["type"] in (*LANDINGS, "found") and e["pile"] is not None)
    return {
        "match": evening.number,
        "players": state.players,
        "status": _status(evening),
        "now": match.referee.log.now,
        "paused": state.paused,
        "inRound": state.in_round,
        "over": state.phase == "over",
        "winner": state.winner,
        "round": state.rounds + state.in_round,
        "held": state.held,
        "exact": state.exact,
        "tableaus": state.tableaus if state.in_round else [[], []],
        "centre": [pile[-1]["card"] if pile and state.in_round else None for pile in state.centre],
        "rounds": [event for event in story if event["type"] == "round_end"],
        "slap": state.slap,
        "laid": list(islice(laid, MOST_CARDS)),
        "history": list(islice(_history(match), MOST_LISTED)),
        "calls": calls,
        "mirrored": bool(watcher and watcher.layout.mirrored),
        "recording": match.recording is not None,
        "film": not evening.source.live,
        "folder": match.folder and match.folder.name,
        "notices": evening.notices,
        "loudspeaker": announcer.speaker is not None,
    }


def overruling(event: Event, players: tuple[str, str]) -> dict[str, Any] | None:
    """What the overrule key would do to an event."""
    if event["type"] == "slap" and event["player"] is not None:
        return {"label": f"Give the slap to {players[1 - event['player']]}", "overrule": True}
    if event["type"] in ACCUSATIONS and event["player"] is not None:
        return {"label": f"Overrule the call against {players[event['player']]}", "overrule": True}
    if event["type"] == "check":
        return {"label": "The cards are all right", "overrule": True}
    if event.get("waived"):
        return {"label": "Let the call stand after all", "overrule": False}
    return None


def _status(evening: Evening) -> str:
    state = evening.match.state
    if state.paused or evening.camera_lost or evening.finished:
        return "paused" if state.paused else "lost" if evening.camera_lost else "finished"
    return "blind" if state.blind else "checking" if state.checking and state.in_round else state.phase


def _history(match: Match) -> Iterator[dict[str, Any]]:
    """Newest first."""
    players = match.state.players
    reminded, this_round = set(), True
    for event in reversed(match.referee.log.story):
        kind = event["type"]
        this_round &= kind != "deal"
        if kind == "reminder":
            reminded.add(event["target"])
        spoken = event["id"] in reminded or (kind in _LISTED and not event.get("void"))
        if spoken or event.get("reason") == "small_cards" or event.get("overruled") or event.get("corrected"):
            yield {
                "id": event["id"],
                "type": kind,
                "t": event["t"],
                "text": described(event, players),
                "corrected": event.get("corrected", False),
                "replay": match.replay.has(event["id"]),
                "overrule": overruling(event, players) if this_round else None,
            }
