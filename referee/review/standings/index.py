"""Keeps each log's summary in the cache folder, so that a log is read again only when it has changed."""

import hashlib
import threading
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from referee.base.folders import cache_folder
from referee.review.standings.summaries import Result, Summary, summary_of
from referee.storage import logfile
from referee.storage.archive import Archive
from referee.storage.identity import Identity

PATIENCE = 0.4  # seconds for which one look goes on reading logs. A page shows what there is, and asks again.


@dataclass(frozen=True)
class _Entry:
    stamp: tuple[int, int]  # of the log, when it was read
    summary: Summary


_STORED = TypeAdapter(dict[str, _Entry])


class Summaries(NamedTuple):
    by_folder: dict[Path, Summary]  # the latest log first
    unread: int  # logs that there has not yet been time for

    @property
    def results(self) -> list[Result]:
        """In the order in which they were played. Of two reviews of one game, only the later counts."""
        counted: list[Summary] = []
        reviewed: dict[object, list[Identity]] = defaultdict(list)  # by the video's fingerprint
        for summary in self.by_folder.values():
            if (identity := summary.identity) and identity.fingerprint:
                if any(map(identity.is_same_game, reviewed[identity.fingerprint])):
                    continue
                reviewed[identity.fingerprint].append(identity)
            counted.append(summary)
        return sorted((result for summary in counted[::-1] for result in summary.results), key=lambda each: each.played)

    def review_of(self, fingerprint: str) -> Path | None:
        """The folder of the latest review of a video."""
        summaries = self.by_folder.items()
        return next(
            (path for path, each in summaries if each.identity and each.identity.fingerprint == fingerprint), None
        )


class Index:
    def __init__(self, archive: Archive) -> None:
        self._archive, self._lock = archive, threading.Lock()
        # Another release may work its figures out differently.
        name = hashlib.sha256(bytes(archive.root) + version("spit-referee").encode()).hexdigest()[:24]
        self._path = cache_folder() / "standings" / f"{name}.json"
        self._entries: dict[str, _Entry] | None = None

    def look(self, patience: float = PATIENCE) -> Summaries:
        with self._lock:
            known = self._stored() if self._entries is None else self._entries
            entries: dict[str, _Entry] = {}
            by_folder: dict[Path, Summary] = {}
            unread, deadline = 0, time.perf_counter() + patience
            for folder in self._archive.folders():
                with suppress(OSError):  # it has just been deleted
                    stamp, entry = logfile.stamp_of(folder), known.get(folder.name)
                    if entry is None or entry.stamp != stamp:
                        if by_folder and time.perf_counter() > deadline:
                            unread += 1
                            continue
                        entry = _Entry(stamp, summary_of(folder))
                    entries[folder.name], by_folder[folder] = entry, entry.summary
            if entries != known:
                self._store(entries)
            self._entries = entries
            return Summaries(by_folder, unread)

    def _stored(self) -> dict[str, _Entry]:
        try:
            return _STORED.validate_json(self._path.read_bytes())
        except (OSError, ValueError):
            return {}

    def _store(self, entries: dict[str, _Entry]) -> None:
        with suppress(OSError, ValueError):  # it only saves time
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.write_bytes(_STORED.dump_json(entries))
