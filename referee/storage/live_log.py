"""The log of a match in play. Lines that cannot be written are kept and tried again, in a fresh folder if need be."""

from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

from referee.base.errors import InputError
from referee.judge.events import Event
from referee.storage.archive import Archive
from referee.storage.locks import sole_writer
from referee.storage.logfile import NAME, LogFile
from referee.storage.match_files import delete_match
from referee.storage.people import scrub_log


class LiveLog:
    def __init__(self, archive: Archive, resumed: Path | None) -> None:
        """Raises InputError if the match to be `resumed` cannot be."""
        self._archive, self._lock = archive, ExitStack()
        self._file: LogFile | None = self._opened(resumed) if resumed else None
        self.lines = list(self._file.history) if self._file else []
        self.saved = True

    @property
    def folder(self) -> Path | None:
        """None until there has been room for one."""
        return self._file.path.parent if self._file else None

    def write(self, events: Iterable[Event] = ()) -> None:
        """Raises InputError while anything is unsaved. Call it again, with or without more events."""
        new = list(events)
        if not new and self.saved:
            return
        self.lines += new
        self.saved = False
        if self._file is None or not self._file.path.exists():  # its disk may have been unplugged
            self._file = None
            self._file, new = self._in_a_fresh_folder(), self.lines
        self._file.write(new)
        self.saved = True

    def scrub(self, name: str) -> None:
        if self._file and self.saved and scrub_log(self._file.path, name):
            self._file = LogFile(self._file.path)
            self.lines = list(self._file.history)

    def delete(self) -> None:
        if self.folder:
            with suppress(InputError):
                delete_match(self.folder, locked=True)
        self._file, self.saved = None, True

    def close(self) -> None:
        self._lock.close()

    def _in_a_fresh_folder(self) -> LogFile:
        self._lock.close()
        try:
            return self._opened(self._archive.new_folder())
        except (InputError, OSError):
            return self._opened(Archive(None).new_folder())

    def _opened(self, folder: Path) -> LogFile:
        with ExitStack() as stack:
            stack.enter_context(sole_writer(folder / NAME))
            file = LogFile(folder / NAME)
            self._lock = stack.pop_all()
        return file
