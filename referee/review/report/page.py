"""report.html: as one file that holds its frames and clips, or as a page that asks the referee for them."""

import hashlib
import zlib
from base64 import b64encode
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from referee.base.clock import clock
from referee.judge.amendments import corrections_in_force
from referee.judge.events import Correction
from referee.review.logged_match import LoggedMatch
from referee.review.report import chart
from referee.review.report.evidence import Exhibit, Exhibits, Shot
from referee.review.report.figures import Figures
from referee.review.report.footage import Footage
from referee.review.report.stills import short_clip, still
from referee.review.report.timeline import Moment, moments, outcome, result, rounds, warnings
from referee.rules.explained import preset_and_changes
from referee.speech.written import with_suits

MOST_BYTES = 9_500_000  # of the whole file, so that it can be sent by e-mail
MARKUP_BYTES = 600  # for one frame or clip
MOST_ILLUSTRATED = 150  # calls and doubts
_TEMPLATES = Path(__file__).with_name("templates")
_STYLE, _SCRIPT = ((_TEMPLATES / name).read_text("utf-8") for name in ("report.css", "report.js"))
_ENVIRONMENT = Environment(
    loader=FileSystemLoader(_TEMPLATES), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
_ENVIRONMENT.filters["clock"] = clock


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


FILE_POLICY = (
    "default-src 'none'; img-src data:; media-src 'self' file: data:; "
    f"style-src {_digest(_STYLE)}; script-src {_digest(_SCRIPT)}"
)
PAGE_POLICY = (
    "default-src 'self'; img-src 'self' data:; "
    f"style-src 'self' {_digest(_STYLE)}; script-src 'self' {_digest(_SCRIPT)}"
)


@dataclass
class Entry:
    """A call or a doubt, and the addresses of what there is to show of it."""

    moment: Moment
    exhibit: Exhibit
    frames: list[tuple[str, str]] = field(default_factory=list)  # each with its label
    poster: str = ""
    clip: str = ""


def entries_of(match: LoggedMatch) -> list[Entry]:
    evidence = Exhibits(match)
    shown = (moment for moment in moments(match) if moment.group == "call" or moment.type == "doubt")
    return [Entry(moment, evidence.exhibit(moment)) for moment in shown]


def report_file(match: LoggedMatch, footage: Footage, alone: bool = False) -> str:
    """It plays the whole video too, if that lies beside it, unless it is made to travel `alone`."""
    entries = entries_of(match)
    options = {"policy": FILE_POLICY, "served": False, "has_player": not alone, "left_out": False}
    room = MOST_BYTES - len(_rendered(match, footage, entries, options).encode(errors="replace"))
    gravest_first = sorted(entries, key=lambda entry: entry.moment.group != "call")
    for number, entry in enumerate(gravest_first if footage.parts else []):
        full = _with_its_pictures(entry, footage)
        sources = [*(source for _, source in full.frames), full.poster, full.clip]
        room -= sum(len(source) + MARKUP_BYTES for source in sources)
        if room < 0 or number >= MOST_ILLUSTRATED:
            options["left_out"] = True
            break
        entries[entries.index(entry)] = full
    return _rendered(match, footage, entries, options)


def report_page(match: LoggedMatch, footage: Footage) -> str:
    """With the means to dispute it. Its frames are fetched as they come into view, so that it opens at once."""
    entries = entries_of(match)
    for entry in entries if footage.parts else []:
        folder, exhibit = f"evidence/{entry.moment.event.id}", entry.exhibit
        version = f"?as={zlib.crc32(repr(exhibit).encode())}"  # a page keeps a picture for as long as its address
        entry.frames = [(shot.label, f"{folder}/{n}.jpg{version}") for n, shot in enumerate(exhibit.shots)]
        entry.poster = f"{folder}/{len(exhibit.shots)}.jpg{version}"
        entry.clip = f"{folder}/clip.mp4{version}" if exhibit.clip else ""
    options = {"policy": PAGE_POLICY, "served": True, "has_player": True, "left_out": False}
    return _rendered(match, footage, entries, options)


def name_to_share(match: LoggedMatch) -> str:
    return f"spit-report-{match.played:%Y-%m-%d}.html"


def _with_its_pictures(entry: Entry, footage: Footage) -> Entry:
    def embedded(shot: Shot) -> str:
        taken = still(footage, shot)
        return f"data:image/jpeg;base64,{b64encode(taken.jpeg).decode()}" if taken else ""

    exhibit = entry.exhibit
    frames = [(shot.label, source) for shot in exhibit.shots if (source := embedded(shot))]
    clip = short_clip(footage, exhibit.action, *exhibit.clip) if exhibit.clip else b""
    clip_source = f"data:video/mp4;base64,{b64encode(clip).decode()}" if clip else ""
    return Entry(entry.moment, exhibit, frames, embedded(exhibit.action), clip_source)


def _rendered(match: LoggedMatch, footage: Footage, entries: list[Entry], options: dict[str, Any]) -> str:
    events = match.events
    state, figures = outcome(events), Figures(events)
    in_force = {line.id for line in corrections_in_force(match.lines) if not line.changes.undone}
    corrections = [line for line in match.lines if isinstance(line, Correction)]
    return _ENVIRONMENT.get_template("report.html").render(
        options,
        style=_STYLE,
        script=_SCRIPT,
        file_name=name_to_share(match),
        video_name=match.video_name if options["served"] else None,  # a file may be sent to anyone
        date=f"{match.played.day} {match.played:%B %Y}",
        state=state,
        rules=preset_and_changes(state.rules),
        result=result(state),
        warnings=warnings(events) + [with_suits(conflict) for conflict in match.conflicts],
        rounds=rounds(events),
        moments=moments(match),
        entries=entries,
        final_confidences=match.final_confidences,
        corrections=[(line, match.sentence(line)) for line in corrections],
        in_force=in_force,
        figures=figures.table(),
        missed=figures.missed,
        chart=chart.chart_of(events),
        box=chart,
        videos=[{"began": began, "file": quote(path.name)} for began, path in footage.parts],
    )
