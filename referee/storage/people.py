"""A player across all the matches: renaming them, and leaving no trace of one who is deleted."""

import json
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from referee.base.errors import InputError
from referee.base.folders import cache_folder
from referee.base.players import SEATS, renamed, seat_of, two_names
from referee.storage.correcting import keeping_its_date
from referee.storage.files import overwrite
from referee.storage.locks import sole_writer
from referee.storage.logfile import NAME, read_log
from referee.storage.match_files import delete_files, listed

CACHES_WITH_NAMES = ("standings", "speech")


def matches_to_rename(folders: Iterable[Path], old: str, new: str) -> dict[Path, tuple[str, str]]:
    """The names that each of a player's matches is to have. Given another player's name, the two become one."""
    changes = {}
    for folder in folders:
        with suppress(OSError):
            if _names_them(folder / NAME, old) and seat_of(old, players := read_log(folder).state.players) is not None:
                if seat_of(new, players) not in (None, seat_of(old, players)):
                    raise InputError(
                        f"{old} has played {new}, so they are not one person: correct {folder.name} first."
                    )
                changes[folder] = two_names(renamed(players, old, new))
    return changes


def scrub_match(folder: Path, name: str, log_too: bool = True) -> bool:
    """Takes a name out of another pair's match, in which it was set up or mistyped. Returns whether it was there."""
    logs = [folder / NAME, *(folder / inner for inner in listed(folder) if inner.endswith(NAME))]
    if not any(_names_them(log, name) for log in logs):
        return False
    delete_files(folder, lambda inner: inner.startswith("earlier"))
    if log_too:
        with sole_writer(folder / NAME):
            scrub_log(folder / NAME, name)
    return True


def scrub_log(path: Path, name: str) -> bool:
    """Puts their seat's colour in its place. This is the one change that is ever made to a log's lines."""
    before = path.read_bytes()
    after = b"".join(_scrubbed(line, name) for line in before.splitlines(keepends=True))
    if after != before:
        with keeping_its_date(path):
            overwrite(path, after)
    return after != before


def clear_caches() -> None:
    for kind in CACHES_WITH_NAMES:
        shutil.rmtree(cache_folder() / kind, ignore_errors=True)


def _names_them(log: Path, name: str) -> bool:
    """Without the work of reading it as a match."""
    return any(seat_of(name, _names_in(line)[1]) is not None for line in log.read_bytes().splitlines())


def _names_in(line: bytes) -> tuple[Any, list[str]]:
    """The line as JSON, and the very list in it that holds the names."""
    if b'"players"' in line:
        with suppress(ValueError, LookupError, AttributeError):
            plain = json.loads(line)
            return plain, plain.get("changes", plain)["players"]
    return None, []


def _scrubbed(line: bytes, name: str) -> bytes:
    plain, names = _names_in(line)
    if (seat := seat_of(name, names)) is None:
        return line
    names[seat] = SEATS[seat] if seat_of(SEATS[seat], names) is None else SEATS[1 - seat]
    return json.dumps(plain).encode() + b"\n"
