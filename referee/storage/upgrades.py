"""Turns what earlier releases stored into today's forms, as it is loaded. No other module knows the old forms."""

import csv
import io
import re
from pathlib import Path
from typing import Any

import numpy as np

from referee.base.arrays import Array
from referee.base.errors import InputError
from referee.base.fingerprint import fingerprint
from referee.media.recording import written_by_us
from referee.storage import logfile
from referee.storage.identity import Identity

STUB_BYTES = 1000
WRITTEN_TOGETHER = 10  # seconds
OLD_WORKPLACE = re.compile(r"\.draft-[a-z0-9_]{8}")  # the hidden folders in which reviews were made
_EARLIER = re.compile(r"earlier(-\d+)?")
_VIDEO = re.compile(r"(video(-\d+)?|annotated|\d+m\d\ds-[a-z_]+(-\d+)?)\.mp4")
_COLUMNS = "id t decided type player name card on pile reason confidence corrected text why".split()


def upgrade_test_case(contents: dict[str, Any], arrays: dict[str, Array]) -> None:
    """Format 1 names no format, and has no corner indices."""
    if "format" not in contents:
        arrays["index_spots"] = arrays["index_chances"] = np.zeros(0)
        for table in contents["tables"]:
            table["sightings"] = [[*row, []] for row in table["sightings"]]


def unlisted_files(log: Path) -> dict[str, str | None]:
    """The files of a match from before matches had lists, as far as they can be known by their contents."""
    folder = log.parent
    files = _files_beside(log)
    for earlier in filter(lambda inner: _EARLIER.fullmatch(inner.name), folder.glob("earlier*")):
        inner_log = earlier / logfile.NAME
        if not inner_log.exists():  # only a report was replaced
            files += _files_beside(inner_log)
        elif (identity := _identity(log)) and identity.is_same_game(_identity(inner_log)):
            files += [*_files_beside(inner_log), inner_log]
    return {path.relative_to(folder).as_posix(): fingerprint(path) for path in files}


def _identity(log: Path) -> Identity | None:
    try:
        return Identity.of(logfile.read_lines(log))
    except InputError:
        return None


def _files_beside(log: Path) -> list[Path]:
    folder, page, spreadsheet = log.parent, log.with_name("report.html"), log.with_name("events.csv")
    videos = [*folder.glob("video*.mp4"), *folder.glob("annotated.mp4"), *folder.glob("clips/*.mp4")]
    files = [path for _, path in written_by_us(path for path in videos if _VIDEO.fullmatch(path.name))]
    files += [path for path in videos if _is_a_stub(path) and path not in files]
    files += [path for name in ("trace.jsonl", "marks.jsonl.gz", "explain-[0-9]*.jpg") for path in folder.glob(name)]
    if spreadsheet.is_file() and _is_as_written(spreadsheet, page):
        files.append(spreadsheet)
    if page.is_file() and b": Spit report</title>" in page.read_bytes():
        files.append(page)
    return files


def _is_a_stub(path: Path) -> bool:
    """A recording that was cut off before it could be tagged."""
    return bool(re.fullmatch(r"video(-\d+)?\.mp4", path.name)) and path.stat().st_size < STUB_BYTES


def _is_as_written(spreadsheet: Path, page: Path) -> bool:
    """It has the referee's columns and no others, and has not been saved since the page beside it."""
    rows = list(csv.reader(io.StringIO(spreadsheet.read_text("utf-8-sig", "replace"))))
    saved_later = page.exists() and spreadsheet.stat().st_mtime > page.stat().st_mtime + WRITTEN_TOGETHER
    as_laid_out = rows[:1] == [_COLUMNS] and all(len(row) == len(_COLUMNS) and row[0].isdecimal() for row in rows[1:])
    return as_laid_out and not saved_later
