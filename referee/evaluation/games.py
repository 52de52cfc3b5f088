"""Compares a log with the true events of a game."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from referee.judge.plain_events import PlainEvent
from referee.storage.true_events import USUAL_REASON

WINDOW = 1.5  # seconds between a true event and its report
ROUND_WINDOW = 10  # the same for the end of a round or a match, which has no one moment


class Measure(NamedTuple):
    types: tuple[str, ...]
    fields: tuple[str, ...]  # on which a report must agree
    window: float = WINDOW
    needs: str = "type"  # an event without this field is not counted


MEASURES = {
    "landings": Measure(("spit", "play", "late", "foul"), ("card", "pile", "player"), needs="pile"),
    "fouls": Measure(("foul", "false_start"), ("type", "card", "reason", "pile", "player")),
    "take_backs": Measure(("take_back",), ("pile", "player")),
    "moves": Measure(("move",), ("card", "player")),
    "slaps": Measure(("slap",), ("player", "pile"), needs="player"),  # one that is too close to call abstains
    "rounds": Measure(("round_end",), ("player",), ROUND_WINDOW),
    "counts": Measure(("round_end",), ("player", "cards"), ROUND_WINDOW),
    "winners": Measure(("match_end",), ("player",), ROUND_WINDOW),
}


class Comparison(NamedTuple):
    """A true event and its report. Either may be missing. If both are there and differ, the report is wrong."""

    measure: str
    true: PlainEvent | None
    said: PlainEvent | None
    right: bool = False

    @property
    def t(self) -> float:
        return float((self.true or self.said or {})["t"])


def compare(truth: list[PlainEvent], log: list[PlainEvent]) -> Counter[str]:
    """For each kind of event: how many there were, how many were reported right, and how many reports were wrong."""
    return tally(comparisons(truth, log))


def comparisons(truth: list[PlainEvent], log: list[PlainEvent]) -> list[Comparison]:
    """In order of time."""
    found = [comparison for name in MEASURES for comparison in _paired(name, truth, log)]
    return sorted(found, key=lambda comparison: comparison.t)


def tally(found: Iterable[Comparison]) -> Counter[str]:
    """Keys like `fouls`, `fouls_right` and `fouls_wrong`, and for a foul's reason, like `rank` and `rank_right`."""
    score = Counter({f"{name}_wrong": 0 for name in MEASURES})
    for name, true, said, right in found:
        if true:
            score.update({name: 1, f"{name}_right": int(right)})
        if true and name == "fouls":
            reason = true.get("reason", USUAL_REASON)
            score.update({reason: 1, f"{reason}_right": int(right)})
        abstains = name == "landings" and said is not None and said.get("card") is None
        if said and not right and not abstains:
            score[f"{name}_wrong"] += 1
    return score


def _paired(name: str, truth: list[PlainEvent], log: list[PlainEvent]) -> Iterator[Comparison]:
    measure = MEASURES[name]
    happened, reports = (
        [event for event in events if event["type"] in measure.types and event.get(measure.needs) is not None]
        for events in (truth, log)
    )
    missed = []
    for true in happened:
        agreeing = [said for said in reports if all(_agree(field, true, said) for field in measure.fields)]
        if said := _nearest(true, agreeing, measure.window):
            reports.remove(said)
            yield Comparison(name, true, said, right=True)
        else:
            missed.append(true)
    for true in missed:  # a leftover report of the same pile is shown as what the event was taken for
        said = _nearest(true, [said for said in reports if said.get("pile") == true.get("pile")], measure.window)
        if said:
            reports.remove(said)
        yield Comparison(name, true, said)
    yield from (Comparison(name, None, said) for said in reports)


def _nearest(true: PlainEvent, reports: list[PlainEvent], window: float) -> PlainEvent | None:
    near = (said for said in reports if abs(said["t"] - true["t"]) <= window)
    return min(near, key=lambda said: abs(said["t"] - true["t"]), default=None)


def _agree(field: str, true: PlainEvent, said: PlainEvent) -> bool:
    real, reported = true.get(field), said.get(field)
    if field == "reason":
        return (real or USUAL_REASON) == reported
    if field in ("card", "player") and real is None and true["type"] in MEASURES["landings"].types:
        return True  # a corrected log may not know either
    if field == "card" and real and reported and "?" in real + reported:  # an inferred card is known by its rank
        return bool(real[:-1] == reported[:-1])
    return bool(real == reported)
