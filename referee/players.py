"""The players' names."""

from referee.errors import InputError

SEATS = ("Blue", "Red")  # their names until they give their own, or when there is no engine to say those
LONGEST_NAME = 40


def two_names(names: object) -> tuple[str, str]:
    match names:
        case [str(first), str(second)] if all(
            name.strip() and len(name) <= LONGEST_NAME and name.isprintable() for name in (first, second)
        ):
            if first.strip().casefold() == second.strip().casefold():
                raise InputError("The names are the same: add an initial to one.")
            return first.strip(), second.strip()
    raise InputError(f"Those cannot be the players: give two names of 1 to {LONGEST_NAME} printable characters.")
