"""Turns what the rules make of a card into an event. Live calls and corrections both go through here."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from referee.judge.events import (
    AnyLanding,
    BaseEvent,
    Doubt,
    Foul,
    Landing,
    Late,
    LoggedFault,
    Play,
    Spit,
    TableauFoul,
    TableauMove,
)
from referee.judge.state import State
from referee.rules.fitting import fits
from referee.rules.house import Rules
from referee.rules.landings import Laid, Verdict, verdict
from referee.table.framing import Outline
from referee.table.moves import TableauFault

PLAYERS_ARE_SURE = 1.0  # the confidence in a call of theirs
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


class Grounds(NamedTuple):
    """What a call would rest on."""

    frames: tuple[float, ...]
    confidence: float = PLAYERS_ARE_SURE
    sure: bool = True  # enough to accuse anyone
    outline: Outline | None = None

    def as_fields(self, why: str) -> dict[str, Any]:
        return call_fields(self.confidence, self.frames, why) | {"outline": self.outline}


def verdict_by_log(state: State, landing: Landing) -> Verdict:
    """What the rules make of a card, on its pile as the log has it."""
    pile = state.laid(landing.pile)
    beneath = pile[: max(len(pile) - landing.under, 0)]
    rules = replace(state.rules, race_window=state.rules.race_window * state.speed)
    return verdict(rules, beneath, Laid(landing.card, landing.player, landing.t), state.taken_back[landing.pile])


def rule_on_landing(
    rules: Rules, landing: Landing, verdict: Verdict, fault: LoggedFault | None, grounds: Grounds
) -> AnyLanding:
    """`fault` is what was wrong with the card, if anything. One that is not sure is only doubted."""
    fields: dict[str, Any] = _fields(landing, Landing) | {"doubted": False}
    if fault and grounds.sure:
        owner = 1 - landing.player if fault == "opponents_card" and landing.player is not None else None
        why = _WHY[_finer(fault, rules, landing)].format(card=landing.card, on=landing.on)
        return Foul(**fields, reason=fault, owner=owner, **grounds.as_fields(why))
    if verdict == Verdict.LATE and not fault:
        return Late(**fields, **grounds.as_fields(_WHY["late"].format(card=landing.card)))
    innocent = Spit(**fields) if verdict == Verdict.SPIT else Play(**fields)
    return innocent.changed(doubted=fault is not None)


def rule_on_shift(
    shift: TableauMove | TableauFoul, fault: TableauFault | None, grounds: Grounds
) -> TableauMove | TableauFoul | Doubt:
    """Likewise for a card that goes from one tableau pile to another."""
    fields = _fields(shift, TableauMove)
    if fault is None:
        return TableauMove(**fields)
    if not grounds.sure:
        about = {name: getattr(shift, name) for name in ("t", "player", "card", "on")}
        return Doubt(reason="may_not_build", outline=grounds.outline, **about)
    why = _WHY[fault].format(card=shift.card, on=shift.on)
    return TableauFoul(**fields, pile=None, reason=fault, **grounds.as_fields(why))


def call_fields(confidence: float, frames: Iterable[float], why: str) -> dict[str, Any]:
    """The fields that every `Call` carries."""
    return {"confidence": round(confidence, 3), "frames": sorted({round(t, 3) for t in frames}), "why": why}


def _finer(fault: LoggedFault, rules: Rules, landing: Landing) -> str:
    """Which of the sentences explains it."""
    if fault != "rank":
        return fault
    if landing.on is None:
        return "no_pile"
    return "wrap" if not rules.wrap and fits(replace(rules, wrap=True), landing.card, landing.on) else "rank"


def _fields(event: BaseEvent, kind: type[BaseEvent]) -> dict[str, Any]:
    """Those that it shares with events of another kind."""
    return {name: getattr(event, name) for name in event.model_fields_set & kind.model_fields.keys() - {"type"}}
