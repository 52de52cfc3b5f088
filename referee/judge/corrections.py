"""The players have the last word. A correction is a new line, and the lines it bears on are read differently."""

from collections.abc import Mapping, Sequence
from typing import Any

from referee.errors import InputError
from referee.judge.events import LANDINGS, Event, card_of
from referee.judge.results import counted, round_result, what_follows
from referee.judge.state import State, after
from referee.rules.cards import NUMBERS
from referee.rules.fitting import builds, fits
from referee.rules.names import standard_name

ACCUSATIONS = ("foul", "late", "false_start", "early_slap")
_GROUNDS = ("reason", "why", "confidence", "doubted", "owner")
_BETWEEN_MATCHES = ("correction", "end", "settings", "pause", "unpause", "restart", "camera_lost", "camera_back")


def correction(story: Sequence[Event], target: int, wish: Mapping[str, Any]) -> Event:
    """The fields of a `correction`. `wish` has one of `overrule`, `card`, `winner` or `cards`."""
    event = next((event for event in story if event["id"] == target), None)
    if event is None:
        raise InputError(f"There is no event {target}: give an id from the report or events.csv.")
    match event["type"], dict(wish):
        case "slap", {"overrule": True} if event["player"] is not None:
            changes: Event = {"player": 1 - event["player"]}
        case kind, {"overrule": True} if kind in (*ACCUSATIONS, "check"):
            changes = {"overruled": True}
        case _, {"overrule": False} if event.get("waived"):
            changes = {"overruled": False}
        case _, {"overrule": True} if event.get("waived"):
            raise InputError(f"Event {target} is already overruled: give --reinstate to let the call stand after all.")
        case "slap", {"winner": 0 | 1 as player}:
            changes = {"player": int(player)}
        case kind, {"card": str(text)} if kind in (*LANDINGS, "found", "move"):
            if (card := standard_name(text)) not in NUMBERS:
                raise InputError(f"{text[:20]!r} is not a card: write one like AS, 10H or QD.")
            changes = {"card": card}
        case "round_end", {"cards": [int(first), int(second)]}:
            if first + second != 52 or min(first, second) < 0:
                raise InputError(f"{first} and {second} do not make a deck: give two counts that add up to 52.")
            changes = {"cards": [first, second]}
        case kind, _:
            raise InputError(
                f"Event {target} ({kind}) cannot be corrected that way: overrule a call, rename a card that was laid, "
                "name a slap's winner, or give the counts at a round's end."
            )
    return {"target": event["id"], "changes": changes}


def corrected(events: Sequence[Event]) -> list[Event]:
    """The log as it would be had the referee been right."""
    changes: dict[int, Event] = {}
    for event in events:
        if event["type"] == "correction":
            changes.setdefault(event["target"], {}).update(event["changes"])
    if not changes:
        return list(events)
    state, story, first = State(), [], min(changes)
    for event in events:
        if event["id"] >= first:
            own = {key: value for key, value in changes.get(event["id"], {}).items() if value is not False}
            if own == {"player": event.get("player")}:  # a slap that was given away, and then back
                own = {}
            event = _amended(state, event, own) | ({"corrected": True} if own else {})
            event |= {"waived": True} if own.get("overruled") else {}
        state = after(state, event)
        story.append(event)
    return story


def _amended(state: State, event: Event, changes: Event) -> Event:
    if state.phase == "over" and event["type"] not in _BETWEEN_MATCHES and event.get("round") != 1:
        return {"type": "void"} | {
            key: event[key] for key in ("t", "decided", "id")
        }  # the match turns out to have ended
    match event["type"]:
        case kind if kind in LANDINGS and event["pile"] is not None:
            return _landing(state, event, changes)
        case "foul":
            event = event | changes
            allowed = event["reason"] == "tableau" and builds(state.rules, card_of(event["card"]), card_of(event["on"]))
            return _cleared(event, "move") if allowed or changes.get("overruled") else event
        case "take_back":
            lying = state.centre[event["pile"]][::-1][event.get("under", 0) :][:1]
            return event | {"card": lying[0]["card"]} if lying and lying[0].get("corrected") else event
        case "false_start" | "early_slap" | "check" if changes.get("overruled"):
            return event | {"type": "note", "reason": "overruled"}
        case "slap" if changes.get("player", event["player"]) != event["player"]:
            return event | changes | {"why": "The players settled this slap.", "confidence": 1.0}
        case "round_end":
            return event | (counted(changes["cards"], 0) | {"counted": True} if changes else round_result(state))
        case "next_deal" | "match_end":
            kind, fields = what_follows(state)
            return {"type": kind, "t": event["t"], **fields, "decided": event["decided"], "id": event["id"]}
        case "deal" if state.rounds and state.phase != "over":
            return event | {"round": state.rounds + 1, "cards": list(state.held)}
    return event | changes


def _landing(state: State, event: Event, changes: Event) -> Event:
    """A correction can clear a player, but never accuses one after the fact."""
    beneath = state.centre[event["pile"]][::-1][event.get("under", 0) :][:1]
    amended = event | changes | ({"on": beneath[0]["card"]} if beneath else {})
    if changes.get("overruled"):
        return _cleared(amended, "spit" if event.get("reason") == "lone_spit" else "play")
    reread = (amended["card"], amended.get("on")) != (event["card"], event.get("on"))
    if not reread or not beneath or event["type"] == "spit" or event.get("reason", "rank") != "rank":
        return amended
    if fits(state.rules, card_of(amended["card"]), card_of(amended["on"])):
        return _cleared(amended, "play")
    if event["type"] == "play":
        return amended | {"doubted": True}
    return amended | {"why": event["why"].replace(event["card"], amended["card"]).replace(event["on"], amended["on"])}


def _cleared(event: Event, kind: str) -> Event:
    kept = {key: value for key, value in event.items() if key not in _GROUNDS}
    return kept | {"type": kind} | ({"overruled": True} if event["type"] == "foul" else {})
