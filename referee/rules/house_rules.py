"""House rules as files, logs and settings give them, validated into `Rules`."""

import re
from dataclasses import replace
from typing import Annotated

from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError

from referee.base.errors import InputError
from referee.base.typed_files import hint
from referee.base.validation import KEYS_IN_ANY_CASE, lower_case, of_format
from referee.rules.cards import DECK
from referee.rules.house import PRESETS, SWITCHES, Rules

FORMAT = 1
_Holding = Annotated[int, Field(ge=1)]
_HOLDINGS = TypeAdapter(tuple[_Holding, _Holding])


def _changed_preset(settings: object) -> object:
    """The preset that is named, with the switches that are given."""
    if not isinstance(settings, dict):
        return settings
    changes = {key: lower_case(value) for key, value in settings.items()}
    preset = str(changes.pop("preset", "family"))
    if preset not in PRESETS:
        raise InputError(f"{preset!r} is not a preset: {hint(preset, PRESETS)}")
    if unknown := [key for key in changes if key not in SWITCHES]:
        raise InputError(f"{unknown[0]!r} is not a house rule: {hint(unknown[0], ['preset', *SWITCHES])}")
    if "first_deal" in changes:
        changes["first_deal"] = _first_deal(changes["first_deal"])
    return replace(PRESETS[preset], **changes)  # type: ignore[arg-type]  # Pydantic checks the types next


def _first_deal(given: object) -> tuple[int, int]:
    """Both holdings, from [22, 30] or "22-30". A word processor may have made the hyphen a dash."""
    try:
        holdings = _HOLDINGS.validate_python(re.split("[-\N{EN DASH}]", given) if isinstance(given, str) else given)
    except ValidationError:
        holdings = None
    if holdings is None or sum(holdings) != len(DECK):
        raise InputError(f'first_deal cannot be {given!r}: make it two numbers that make {len(DECK)}, like "22-30".')
    return holdings


# The type of any model's field that holds rules. It takes a mapping or a `Rules`.
HouseRules = Annotated[
    Rules, BeforeValidator(_changed_preset), of_format(FORMAT, "remove the format line"), KEYS_IN_ANY_CASE
]
