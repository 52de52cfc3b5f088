"""What the family chose at set-up, remembered in their config folder."""

import json
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, PlainValidator

from referee.base.folders import config_folder
from referee.base.players import SEATS, renamed, seat_of, two_names
from referee.base.typed_files import read_text
from referee.base.validation import ANY_CASE, KEYS_IN_ANY_CASE, of_format, refusing_misspelt_keys, validated
from referee.judge.changes import Names
from referee.rules.house import Rules
from referee.rules.house_rules import HouseRules
from referee.storage.files import overwrite, set_aside
from referee.table.calibration import Calibration

FORMAT = 1
MOST_BYTES = 100_000
EVEN_DEAL = Rules().first_deal
_Name = Annotated[str | None, AfterValidator(lambda name: name or None)]


class Settings(BaseModel, frozen=True, extra="forbid"):
    camera: _Name = None  # a webcam's name, or an address that needs no password
    phone: bool = False  # a phone was the camera last. It is offered again, as only asking for one opens a port.
    players: Names = SEATS
    rules: HouseRules = Rules()
    mode: Annotated[Literal["quiet", "normal", "strict"], ANY_CASE] = "normal"
    voice: _Name = None
    pace: Annotated[Literal["slow", "normal", "fast"], ANY_CASE] = "normal"
    own_count: bool = False  # the players say "one, two, three, spit" themselves
    coach: bool = False  # the next round is coached
    hints: _Name = None  # the name of the player who gets them
    calibration: Annotated[Calibration | None, PlainValidator(lambda points: _calibration(points))] = None

    def changed(self, changes: "Settings") -> "Settings":
        """With those fields of `changes` that were given.

        A head start stays with its player through a change of seats or of rules, and is not left for another pair.
        """
        settings = self.model_copy(update={name: getattr(changes, name) for name in changes.model_fields_set})
        if "rules" in changes.model_fields_set and changes.rules.first_deal != EVEN_DEAL:
            return settings
        first, second = (seat_of(name, self.players) for name in settings.players)
        held = self.rules.first_deal
        return settings.dealt(EVEN_DEAL if first is None or second is None else (held[first], held[second]))

    def dealt(self, first_deal: tuple[int, int]) -> "Settings":
        return self.model_copy(update={"rules": replace(self.rules, first_deal=first_deal)})

    def with_switches(self, switches: dict[str, Any]) -> "Settings":
        """With these house rules changed, and the others as they are."""
        return self.model_copy(update={"rules": validated(Settings, {"rules": asdict(self.rules) | switches}).rules})

    def for_players(self, players: tuple[str, str]) -> "Settings":
        return self.changed(Settings(players=players))

    def as_played(self, players: tuple[str, str], rules: Rules) -> "Settings":
        """For a match that is taken up again."""
        return self.model_copy(update={"players": players, "rules": rules})

    def with_player_renamed(self, old: str, new: str) -> "Settings":
        """They keep their seat, their hints and their head start."""
        if seat_of(new, self.players) not in (None, seat_of(old, self.players)):
            settings = self.without_player(old)  # the two names were one person's
        else:
            settings = self.model_copy(update={"players": two_names(renamed(self.players, old, new))})
        return settings.model_copy(update={"hints": self.hints and renamed([self.hints], old, new)[0]})

    def without_player(self, name: str) -> "Settings":
        settings = self
        if (seat := seat_of(name, self.players)) is not None:
            colour = SEATS[seat] if seat_of(SEATS[seat], self.players) in (None, seat) else SEATS[1 - seat]
            settings = self.for_players(two_names(renamed(self.players, name, colour)))
        return settings.changed(Settings(hints=None)) if seat_of(self.hints, [name]) is not None else settings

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
        aside = set_aside(path, "settings-damaged.json")
        print(
            f"The settings were empty or damaged, so they have been set aside as {aside}: set up again.",
            file=sys.stderr,
        )
        return None
    settings: Settings = validated(_StoredSettings, stored, path)
    return settings


def remember(settings: Settings) -> None:
    overwrite(settings_path(), (json.dumps({"format": FORMAT} | settings.as_json(), indent=1) + "\n").encode())


def _calibration(points: object) -> Calibration | None:
    return points if points is None or isinstance(points, Calibration) else Calibration.parse(points)
