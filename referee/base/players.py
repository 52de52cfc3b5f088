"""The players' names."""

import re
import unicodedata
from collections.abc import Iterable

from referee.base.errors import InputError

SEATS = ("Blue", "Red")  # their names until they give their own, or when there is no engine to say those
LONGEST_NAME = 40

# Unicode categories. `str.isprintable` will not do: it refuses other scripts' spaces and joiners, and any new emoji.
_BREAKS_A_LINE = {"Cc", "Cs", "Zl", "Zp"}
_INVISIBLE = {"Cf", "Zs"}
# These come along when a name is pasted from a phone's contacts, and would turn the rest of a sentence round.
_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")


def two_names(names: object) -> tuple[str, str]:
    """Both names without the space around them, or an InputError."""
    match names:
        case [str(first), str(second)]:
            first, second = (_DIRECTION_CONTROLS.sub("", name).strip() for name in (first, second))
            if _can_be_shown(first) and _can_be_shown(second):
                if name_key(first) == name_key(second):
                    raise InputError("The names are the same: add an initial to one.")
                return first, second
    raise InputError(f"Those cannot be the players: give two names of 1 to {LONGEST_NAME} printable characters.")


def one_name(name: str) -> str:
    name = _DIRECTION_CONTROLS.sub("", name).strip()
    if not _can_be_shown(name):
        raise InputError(f"That cannot be a name: give 1 to {LONGEST_NAME} printable characters.")
    return name


def _can_be_shown(name: str) -> bool:
    categories = set(map(unicodedata.category, name))
    return len(name) <= LONGEST_NAME and not categories & _BREAKS_A_LINE and bool(categories - _INVISIBLE)


def name_key(name: str) -> str:
    """The same for names that differ only in case, in spacing, in their apostrophe, or in how an accent is encoded."""
    return " ".join(
        unicodedata.normalize("NFC", name.casefold()).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").split()
    )


def seat_of(name: str | None, players: Iterable[str]) -> int | None:
    """The one way in which a name is looked for among others."""
    keys = [name_key(player) for player in players]
    return keys.index(name_key(name)) if name is not None and name_key(name) in keys else None


def player_named(name: str, players: tuple[str, str]) -> int:
    if (seat := seat_of(name, players)) is None:
        raise InputError(f"{name!r} is not one of the players: name {players[0]} or {players[1]}.")
    return seat


def renamed(players: Iterable[str], old: str, new: str) -> list[str]:
    return [new if name_key(player) == name_key(old) else player for player in players]
