"""A hidden folder in which files are made, and from which they are put in place all together or not at all.

Whatever a dead process has left in one is finished or cleared away by the next referee to start.
"""

import json
import os
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from referee.base.errors import InputError
from referee.base.folders import cache_folder
from referee.base.safe_writes import moving, writing
from referee.storage.locks import InUse, cached_under, sole_writer

PREFIX = ".spit-referee-work-"
PLAN = "plan.json"  # the moves that are under way
OWNER_ONLY = 0o700

Move = tuple[Path, Path]


@contextmanager
def workplace(folder: Path) -> Iterator[Path]:
    """It lies inside `folder`, so that it is on the same disk."""
    place = folder.absolute() / f"{PREFIX}{uuid.uuid4().hex[:12]}"
    with sole_writer(place), noting(place):
        try:
            with writing(folder):
                folder.mkdir(parents=True, exist_ok=True)
                place.mkdir(OWNER_ONLY if os.name == "posix" else 0o777)  # Windows would pass the limit on to its files
            yield place
        finally:
            shutil.rmtree(place, ignore_errors=True)


@contextmanager
def noting(work: Path) -> Iterator[None]:
    """Leaves word of unfinished work, so that it is found even in a folder that no referee opens again."""
    note = cached_under("work", work)
    with suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_bytes(bytes(work.absolute()))
    try:
        yield
    finally:
        if not os.path.lexists(work):
            with suppress(OSError):
                note.unlink()


def noted_folders() -> set[Path]:
    """Those with unfinished work. Notes of work that has gone are dropped."""
    folders = set()
    for note in cache_folder().glob("work/*"):
        with suppress(OSError, ValueError, InUse):
            work = Path(os.fsdecode(note.read_bytes()))
            with sole_writer(work):
                if work.name and work.exists():
                    folders.add(work.parent)
                else:
                    note.unlink()
    return folders


def move_together(place: Path, moves: Sequence[Move]) -> None:
    """After a failure the moves are undone, and after a crash they are finished. None may replace a file."""
    plan, done = place / PLAN, list[Move]()
    with writing(place.parent):
        steps = [[os.path.relpath(path, place) for path in move] for move in moves]
        plan.write_text(json.dumps(steps))
    try:
        for source, destination in moves:
            _move(source, destination)
            done.append((source, destination))
    except BaseException:
        for source, destination in reversed(done):
            _move(destination, source)
        raise
    finally:
        plan.unlink()
        remove_emptied([path for move in moves for path in move], place.parent)


def clear_away(place: Path) -> None:
    """Unless its owner is still at work."""
    with suppress(InputError, OSError), sole_writer(place):
        with suppress(FileNotFoundError, ValueError):  # the moves had not begun
            steps = json.loads((place / PLAN).read_text())
            moves = [(place / source, place / destination) for source, destination in steps]
            for source, destination in moves:
                if source.exists() and not destination.exists():
                    _move(source, destination)
            (place / PLAN).unlink()
        shutil.rmtree(place)


def remove_emptied(files: Sequence[Path], inside: Path) -> None:
    """Removes those folders of these files that are left empty."""
    folders = {folder for file in files for folder in file.absolute().parents if inside.absolute() in folder.parents}
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            folder.rmdir()


def _move(source: Path, destination: Path) -> None:
    with writing(destination):
        destination.parent.mkdir(parents=True, exist_ok=True)
    with moving(source):
        source.rename(destination)
