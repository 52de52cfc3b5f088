"""What the family chose at set-up, remembered in their config folder."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from referee.errors import InputError
from referee.folders import config_folder
from referee.players import SEATS, two_names
from referee.record.files import writing
from referee.rules.house import Rules, rules_from
from referee.table.calibration import Calibration
from referee.typed_files import hint, read_settings
from referee.voice.lines import MODES
from referee.voice.speech import PACES

FORMAT = 1
MOST_BYTES = 100_000


@dataclass(frozen=True)
class Settings:
    camera: str | None = None  # a webcam's name, or an address that needs no password
    players: tuple[str, str] = SEATS
    rules: Rules = field(default_factory=Rules)
    mode: str = "normal"
    voice: str | None = None
    pace: str = "normal"
    calibration: Calibration | None = None

    def changed(self, changes: Mapping[str, Any]) -> "Settings":
        """`changes` are as JSON gives them."""
        return replace(self, **{key: _checked(key, value) for key, value in changes.items()})

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"calibration": self.calibration and self.calibration.as_settings()}


KEYS = [entry.name for entry in fields(Settings)]


def settings_path() -> Path:
    return config_folder() / "settings.json"


def remembered() -> Settings | None:
    if not (path := settings_path()).exists():
        return None
    stored = read_settings(path, MOST_BYTES, json.loads, ["format", *KEYS])
    if stored.pop("format", FORMAT) != FORMAT:
        raise InputError(f"{path} is not of format {FORMAT}: update the referee, or delete the file.")
    try:
        return Settings().changed(stored)
    except InputError as error:
        raise InputError(f"In {path}, {error}") from None


def remember(settings: Settings) -> None:
    path = settings_path()
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").write_text(json.dumps({"format": FORMAT} | settings.as_json(), indent=1) + "\n")
        path.with_suffix(".part").replace(path)


def _checked(key: str, value: Any) -> Any:
    match key, value:
        case "players", _:
            return two_names(value)
        case "rules", dict():
            return rules_from(value)
        case "calibration", dict():
            return Calibration.parse(value)
        case ("camera" | "voice", str() | None) | ("calibration", None):
            return value or None
        case "mode" | "pace", str():
            choices = MODES if key == "mode" else PACES
            if value.lower() not in choices:
                raise InputError(f"{value[:20]!r} is not a {key}: {hint(value, choices)}")
            return value.lower()
    raise InputError(f"{key[:20]!r} cannot be set to that: see docs/formats.md for the settings.")
