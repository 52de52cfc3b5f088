"""Writes the report's files beside a log."""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from referee.judge.events import Event
from referee.judge.fold import fold
from referee.record.files import unused, writing
from referee.record.recording import written_by_us
from referee.report.footage import Footage
from referee.report.page import report_page
from referee.report.spreadsheet import as_csv
from referee.report.timeline import speed_of
from referee.voice.transcript import clock, described

PAGE, SPREADSHEET, CLIPS = "report.html", "events.csv", "clips"


def set_aside(folder: Path, names: Iterable[str]) -> Path | None:
    """Moves those of these files that exist into a new folder, and returns it."""
    there = [folder / name for name in names if (folder / name).exists()]
    if not there:
        return None
    with writing(earlier := unused(folder / "earlier")):
        earlier.mkdir()
        for path in there:
            shutil.move(path, earlier)
    return earlier


def delete_footage(folder: Path) -> None:
    """Deletes the recordings, and the clips and reports made from them, but no file of anyone else's."""
    with writing(folder):
        for place in (folder, *folder.glob("earlier*")):
            for _, path in written_by_us([*place.glob("*.mp4"), *place.glob(f"{CLIPS}/*.mp4")]):
                path.unlink()
            for path in place.glob("explain-[0-9]*.jpg"):
                path.unlink()
            if (place / PAGE).is_file() and b": Spit report</title>" in (place / PAGE).read_bytes():
                (place / PAGE).unlink()


def write_report(events: Sequence[Event], folder: Path, title: str, clips: bool) -> Path:
    footage, players = Footage(folder), fold(events).players
    page, spreadsheet = report_page(events, footage, title), as_csv(events, players)
    with writing(folder / PAGE):
        (folder / PAGE).write_text(page, "utf-8", "replace")
        (folder / SPREADSHEET).write_bytes(spreadsheet)
        for call in events:
            if clips and footage.parts and call.type in ("foul", "slap", "too_close"):
                (folder / CLIPS).mkdir(exist_ok=True)
                path = unused(folder / CLIPS / f"{clock(call.t).replace(':', 'm').zfill(5)}s-{call.type}.mp4")
                footage.cut_clip(call, described(call, players) or "", path, speed_of(events))
    return folder / PAGE
