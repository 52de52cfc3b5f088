"""The files that lie beside a log: which are the referee's own, and writing those that are made from the log."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from referee.base.safe_writes import writing
from referee.media.recording import recordings_in, written_by_us
from referee.review.logged_match import LoggedMatch, read_match
from referee.review.report.annotation import Progress, annotate, cut_clips
from referee.review.report.footage import Footage
from referee.review.report.page import report_file
from referee.review.report.spreadsheet import events_csv
from referee.storage import logfile, marks_file, trace
from referee.storage.draft import drafting

PAGE, SPREADSHEET, ANNOTATED, CLIPS = "report.html", "events.csv", "annotated.mp4", "clips"


@dataclass(frozen=True)
class Extras:
    clips: bool = False
    annotated: bool = False

    @classmethod
    def found_in(cls, folder: Path) -> Self:
        return cls(bool(_clips_in(folder)), bool(written_by_us([folder / ANNOTATED])))


def write_report(
    match: LoggedMatch, footage: Footage, folder: Path, extras: Extras, progress: Progress = lambda _: None
) -> None:
    """`folder` has no report yet."""
    page = report_file(match, footage)
    with writing(folder / PAGE):
        (folder / PAGE).write_text(page, "utf-8", "replace")
    with writing(folder / SPREADSHEET):
        (folder / SPREADSHEET).write_bytes(events_csv(match))
    if extras.clips and footage.parts:
        cut_clips(match, footage, folder / CLIPS)
    if extras.annotated and footage.parts:
        annotate(match, footage, folder / ANNOTATED, progress)


def renew_report(folder: Path, progress: Progress) -> None:
    """Brings the report's files up to date with the log, if it has any."""
    if old := report_files(folder):
        with drafting(folder) as draft:
            write_report(read_match(folder), Footage.in_folder(folder), draft.path, Extras.found_in(folder), progress)
            progress(1)  # a last chance to be cancelled
            draft.put_in_place(old, keep_old=False)


def report_files(folder: Path) -> list[Path]:
    """Those that were made from the log. A video or a clip of anyone else's is not among them."""
    written = [folder / name for name in (PAGE, SPREADSHEET) if (folder / name).is_file()]
    return [*written, *(path for _, path in written_by_us([folder / ANNOTATED])), *_clips_in(folder)]


def match_files(folder: Path) -> list[Path]:
    """The log, what was recorded with it, and the report's files."""
    logs = [folder / name for name in (logfile.NAME, trace.NAME, marks_file.NAME) if (folder / name).is_file()]
    return [*logs, *(path for _, path in recordings_in(folder)), *report_files(folder)]


def delete_footage(folder: Path) -> None:
    """Deletes the recordings, and the clips and reports made from them, but no file of anyone else's."""
    with writing(folder):
        for place in _with_earlier(folder):
            for _, path in written_by_us([*place.glob("*.mp4"), *place.glob(f"{CLIPS}/*.mp4")]):
                path.unlink()
            for path in (*place.glob("explain-[0-9]*.jpg"), *place.glob(marks_file.NAME)):
                path.unlink()
            if (place / PAGE).is_file() and b": Spit report</title>" in (place / PAGE).read_bytes():
                (place / PAGE).unlink()


def delete_match(folder: Path) -> None:
    """Deletes all that the referee wrote of a match, and its folder if nothing else is in it."""
    with logfile.sole_writer(folder / logfile.NAME), writing(folder):
        delete_footage(folder)
        for place in _with_earlier(folder):
            for path in reversed(match_files(place)):  # the log last, so that a failure leaves the match listed
                path.unlink()
            for emptied in (place / CLIPS, place):
                with suppress(OSError):
                    emptied.rmdir()


def _with_earlier(folder: Path) -> Iterator[Path]:
    yield from folder.glob("earlier*")
    yield folder


def _clips_in(folder: Path) -> list[Path]:
    return [path for _, path in written_by_us(folder.glob(f"{CLIPS}/*.mp4"))]
