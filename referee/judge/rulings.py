"""Turns what the rules make of a card into an event. Live calls and corrections both go through here."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from referee.judge.events import BaseEvent, Foul, Landing, Late, LoggedFault, Play, Spit, TableauFoul, TableauMove
from referee.judge.state import State
from referee.rules.fitting import fits
from referee.rules.house import Rules
from referee.rules.landings import Laid, Verdict, verdict
from referee.tracking.moves import TableauFault

MILDEST_FIRST = (Verdict.PLAY, Verdict.LATE, Verdict.FOUL)
_WHY = {
    "rank": "{card} is not one rank above or below {on}.",
    "wrap": "{card} cannot go on {on}: in your rules the ace does not join the king.",
    "no_pile": "{card} was laid where there is no centre pile.",
    "late": "{card} fitted until the pile changed, a moment before.",
    "tableau": "These rules do not let {card} go on {on} in a tableau.",
    "sixth_pile": "{card} has lain as a sixth pile for two seconds.",
    "opponents_card": "{card} was taken from the other player's tableau.",
    "several_cards": "{card} was laid together with the card beneath it.",
    "lone_spit": "{card} was spat alone while the other player still had a stock.",
}


def verdict_by_log(state: State, landing: Landing) -> Verdict:
    """What the rules make of a card, on its pile as the log has it."""
    pile = state.laid(landing.pile)
    beneath = pile[: max(len(pile) - landing.under, 0)]
    return verdict(state.rules, beneath, Laid(landing.card, landing.player, landing.t), state.taken_back[landing.pile])


def as_play(landing: Landing, doubted: bool = False) -> Play:
    return Play(**_landing_fields(landing, doubted))


def as_spit(landing: Landing, doubted: bool = False) -> Spit:
    return Spit(**_landing_fields(landing, doubted))


def as_late(landing: Landing, confidence: float, frames: Iterable[float]) -> Late:
    why = _WHY["late"].format(card=landing.card)
    late = Late(**_landing_fields(landing, doubted=False), **evidence(confidence, frames, why))
    return late.changed(outline=getattr(landing, "outline", None))


def as_foul(rules: Rules, landing: Landing, reason: LoggedFault, confidence: float, frames: Iterable[float]) -> Foul:
    wording: str = reason
    if reason == "rank" and landing.on is None:
        wording = "no_pile"
    elif (
        reason == "rank" and landing.on and not rules.wrap and fits(replace(rules, wrap=True), landing.card, landing.on)
    ):
        wording = "wrap"
    why = _WHY[wording].format(card=landing.card, on=landing.on)
    owner = 1 - landing.player if reason == "opponents_card" and landing.player is not None else None
    fields = _landing_fields(landing, doubted=False)
    foul = Foul(**fields, reason=reason, owner=owner, **evidence(confidence, frames, why))
    return foul.changed(outline=getattr(landing, "outline", None))


def as_move(move: TableauMove | TableauFoul) -> TableauMove:
    return TableauMove(**_fields(move, TableauMove))


def as_tableau_foul(
    move: TableauMove | TableauFoul, reason: TableauFault, confidence: float, frames: Iterable[float]
) -> TableauFoul:
    why = _WHY[reason].format(card=move.card, on=move.on)
    foul = TableauFoul(**_fields(move, TableauMove), pile=None, reason=reason, **evidence(confidence, frames, why))
    return foul.changed(outline=getattr(move, "outline", None))


def evidence(confidence: float, frames: Iterable[float], why: str) -> dict[str, Any]:
    """The fields that every `Call` carries."""
    return {"confidence": round(confidence, 3), "frames": sorted({round(t, 3) for t in frames}), "why": why}


def _landing_fields(landing: Landing, doubted: bool) -> dict[str, Any]:
    return {**_fields(landing, Landing), "doubted": doubted}


def _fields(event: BaseEvent, kind: type[BaseEvent]) -> dict[str, Any]:
    """Those that it shares with events of another kind."""
    return {name: getattr(event, name) for name in event.model_fields_set & kind.model_fields.keys() - {"type"}}
