"""What really happened in a game, from a file of true events or from a corrected log."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Final, Literal

from pydantic import BaseModel, BeforeValidator, Field, model_validator

from referee.base.errors import InputError
from referee.base.typed_files import read_settings
from referee.base.validation import (
    ANY_CASE,
    KEYS_IN_ANY_CASE,
    described_as,
    of_format,
    refusing_misspelt_keys,
    validated,
)
from referee.judge.plain_events import PlainEvent
from referee.rules.cards import NUMBERS, RANKS
from referee.rules.house import Rules
from referee.rules.house_rules import HouseRules
from referee.rules.names import standard_name

FORMAT = 1
MOST_BYTES = 20_000_000
USUAL_REASON: Final = "rank"  # of a true foul that gives none

_LANDING = ("player", "card", "pile")
# The types of event that are true or false of a game, whoever referees it, and the fields that each must give.
_FIELDS = {
    "spit": _LANDING,
    "play": _LANDING,
    "late": _LANDING,
    "foul": _LANDING,
    "take_back": ("player", "pile"),
    "move": ("player", "card"),
    "slap": ("player", "pile"),
    "round_end": ("player", "cards"),
    "match_end": ("player",),
}
_SHARED_FIELDS = ("t", "type", "player", "card", "pile", "on", "cards")  # none of them can hold a name


def _card(name: object) -> str:
    """Like `10H`, or `10?` when only the rank is known."""
    card = standard_name(str(name).removesuffix("?"))
    if card in RANKS:
        return f"{card}?"
    if card is None or card not in NUMBERS:
        raise ValueError("write a card like 10H, TH or 'ten of hearts'")
    return card


class _TrueEvent(BaseModel):
    t: Annotated[float, Field(ge=0, allow_inf_nan=False), described_as("the seconds into the video, like 12.5")]
    type: Annotated[Literal[*_FIELDS], ANY_CASE]  # type: ignore[valid-type]
    player: Literal[0, 1] | None = None
    card: Annotated[str, BeforeValidator(_card)] | None = None
    pile: Literal[0, 1] | None = None
    reason: Annotated[
        Literal["rank", "tableau", "sixth_pile", "opponents_card", "several_cards", "lone_spit"], ANY_CASE
    ] = USUAL_REASON
    cards: tuple[int, int] | None = None

    @model_validator(mode="after")
    def _has_its_fields(self) -> "_TrueEvent":
        if missing := [name for name in _FIELDS[self.type] if name not in self.model_fields_set]:
            raise InputError(f"the {self.type} at {self.t:g} s has no {missing[0]}: add it, as null if there is none.")
        return self

    def as_plain(self) -> PlainEvent:
        return self.model_dump(mode="json", include={"t", "type", "reason", *_FIELDS[self.type]})


def _preset_by_name(rules: object) -> object:
    return {"preset": rules} if isinstance(rules, str) else rules


class _TrueGame(BaseModel, extra="forbid"):
    rules: Annotated[HouseRules, BeforeValidator(_preset_by_name)] = Rules()
    seconds: float | None = None
    events: list[Annotated[_TrueEvent, refusing_misspelt_keys(_TrueEvent.model_fields), KEYS_IN_ANY_CASE]]


_StoredTruth = Annotated[
    _TrueGame, refusing_misspelt_keys(_TrueGame.model_fields), of_format(FORMAT, "remove the format key")
]


def read_true_events(path: Path) -> tuple[Rules, list[PlainEvent]]:
    """The rules and events of a file like fixtures/demo-round.json."""
    game: _TrueGame = validated(_StoredTruth, read_settings(path, MOST_BYTES, json.loads), path)
    return game.rules, true_events_in(event.as_plain() for event in game.events)


def true_events_in(log: Iterable[PlainEvent]) -> list[PlainEvent]:
    """What a corrected log says happened at the table, without the referee's own remarks or anything typed."""
    truth = []
    for event in log:
        if event["type"] in _FIELDS:
            reason = {"reason": event["reason"]} if event["type"] == "foul" else {}
            truth.append({key: event[key] for key in _SHARED_FIELDS if key in event} | reason)
    return truth
