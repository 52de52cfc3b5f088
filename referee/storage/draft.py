"""Replaces a folder's files all together or not at all, so that a mishap leaves the old ones whole."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from referee.base.errors import InputError
from referee.base.safe_writes import next_free_path, writing


class Draft:
    """New files for `folder`, which are written under `path` until they are all ready."""

    def __init__(self, folder: Path, path: Path) -> None:
        self.folder, self.path = folder, path

    def put_in_place(self, old: Iterable[Path], keep_old: bool = True) -> Path | None:
        """Returns the folder to which the `old` files have been moved, if there were any to keep."""
        old, new = list(old), sorted(path for path in self.path.rglob("*") if path.is_file())
        earlier = next_free_path((self.folder if keep_old else self.path) / "earlier")
        done: list[tuple[Path, Path]] = []
        try:
            for path in old:
                done.append(_move(path, earlier / path.relative_to(self.folder)))
            for path in new:  # a name that is still taken belongs to a file of the user's
                done.append(_move(path, next_free_path(self.folder / path.relative_to(self.path))))
        except BaseException:
            for source, moved in reversed(done):
                moved.rename(source)
            _remove_if_empty(earlier)
            raise
        for parent in {path.parent for path in old} - {self.folder}:
            _remove_if_empty(parent)
        return earlier if old and keep_old else None


@contextmanager
def drafting(folder: Path) -> Iterator[Draft]:
    """Whatever has not been put in place by the end is deleted."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        path = Path(tempfile.mkdtemp(prefix=".draft-", dir=folder))
    try:
        yield Draft(folder, path)
    finally:
        shutil.rmtree(path, ignore_errors=True)


def check_not_in_use(paths: Iterable[Path]) -> None:
    """Windows will not move a file that a spreadsheet has open, and it is better to know before the work than after."""
    for path in paths:
        with _moving(path):
            path.open("r+b").close()


def _move(source: Path, destination: Path) -> tuple[Path, Path]:
    with writing(destination):
        destination.parent.mkdir(parents=True, exist_ok=True)
    with _moving(source):
        return source, source.rename(destination)


@contextmanager
def _moving(path: Path) -> Iterator[None]:
    with writing(path):
        try:
            yield
        except PermissionError:
            cure = "close it or allow changes to it, and try again"
            raise InputError(f"{path} is open in another program, such as Excel, or is read-only: {cure}.") from None


def _remove_if_empty(folder: Path) -> None:
    for inner in (*folder.glob("*"), folder):
        with suppress(OSError):
            inner.rmdir()
