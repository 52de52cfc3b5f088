"""Says which process is at work on a path. The system lets go of a lock when its owner dies."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from referee.base.errors import InputError
from referee.base.folders import cache_folder


class InUse(InputError):
    pass


def cached_under(kind: str, path: Path) -> Path:
    """Where to keep a note about a path, so that the user's folders hold only their matches."""
    return cache_folder() / kind / hashlib.sha256(bytes(path.resolve())).hexdigest()[:24]


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    lock = FileLock(cached_under("locks", path), thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        cure = "wait for it to finish or, to correct a match in play, press C on its page"
        raise InUse(f"Another referee is still writing {path}: {cure}.") from None
    except OSError:
        pass  # with nowhere to put a lock, the file is still worth writing
    try:
        yield
    finally:
        lock.release()


def is_in_use(path: Path) -> bool:
    try:
        with sole_writer(path):
            return False
    except InUse:
        return True
