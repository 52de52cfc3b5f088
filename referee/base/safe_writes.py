"""What any writing of files needs: a sentence for each failure, and names that replace nothing."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from referee.base.errors import InputError

LONGEST_STEM = 200  # bytes. File systems allow a name 255, and a suffix and a number may follow.


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write {path} ({error.strerror}): choose another folder, or free some space."
        ) from None


@contextmanager
def moving(path: Path) -> Iterator[None]:
    """Windows will not move or delete a file that is open."""
    with writing(path):
        try:
            yield
        except PermissionError:
            cure = "close it or allow changes to it, and try again"
            raise InputError(f"{path} is open in another program, such as Excel, or is read-only: {cure}.") from None


def next_free_path(path: Path) -> Path:
    """The path itself if nothing is there, or else with the first free number."""
    numbered = (path.with_name(f"{path.stem}-{n}{path.suffix}") for n in count(2))
    return next(other for other in numbered if not other.exists()) if path.exists() else path


def named_after(path: Path, ending: str) -> str:
    """A name for something made from a file, like `game-review`, however long the file's own name is."""
    return os.fsencode(path.stem)[:LONGEST_STEM].decode(errors="ignore") + ending
