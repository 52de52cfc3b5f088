"""Files that people type: they come with a BOM, in UTF-16, and with misspelt keys."""

import difflib
import json
from collections.abc import Iterable
from pathlib import Path

from referee.errors import InputError


def read_text(path: Path, most_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}): check the name and its permissions.") from None
    if len(data) > most_bytes:
        raise InputError(f"{path} is over the limit of {most_bytes // 1000:,} kB: check that it is the right file.")
    return data.decode(json.detect_encoding(data), errors="replace")


def hint(word: str, known: Iterable[str]) -> str:
    """The end of a sentence about a word that is not one of those known."""
    known = list(known)
    near = difflib.get_close_matches(word.lower(), known, n=1)
    return f"did you mean {near[0]!r}?" if near else f"use one of {', '.join(known)}."
