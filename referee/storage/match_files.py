"""Which files belong to a match, and deleting exactly those.

A match is its log, and whatever the list beside that names. A listed file that the user has since changed is theirs.
"""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path, PurePosixPath

from pydantic import BaseModel

from referee.base.fingerprint import fingerprint
from referee.base.safe_writes import moving, next_free_path, writing
from referee.storage import logfile
from referee.storage.files import overwrite
from referee.storage.locks import sole_writer
from referee.storage.upgrades import unlisted_files
from referee.storage.workplace import noting, remove_emptied

LIST = "match-files.json"
FORMAT = 1
BEING_DELETED = ".spit-referee-deleting"  # the log's name meanwhile, so that the match is gone at one stroke
PAGE, SPREADSHEET, ANNOTATED, CLIPS = "report.html", "events.csv", "annotated.mp4", "clips"
_OF_THE_REPORT = re.compile(r"(report|events|annotated)(-\d+)?\.(html|csv|mp4)|clips/.*")
_SHOWS_THE_PLAYERS = (".mp4", ".jpg", ".html", ".gz")  # the last is the marks, which mean nothing without the video

Listed = dict[str, str | None]  # each file's fingerprint, or None while it grows, by its path inside the folder


class _List(BaseModel):
    format: int = FORMAT
    files: Listed


def listed(folder: Path) -> Listed:
    """Those that are there, and are still as the referee wrote them. The log is not among them."""
    files = {}
    for name, known in _named(folder).items():
        try:
            if fingerprint(folder / name) == known or known is None:
                files[name] = known
        except PermissionError:  # Windows shuts others out of a file that is open in a spreadsheet
            files[name] = known
        except OSError:
            continue
    return files


def holds_as_an_old_copy(folder: Path, inner: Path) -> bool:
    return f"{inner.name}/{logfile.NAME}" in _named(folder)


def video_bytes(folder: Path) -> int:
    """What deleting the video would free. A recording that was cut off before its first byte counts as one."""
    videos = (folder / name for name in _named(folder) if name.endswith(".mp4"))
    return sum(max(path.stat().st_size, 1) for path in videos if path.is_file())


def report_files(folder: Path) -> list[str]:
    """Those that can be made again from the log and the video."""
    return [name for name in listed(folder) if _OF_THE_REPORT.fullmatch(name)]


def as_list(files: Listed) -> bytes:
    return json.dumps(_List(files=files).model_dump(), indent=1).encode()


def add_to_list(folder: Path, name: str) -> Path:
    """Lists a file before it is written, so that no crash can leave it unlisted. Returns the path to write."""
    path = next_free_path(folder / name)
    overwrite(folder / LIST, as_list(listed(folder) | {path.name: None}))
    return path


def note_finished(path: Path) -> None:
    """From now on, any change to the file makes it the user's."""
    with writing(path):
        if path.exists():
            overwrite(path.parent / LIST, as_list(listed(path.parent) | {path.name: fingerprint(path)}))


def add_file(folder: Path, name: str, data: bytes) -> Path:
    overwrite(path := add_to_list(folder, name), data)
    note_finished(path)
    return path


def delete_footage(folder: Path) -> None:
    """The recordings, and all that shows frames of them."""
    delete_files(folder, lambda name: name.endswith(_SHOWS_THE_PLAYERS))


def delete_files(folder: Path, is_unwanted: Callable[[str], bool]) -> None:
    files = listed(folder)
    _unlink(folder, filter(is_unwanted, files))
    if kept := {name: known for name, known in files.items() if not is_unwanted(name)}:
        overwrite(folder / LIST, as_list(kept))
    else:
        _unlink(folder, [LIST])


def delete_match(folder: Path, locked: bool = False) -> None:
    """It needs no free space. The folder goes too if nothing else is in it. `locked` is for the log's own writer."""
    with ExitStack() as stack:
        if not locked:
            stack.enter_context(sole_writer(folder / logfile.NAME))
        stack.enter_context(noting(folder / BEING_DELETED))
        check_not_in_use(folder / name for name in listed(folder))
        with moving(folder / logfile.NAME):
            (folder / logfile.NAME).replace(folder / BEING_DELETED)
        finish_deleting(folder)


def finish_deleting(folder: Path) -> None:
    _unlink(folder, [*listed(folder), LIST, BEING_DELETED])
    with suppress(OSError):
        folder.rmdir()


def check_not_in_use(paths: Iterable[Path]) -> None:
    """It is better to know before the work than after."""
    for path in paths:
        with moving(path):
            path.open("r+b").close()


def _named(folder: Path) -> Listed:
    try:
        files = _List.model_validate_json((folder / LIST).read_bytes()).files
    except (OSError, ValueError):
        logs = [log for log in (folder / BEING_DELETED, folder / logfile.NAME) if log.is_file()]
        return unlisted_files(logs[0]) if logs else {}
    return {name: known for name, known in files.items() if _is_inside(name)}


def _is_inside(name: str) -> bool:
    return bool(re.fullmatch(r"\w[\w./-]*", name)) and ".." not in PurePosixPath(name).parts


def _unlink(folder: Path, names: Iterable[str]) -> None:
    paths = [folder / name for name in names]
    for path in paths:
        with moving(path):
            path.unlink(missing_ok=True)
        remove_emptied([path], folder)
