"""Rules by a preset's name, or from a house-rules file."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path

from referee.base.errors import InputError
from referee.base.typed_files import hint, read_text
from referee.rules.house import PRESETS, Rules

MAX_BYTES = 100_000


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
    except RecursionError:
        raise InputError(
            f"{name} has brackets nested too deeply to be house rules: check that it is the right file."
        ) from None
    except tomllib.TOMLDecodeError as error:
        cure = 'write each rule like wrap = false (true or false, in small letters) or claim = "pick"'
        raise InputError(f"{name} is not valid TOML ({error}): {cure}.") from None


def rules_from(settings: Mapping[str, object], source: str | None = None) -> Rules:
    """A preset with some switches changed, as a house-rules file or a log's first line gives them."""
    # Imported only now, so that the rules and their presets need nothing but the standard library.
    from referee.base.validation import validated
    from referee.rules.house_rules import HouseRules

    rules: Rules = validated(HouseRules, dict(settings), source)
    return rules
