"""Finishes or clears away the work of any referee that has died. Each command that writes a match begins here."""

from contextlib import suppress
from pathlib import Path

from referee.base.errors import InputError
from referee.base.folders import config_folder
from referee.storage import logfile
from referee.storage.archive import Archive
from referee.storage.locks import sole_writer
from referee.storage.match_files import BEING_DELETED, finish_deleting
from referee.storage.upgrades import OLD_WORKPLACE
from referee.storage.workplace import PREFIX, clear_away, noted_folders


def sweep(*also: Path | None) -> None:
    """Looks wherever work was noted, among the matches, and in these folders and those directly inside them."""
    roots = [Archive(None).root, *filter(None, also)]
    inner = [folder for root in roots for folder in _entries(root) if not folder.name.startswith(".")]
    for folder in {*noted_folders(), config_folder(), *roots, *inner}:
        for path in _entries(folder):
            if path.name.startswith(PREFIX) or OLD_WORKPLACE.fullmatch(path.name):
                clear_away(path)
            elif path.name == BEING_DELETED:
                with suppress(InputError), sole_writer(folder / logfile.NAME):
                    finish_deleting(folder)
    noted_folders()  # which drops the notes of what has been cleared away


def _entries(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except OSError:
        return []
