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
from referee.review.report.films import films_of, name_of
from referee.review.report.footage import Footage
from referee.review.report.games import Game, games_in
from referee.review.report.stills import short_clip, still
from referee.review.report.timeline import Moment, moments, results, warnings
from referee.rules.explained import preset_and_changes
from referee.speech.written import shown, with_suits

MOST_BYTES = 9_500_000  # of the whole file, so that it can be sent by e-mail
FOR_THE_FILMS = 3_500_000  # of those, at most; the evidence comes first
MARKUP_BYTES = 600  # for one frame or clip
MOST_ILLUSTRATED = 150  # calls and doubts
_TEMPLATES = Path(__file__).with_name("templates")
_STYLE, _SCRIPT = ((_TEMPLATES / name).read_text("utf-8") for name in ("report.css", "report.js"))
_ENVIRONMENT = Environment(
    loader=FileSystemLoader(_TEMPLATES), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
_ENVIRONMENT.filters |= {"clock": clock, "shown": shown}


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
    shown = (moment for moment in moments(match) if moment.group == "call" or moment.type in ("doubt", "late"))
    return [Entry(moment, evidence.exhibit(moment)) for moment in shown]


def report_file(match: LoggedMatch, footage: Footage, alone: bool = False) -> str:
    """It plays the whole video too, if that lies beside it, unless it is made to travel `alone`."""
    entries, games, films = entries_of(match), games_in(match.events), dict[str, str]()
    options = {"policy": FILE_POLICY, "served": False, "has_player": not alone, "left_out": False, "films": films}
    room = MOST_BYTES - len(_rendered(match, footage, entries, games, options).encode(errors="replace"))
    for name, film in films_of(match, games).items() if footage.parts else ():
        source = _as_data(short_clip(footage, film), "video/mp4")
        if room - len(source) > MOST_BYTES - FOR_THE_FILMS:
            films[name], room = source, room - len(source) - MARKUP_BYTES
    gravest_first = sorted(entries, key=lambda entry: (entry.moment.group != "call", entry.moment.type != "late"))
    for number, entry in enumerate(gravest_first if footage.parts else []):
        full = _with_its_pictures(entry, footage)
        sources = [*(source for _, source in full.frames), full.poster, full.clip]
        room -= sum(len(source) + MARKUP_BYTES for source in sources)
        if room < 0 or number >= MOST_ILLUSTRATED:
            options["left_out"] = True
            break
        entries[entries.index(entry)] = full
    return _rendered(match, footage, entries, games, options)


def report_page(match: LoggedMatch, footage: Footage) -> str:
    """With the means to dispute it. Its frames are fetched as they come into view, so that it opens at once."""
    entries = entries_of(match)
    for entry in entries if footage.parts else []:
        folder, exhibit = f"evidence/{entry.moment.event.id}", entry.exhibit
        version = f"?as={zlib.crc32(repr(exhibit).encode())}"  # a page keeps a picture for as long as its address
        entry.frames = [(shot.label, f"{folder}/{n}.jpg{version}") for n, shot in enumerate(exhibit.shots)]
        entry.poster = f"{folder}/{len(exhibit.shots)}.jpg{version}"
        entry.clip = f"{folder}/clip.mp4{version}" if exhibit.clip else ""
    games = games_in(match.events)
    films = {
        name: f"films/{name}.mp4?as={zlib.crc32(repr(film).encode())}"
        for name, film in (films_of(match, games).items() if footage.parts else ())
    }
    options = {"policy": PAGE_POLICY, "served": True, "has_player": True, "left_out": False, "films": films}
    return _rendered(match, footage, entries, games, options)


def name_to_share(match: LoggedMatch) -> str:
    return f"spit-report-{match.played:%Y-%m-%d}.html"


def _with_its_pictures(entry: Entry, footage: Footage) -> Entry:
    def embedded(shot: Shot) -> str:
        taken = still(footage, shot)
        return _as_data(taken.jpeg, "image/jpeg") if taken else ""

    exhibit = entry.exhibit
    frames = [(shot.label, source) for shot in exhibit.shots if (source := embedded(shot))]
    clip = _as_data(short_clip(footage, exhibit.film), "video/mp4")
    return Entry(entry.moment, exhibit, frames, embedded(exhibit.action), clip)


def _as_data(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}" if content else ""


def _rendered(
    match: LoggedMatch, footage: Footage, entries: list[Entry], games: list[Game], options: dict[str, Any]
) -> str:
    events, state = match.events, games[-1].state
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
        results=results(events),
        warnings=warnings(events) + [with_suits(conflict) for conflict in match.conflicts],
        games=games,
        film_name=name_of,
        moments=moments(match),
        entries=entries,
        final_confidences=match.final_confidences,
        corrections=[(line, match.sentence(line)) for line in corrections],
        in_force=in_force,
        chart=chart.chart_of(events),
        box=chart,
        videos=[{"began": began, "file": quote(path.name)} for began, path in footage.parts],
    )
