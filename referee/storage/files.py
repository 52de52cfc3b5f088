"""Writes single files whole, or not at all."""

from pathlib import Path

from referee.base.errors import InputError
from referee.base.safe_writes import moving, next_free_path, writing
from referee.storage.workplace import move_together, workplace

USUAL_MODE, PRIVATE, EXECUTABLE = 0o666, 0o600, 0o777  # less what the user's umask takes away


def save(path: Path, data: bytes, mode: int = USUAL_MODE) -> Path | None:
    """For a file of the user's. Returns the new name of the one that was there before, if there was one."""
    with writing(path):
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a file: give the name of a file to write.")
        earlier = next_free_path(path) if path.exists() else None
        with workplace(path.parent) as place:
            new = _written(place / "new", data, mode)
            move_together(place, [(path, earlier), (new, path)] if earlier else [(new, path)])
    return earlier


def overwrite(path: Path, data: bytes, mode: int = USUAL_MODE) -> None:
    """For a file that only the referee writes."""
    with writing(path), workplace(path.parent) as place:
        new = _written(place / "new", data, mode)
        with moving(path):
            new.replace(path)


def set_aside(path: Path, name: str) -> Path:
    with moving(path):
        return path.rename(next_free_path(path.with_name(name)))


def _written(path: Path, data: bytes, mode: int) -> Path:
    path.touch(mode)
    path.write_bytes(data)
    return path
