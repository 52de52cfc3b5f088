"""The switches of the game, their presets, and house rules read from TOML."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Literal

from referee.errors import InputError
from referee.typed_files import hint, read_text

FORMAT = 1
MAX_BYTES = 100_000


@dataclass(frozen=True)
class Rules:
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
    race_window: float = 0.8
    first_deal: tuple[int, int] = (26, 26)
    max_rounds: int = 50
    game: Literal["spit", "speed"] = "spit"
    play_from_stock: bool = False


PRESETS = {
    "family": Rules(),
    "solitaire": Rules(stack_pairs=False, spit_to_tableau=True, out_wins=True, one_hand=True),
    "pairs": Rules(build_down=False, claim="pick", shuffle=False),
    "speed": Rules(game="speed", build_down=False, stack_pairs=False),
}
SWITCHES = [field.name for field in fields(Rules)]


def load_rules(preset_or_file: str | Path) -> Rules:
    """The rules of a preset, by name, or of a house-rules file."""
    name, path = str(preset_or_file), Path(preset_or_file)
    if name.lower() in PRESETS:
        return PRESETS[name.lower()]
    if not path.is_file():
        raise InputError(f"{name!r} is neither a preset nor a house-rules file: {hint(name, PRESETS)}")
    text = read_text(path, MAX_BYTES)
    try:
        return rules_from(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        cure = 'write each rule like wrap = false (true or false, in small letters) or claim = "pick"'
        raise InputError(f"{name} is not valid TOML ({error}): {cure}.") from None
    except InputError as error:
        raise InputError(f"In {name}, {error}") from None


def rules_from(settings: Mapping[str, object]) -> Rules:
    """A preset with some switches changed, as a house-rules file or a log's first line gives them."""
    changes = {key.lower().replace("-", "_"): value for key, value in settings.items()}
    if changes.pop("format", FORMAT) != FORMAT:
        raise InputError(f"the format is not {FORMAT}: update the referee, or remove the format line.")
    preset = str(changes.pop("preset", "family")).lower()
    if preset not in PRESETS:
        raise InputError(f"{preset!r} is not a preset: {hint(preset, PRESETS)}")
    for key in changes:
        if key not in SWITCHES:
            raise InputError(f"{key!r} is not a house rule: {hint(key, ['preset', *SWITCHES])}")
    checked = {key: _checked(key, value) for key, value in changes.items()}
    return replace(PRESETS[preset], **checked)  # type: ignore[arg-type]


def _checked(key: str, value: object) -> object:
    match key, value:
        case "claim", str(word) if word.lower() in ("slap", "pick"):
            return word.lower()
        case "game", str(word) if word.lower() in ("spit", "speed"):
            return word.lower()
        case "race_window", int(seconds) | float(seconds) if type(value) is not bool and 0 <= seconds <= 5:
            return float(seconds)
        case "max_rounds", int(rounds) if type(value) is not bool and rounds >= 1:
            return rounds
        case "first_deal", str(text) if all(part.strip().isdecimal() for part in text.split("-")):
            return _checked(key, [int(part) for part in text.split("-")])
        case "first_deal", [int(first), int(second)] if first + second == 52 and min(first, second) >= 1:
            return (first, second)
        case _, bool() if isinstance(getattr(Rules(), key), bool):
            return value
    wanted = {
        "claim": '"slap" or "pick"',
        "game": '"spit" or "speed"',
        "race_window": "a number of seconds from 0 to 5",
        "max_rounds": "a whole number from 1 up",
        "first_deal": 'two numbers that make 52, like "22-30"',
    }
    raise InputError(f"{key} cannot be {value!r}: make it {wanted.get(key, 'true or false, without quotes')}.")
