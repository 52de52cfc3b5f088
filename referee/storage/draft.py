"""New files for a match's folder, which take their places together, so that a mishap leaves the old ones whole."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path

from referee.base.errors import InputError
from referee.base.fingerprint import fingerprint
from referee.base.safe_writes import next_free_path, writing
from referee.storage import logfile
from referee.storage.identity import Identity
from referee.storage.match_files import LIST, Listed, as_list, listed
from referee.storage.workplace import Move, move_together, workplace


class Draft:
    """The files are written under `path`."""

    def __init__(self, folder: Path, place: Path) -> None:
        self.folder, self.path, self._place = folder, place / "new", place
        self.names: dict[str, str] = {}  # those under which they have been put in place
        self.path.mkdir()

    def name_for(self, name: str, replaced: list[str]) -> str:
        """The name that a file will have, since the user may have one of their own by that name."""
        path = Path(name)
        names = (name if n == 1 else path.with_stem(f"{path.stem}-{n}").as_posix() for n in count(1))
        return next(other for other in names if other in replaced or not (self.folder / other).exists())

    def replace_match(self) -> Path | None:
        """Returns where the match that was there has gone. Only another review of the same game becomes an old copy."""
        if not (self.folder / logfile.NAME).exists():
            self._put_in_place([], [], {})
            return None
        old = listed(self.folder)
        if _is_same_game(self.folder, self.path):
            replaced = [name for name in old if not name.startswith("earlier")]
            return self.replace_files([*replaced, logfile.NAME])
        own_folder = dated_folder(self.folder, datetime.fromtimestamp((self.folder / logfile.NAME).stat().st_mtime))
        replaced = [*old, logfile.NAME]
        moves = [(self.folder / name, own_folder / name) for name in replaced]
        self._put_in_place(replaced, [*self._new_list("old", old, own_folder), *moves], {})
        return own_folder

    def keep_only_the_log(self) -> None:
        """For a video that showed no table. Any match that is there stays as it is."""
        if not (self.folder / logfile.NAME).exists():
            move_together(self._place, [(self.path / logfile.NAME, self.folder / logfile.NAME)])

    def replace_files(self, replaced: list[str], keep_old: bool = True) -> Path | None:
        """Returns the folder to which the files that are replaced have been moved, if any were kept."""
        old, earlier = listed(self.folder), next_free_path((self.folder if keep_old else self._place) / "earlier")
        kept = {name: known for name, known in old.items() if name not in replaced}
        if keep_old:
            kept |= {f"{earlier.name}/{name}": fingerprint(self.folder / name) for name in replaced}
        self._put_in_place(replaced, [(self.folder / name, earlier / name) for name in replaced], kept)
        return earlier if replaced and keep_old else None

    def _put_in_place(self, replaced: list[str], moves: list[Move], files: Listed) -> None:
        new = sorted(path.relative_to(self.path).as_posix() for path in self.path.rglob("*") if path.is_file())
        self.names = {name: self.name_for(name, replaced) for name in new}
        files = files | {self.names[name]: fingerprint(self.path / name) for name in new if name != logfile.NAME}
        if (self.folder / LIST).exists():
            moves = [*moves, (self.folder / LIST, self._place / LIST)]
        moves = [*moves, *self._new_list("new", files, self.folder)]
        new.sort(key=lambda name: name == logfile.NAME)  # last, since it is what makes a match
        move_together(self._place, [*moves, *((self.path / name, self.folder / self.names[name]) for name in new)])

    def _new_list(self, which: str, files: Listed, folder: Path) -> list[Move]:
        """A log alone needs none."""
        path = self._place / f"{which}-{LIST}"
        path.write_bytes(as_list(files))
        return [(path, folder / LIST)] if files else []


@contextmanager
def drafting(folder: Path) -> Iterator[Draft]:
    """Whatever has not been put in place by the end is deleted."""
    with workplace(folder) as place, writing(folder):
        yield Draft(folder, place)


def dated_folder(root: Path, when: datetime) -> Path:
    return next_free_path(root / f"{when:%Y-%m-%d-%H%M%S}")


def _is_same_game(first: Path, second: Path) -> bool:
    try:
        identity = Identity.of(logfile.read_lines(first))
        return identity is not None and identity.is_same_game(Identity.of(logfile.read_lines(second)))
    except InputError:
        return False
