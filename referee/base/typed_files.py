"""Files that people type: they come with a BOM, in UTF-16, and with misspelt keys."""

import difflib
import io
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from referee.base.errors import InputError, unreadable


def read_bytes(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise unreadable(path, error) from None
    if len(data) > most_bytes:
        raise InputError(f"{path} is over the limit of {most_bytes // 1000:,} kB: check that it is the right file.")
    return data


def read_text(path: Path, most_bytes: int) -> str:
    """The text of a UTF-8 or UTF-16 file, with every kind of line end as a line feed."""
    data = read_bytes(path, most_bytes)
    return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), errors="replace").read()


def read_settings(
    path: Path, most_bytes: int, parse: Callable[[str], Any], keys: Iterable[str] | None = None
) -> dict[str, Any]:
    """A JSON or YAML mapping with its keys in lower case. Given `keys`, any other is refused."""
    text = read_text(path, most_bytes)
    try:
        settings = {key.lower(): value for key, value in parse(text).items()}
    except (ValueError, AttributeError, RecursionError) as error:
        where = f" near line {line}" if (line := getattr(error, "lineno", None)) else ""
        raise InputError(f"{path} cannot be understood{where}: see docs/formats.md for an example.") from None
    for key in settings:
        if keys is not None and key not in keys:
            raise InputError(f"In {path}, {key!r} means nothing: {hint(key, keys)}")
    return settings


def near_miss(word: str, known: Iterable[str], least_likeness: float = 0.6) -> str | None:
    """The known word that this one is probably a misspelling of."""
    return next(iter(difflib.get_close_matches(word.lower(), list(known), n=1, cutoff=least_likeness)), None)


def hint(word: str, known: Iterable[str]) -> str:
    """The end of a sentence about a word that is not one of those known."""
    known = list(known)
    near = near_miss(word, known)
    return f"did you mean {near!r}?" if near else f"use one of {', '.join(known)}."
