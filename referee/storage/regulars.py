"""The names of those who have played, to pick the next players from."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from referee.base.errors import InputError
from referee.base.folders import config_folder
from referee.base.players import SEATS, name_key, renamed, seat_of
from referee.base.typed_files import read_text
from referee.base.validation import validated
from referee.storage.files import overwrite

MOST_NAMES = 16
MOST_BYTES = 100_000


class Regulars:
    """The list is only a convenience, so a file that cannot be read or written is passed over."""

    def __init__(self, on_disk: bool) -> None:
        self._path = config_folder() / "players.json" if on_disk else None
        self.names = _read(self._path) if self._path else ()  # the latest to play come first

    def add(self, players: Iterable[str]) -> None:
        named = [name for name in players if name not in SEATS]
        self._keep([*named, *(name for name in self.names if seat_of(name, named) is None)])

    def forget(self, name: str) -> None:
        self._keep([other for other in self.names if name_key(other) != name_key(name)])

    def rename(self, old: str, new: str) -> None:
        self._keep(list({name_key(name): name for name in renamed(self.names, old, new)}.values()))

    def _keep(self, names: list[str]) -> None:
        before, self.names = self.names, tuple(names[:MOST_NAMES])
        if self._path and self.names != before:
            with suppress(InputError):
                overwrite(self._path, (json.dumps(self.names) + "\n").encode())


def _read(path: Path) -> tuple[str, ...]:
    try:
        return tuple(validated(list[str], json.loads(read_text(path, MOST_BYTES)))[:MOST_NAMES])
    except (InputError, ValueError, RecursionError):
        return ()
