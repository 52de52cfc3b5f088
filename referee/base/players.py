"""The players' names."""

import re
import unicodedata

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


def _can_be_shown(name: str) -> bool:
    categories = set(map(unicodedata.category, name))
    return len(name) <= LONGEST_NAME and not categories & _BREAKS_A_LINE and bool(categories - _INVISIBLE)


def name_key(name: str) -> str:
    """The same for names that differ only in case, in their kind of space, or in how an accent is encoded."""
    return re.sub(r"\s", " ", unicodedata.normalize("NFC", name.casefold()))
