"""Makes the report's files from a log, in a draft that `storage` then puts in place."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from referee.base.safe_writes import writing
from referee.review.logged_match import LoggedMatch, read_match
from referee.review.report.annotation import Progress, annotate, cut_clips
from referee.review.report.footage import Footage
from referee.review.report.page import report_file
from referee.review.report.spreadsheet import events_csv
from referee.storage.draft import drafting
from referee.storage.match_files import ANNOTATED, CLIPS, PAGE, SPREADSHEET, report_files


@dataclass(frozen=True)
class Extras:
    clips: bool = False
    annotated: bool = False

    @classmethod
    def found_in(cls, folder: Path) -> Self:
        names = report_files(folder)
        return cls(any(name.startswith(CLIPS) for name in names), ANNOTATED in names)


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


def renew_report(folder: Path, progress: Progress = lambda _: None) -> None:
    """Brings the report's files up to date with the log, if it has any."""
    if old := report_files(folder):
        with drafting(folder) as draft:
            write_report(read_match(folder), Footage.in_folder(folder), draft.path, Extras.found_in(folder), progress)
            progress(1)  # a last chance to be cancelled
            draft.replace_files(old, keep_old=False)
