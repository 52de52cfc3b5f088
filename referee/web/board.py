"""What the play screen shows. In a round that is only what the players could see for themselves."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from typing import Any

from referee.judge.changes import Changes
from referee.judge.corrections import changeable
from referee.judge.events import CentreCard, Deal, Doubt, Event, MatchEnd, Note, RoundEnd, TableauFoul
from referee.judge.fields import pile_names
from referee.judge.plain_events import all_as_plain
from referee.live.headlines import cure, headline, slowness, standing
from referee.live.overruling import Overruling, of_the_last_call, undoing
from referee.live.snapshot import PHONE, Snapshot
from referee.speech.spoken import announced_calls
from referee.speech.written import sentence
from referee.storage.archive import Past

_WARNINGS = ("small_cards", "strange_deck", "no_slap_seen")
MOST_LISTED = 12


def view(snapshot: Snapshot) -> dict[str, Any]:
    state, position, phone = snapshot.state, snapshot.state.position, snapshot.phone
    trial = snapshot.rehearsal
    return {
        "match": snapshot.match_number,
        "players": state.players,
        "headline": headline(snapshot)._asdict(),
        "standing": standing(state)._asdict(),
        "now": snapshot.now,
        "paused": state.paused,
        "begun": state.begun,
        "inRound": state.in_round,
        "over": state.phase == "over",
        "tableaus": [list(map(pile_names, side.tableau)) if state.in_round else [] for side in position.sides],
        "centre": [str(pile[-1]) if pile and state.in_round else None for pile in position.centre],
        "rounds": all_as_plain(event for event in snapshot.events if isinstance(event, RoundEnd)),
        "history": [_listed(event, snapshot) for event in islice(_calls(snapshot), MOST_LISTED)],
        "doubts": [_listed(event, snapshot) for event in islice(_doubts(snapshot), MOST_LISTED)],
        "goingBack": _going_back(snapshot),
        "overrule": as_button(of_the_last_call(snapshot)),
        "undo": as_button(undoing(snapshot)),
        "offer": _offer(snapshot.offer) if snapshot.offer else None,
        "firstDeal": state.prior_holdings.held if _must_ask_for_the_deal(snapshot) else None,
        "rehearsal": trial and {"verdict": trial.verdict, "passed": trial.passed, "hasCase": trial.case is not None},
        "regulars": snapshot.regulars,
        "settings": snapshot.settings.as_json(),
        "camera": snapshot.device.name,
        "hasPicture": snapshot.frame is not None and not snapshot.camera_lost,
        "phone": phone and asdict(phone),
        "cure": cure(snapshot) if snapshot.camera_lost and not phone else "",
        "slow": slowness(snapshot),
        "mirrored": bool(snapshot.layout and snapshot.layout.mirrored),
        "recording": state.recording,
        "film": not snapshot.from_camera,
        "folder": snapshot.folder and snapshot.folder.name,
        "notices": snapshot.notices,
        "loudspeaker": snapshot.has_loudspeaker or snapshot.voiced_by == PHONE,
    }


def as_button(overruling: Overruling | None) -> dict[str, Any] | None:
    if overruling is None:
        return None
    return {"label": overruling.label, "id": overruling.id, "changes": overruling.changes.model_dump(exclude_none=True)}


def verdicts_on(event: Event) -> list[dict[str, Any] | None]:
    """The two buttons that settle a doubt."""
    if not isinstance(event, Doubt) or "foul" not in changeable(event):
        return []
    fine = Overruling("It was fine", event.id, Changes(removed=True))
    foul = Overruling("It was a foul", event.id, Changes(foul=True))
    return [as_button(fine)] if event.player is None else [as_button(fine), as_button(foul)]


def _going_back(snapshot: Snapshot) -> list[dict[str, Any]]:
    """The cards of the stop that is going on, with a tick for each that has gone back."""
    state = snapshot.state
    awaited = [card.id for card in state.going_back]
    gone = dict.fromkeys(number for ruling in state.rulings for number in ruling.cards if number not in awaited)
    cards = (
        {event.id: event for event in snapshot.events if isinstance(event, CentreCard | TableauFoul)} if awaited else {}
    )
    return [
        {"card": str(cards[number].card), "player": cards[number].player, "back": number in gone}
        for number in (*gone, *awaited)
        if number in cards
    ]


def _must_ask_for_the_deal(snapshot: Snapshot) -> bool:
    state = snapshot.state
    return snapshot.from_camera and state.in_round and not state.rounds and state.certainty != "known"


def _offer(past: Past) -> dict[str, Any]:
    state = past.state
    return {
        "players": state.players,
        "round": state.rounds + 1,
        "standing": standing(state).title if state.rounds else None,
        "when": past.ended.timestamp(),
    }


def _calls(snapshot: Snapshot) -> Iterator[Event]:
    """Newest first."""
    called = {call.id for call in announced_calls(snapshot.events)}
    for event in reversed(snapshot.events):
        warned = isinstance(event, Note | Doubt) and event.reason in _WARNINGS
        if event.id in called or isinstance(event, RoundEnd | MatchEnd) or warned or event.corrected:
            yield event


def _doubts(snapshot: Snapshot) -> Iterator[Event]:
    """This round's, newest first."""
    for event in reversed(snapshot.events):
        if isinstance(event, Deal):
            return
        if isinstance(event, Doubt) and event.reason != "no_slap_seen":
            yield event


def _listed(event: Event, snapshot: Snapshot) -> dict[str, Any]:
    return {
        "id": event.id,
        "type": event.type,
        "t": event.t,
        "text": sentence(event, snapshot.state.players),
        "corrected": event.corrected,
        "verdicts": verdicts_on(event),
        "replay": bool(snapshot.replays.get(event.id)),
    }
