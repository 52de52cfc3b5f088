"""The switches of the game, their presets, and house rules read from TOML."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Literal

from referee.errors import InputError
from referee.typed_files import hint, read_text

FORMAT = 1
MAX_BYTES = 100_000


@dataclass(frozen=True)
class Rules:
    """docs/calls.md explains each switch. The config and the metadata are read by `referee.house_rules`."""

    __pydantic_config__ = {"strict": True, "revalidate_instances": "always"}

    build_down: bool = True
    stack_pairs: bool = True
    spit_to_tableau: bool = False
    claim: Literal["slap", "pick"] = "slap"
    out_wins: bool = False
    one_hand: bool = False
    shuffle: bool = True
    wrap: bool = True
    equal_ranks: bool = False
    stuck_ends_match: bool = False
    race_window: float = field(
        default=0.8, metadata={"ge": 0, "le": 5, "description": "a number of seconds from 0 to 5"}
    )
    first_deal: tuple[int, int] = (26, 26)
    max_rounds: int = field(default=50, metadata={"ge": 1})
    game: Literal["spit", "speed"] = "spit"
    play_from_stock: bool = False


PRESETS = {
    "family": Rules(),
    "solitaire": Rules(stack_pairs=False, spit_to_tableau=True, out_wins=True, one_hand=True),
    "pairs": Rules(build_down=False, claim="pick", shuffle=False),
    "speed": Rules(game="speed", build_down=False, stack_pairs=False),
}
SWITCHES = [switch.name for switch in fields(Rules)]


def load_rules(preset_or_file: str | Path) -> Rules:
    """The rules of a preset, by name, or of a house-rules file."""
    name, path = str(preset_or_file), Path(preset_or_file)
    if name.lower() in PRESETS:
        return PRESETS[name.lower()]
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
        raise InputError(f"{name!r} is neither a preset nor a house-rules file: {hint(name, PRESETS)}")
    text = read_text(path, MAX_BYTES)
    try:
        return rules_from(tomllib.loads(text), name)
    except tomllib.TOMLDecodeError as error:
        cure = 'write each rule like wrap = false (true or false, in small letters) or claim = "pick"'
        raise InputError(f"{name} is not valid TOML ({error}): {cure}.") from None


def rules_from(settings: Mapping[str, object], source: str | None = None) -> Rules:
    """A preset with some switches changed, as a house-rules file or a log's first line gives them."""
    # Imported only now, so that the rules and their presets need nothing but the standard library.
    from referee.house_rules import HouseRules
    from referee.validation import validated

    rules: Rules = validated(HouseRules, dict(settings), source)
    return rules
