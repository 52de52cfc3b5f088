"""What the family chose at set-up, remembered in their config folder."""

import json
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, PlainValidator

from referee.base.folders import config_folder
from referee.base.players import SEATS, two_names
from referee.base.safe_writes import next_free_path, writing
from referee.base.typed_files import read_text
from referee.base.validation import ANY_CASE, KEYS_IN_ANY_CASE, of_format, refusing_misspelt_keys, validated
from referee.rules.house import Rules
from referee.rules.house_rules import HouseRules
from referee.table.calibration import Calibration

FORMAT = 1
MOST_BYTES = 100_000
EVEN_DEAL = Rules().first_deal
Names = Annotated[tuple[str, str], BeforeValidator(two_names)]
_Name = Annotated[str | None, AfterValidator(lambda name: name or None)]


class Settings(BaseModel, frozen=True, extra="forbid"):
    camera: _Name = None  # a webcam's name, or an address that needs no password
    phone: bool = False  # a phone was the camera last. It is offered again, as only asking for one opens a port.
    players: Names = SEATS
    rules: HouseRules = Rules()
    mode: Annotated[Literal["quiet", "normal", "strict"], ANY_CASE] = "normal"
    voice: _Name = None
    pace: Annotated[Literal["slow", "normal", "fast"], ANY_CASE] = "normal"
    coach: bool = False  # the next round is coached
    hints: _Name = None  # the name of the player who gets them
    calibration: Annotated[Calibration | None, PlainValidator(lambda points: _calibration(points))] = None

    def changed(self, changes: "Settings") -> "Settings":
        """With those fields of `changes` that were given."""
        return self.model_copy(update={name: getattr(changes, name) for name in changes.model_fields_set})

    def with_switches(self, switches: dict[str, Any]) -> "Settings":
        """With these house rules changed, and the others as they are."""
        return self.changed(validated(Settings, {"rules": asdict(self.rules) | switches}))

    def for_players(self, players: tuple[str, str]) -> "Settings":
        """A handicap follows its players from seat to seat, and is not left for others."""
        holdings = dict(zip(self.players, self.rules.first_deal, strict=True))
        first_deal = (holdings[players[0]], holdings[players[1]]) if set(players) == set(holdings) else EVEN_DEAL
        return self.changed(Settings(players=players, rules=replace(self.rules, first_deal=first_deal)))

    def as_json(self) -> dict[str, Any]:
        calibration = self.calibration and self.calibration.as_settings()
        return dict(self) | {"rules": asdict(self.rules), "calibration": calibration}


_StoredSettings = Annotated[
    Settings, refusing_misspelt_keys(Settings.model_fields), of_format(FORMAT, "delete the file"), KEYS_IN_ANY_CASE
]


def settings_path() -> Path:
    return config_folder() / "settings.json"


def remembered() -> Settings | None:
    """A file that is empty or cut off, as a power cut leaves it, is set aside. One with a wrong value is refused."""
    if not (path := settings_path()).exists():
        return None
    try:
        stored = json.loads(read_text(path, MOST_BYTES))
    except (ValueError, RecursionError):
        with writing(path):
            aside = path.rename(next_free_path(path.with_name("settings-damaged.json")))
        print(
            f"The settings were empty or damaged, so they have been set aside as {aside}: set up again.",
            file=sys.stderr,
        )
        return None
    settings: Settings = validated(_StoredSettings, stored, path)
    return settings


def remember(settings: Settings) -> None:
    path = settings_path()
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").write_text(json.dumps({"format": FORMAT} | settings.as_json(), indent=1) + "\n")
        path.with_suffix(".part").replace(path)


def _calibration(points: object) -> Calibration | None:
    return points if points is None or isinstance(points, Calibration) else Calibration.parse(points)
