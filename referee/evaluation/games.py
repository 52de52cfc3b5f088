"""Compares a log with the true events of a game."""

from collections import Counter

from referee.judge.events import LANDINGS, Event

WINDOW = 1.5  # seconds between a true event and its report
_KINDS: dict[str, tuple[tuple[str, ...], tuple[str, ...], float]] = {
    "landings": (LANDINGS, ("card", "pile", "player"), WINDOW),
    "fouls": (("foul", "false_start"), ("type", "pile", "player"), WINDOW),
    "take_backs": (("take_back",), ("pile", "player"), WINDOW),
    "moves": (("move",), ("card", "player"), WINDOW),
    "slaps": (("slap",), ("player", "pile"), WINDOW),
    "rounds": (("round_end",), ("player",), 10),
    "counts": (("round_end",), ("player", "cards"), 10),
    "winners": (("match_end",), ("player",), 10),
}


def compare(truth: list[Event], log: list[Event]) -> Counter[str]:
    """For each kind of event: how many there were, how many were reported right, and how many reports were wrong."""
    score: Counter[str] = Counter()
    for name, (types, keys, window) in _KINDS.items():
        true, said = ([e for e in events if e["type"] in types and _counts(name, e)] for events in (truth, log))
        for event in true:
            alike = (s for s in said if abs(s["t"] - event["t"]) <= window and _agree(s, event, keys))
            if (report := next(alike, None)) is not None:
                said.remove(report)
            score.update({name: 1, f"{name}_right": report is not None})
            if name == "fouls":
                score.update({event["reason"]: 1, f"{event['reason']}_right": report is not None})
        score[f"{name}_wrong"] += len(said)
    return score


def _agree(said: Event, true: Event, keys: tuple[str, ...]) -> bool:
    """An inferred card may be known by its rank alone."""
    return all(said.get(key) in (true[key], true[key][:-1] + "?" if key == "card" else true[key]) for key in keys)


def _counts(name: str, event: Event) -> bool:
    """A tableau foul is no landing, and a slap with no winner abstains."""
    return event.get({"landings": "pile", "slaps": "player"}.get(name, "type")) is not None
