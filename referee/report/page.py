"""report.html: one file that needs no server and loads nothing but the video beside it."""

import hashlib
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from referee.judge.events import Event
from referee.record.marking import as_jpeg
from referee.report import chart
from referee.report.figures import Figures
from referee.report.footage import Footage
from referee.report.timeline import CALLS, moments, outcome, result, warnings
from referee.rules.explained import preset_and_changes
from referee.voice.transcript import clock, evidence_frames

MOST_ILLUSTRATED = 150  # calls
_TEMPLATES = Path(__file__).with_name("templates")
_STYLE, _SCRIPT = ((_TEMPLATES / name).read_text("utf-8") for name in ("report.css", "report.js"))


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


POLICY = (
    "default-src 'none'; img-src data:; media-src 'self' file:; "
    f"style-src {_digest(_STYLE)}; script-src {_digest(_SCRIPT)}"
)


def report_page(events: Sequence[Event], footage: Footage, title: str) -> str:
    state, figures = outcome(events), Figures(events)
    told = moments(events, state.players)
    calls = [moment for moment in told if moment.event.type in CALLS]
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters["clock"] = clock
    return environment.get_template("report.html").render(
        title=title,
        policy=POLICY,
        style=_STYLE,
        script=_SCRIPT,
        state=state,
        rules=preset_and_changes(state.rules),
        result=result(state),
        warnings=warnings(events),
        rounds=[event for event in events if event.type == "round_end"],
        moments=told,
        calls=calls,
        stills={call.event.id: _stills(call.event, footage) for call in calls[:MOST_ILLUSTRATED]},
        figures=figures.table(),
        missed=figures.missed,
        chart=chart.chart_of(events),
        box=chart,
        videos=[{"began": began, "file": quote(path.name)} for began, path in footage.parts],
    )


def _stills(call: Event, footage: Footage) -> list[dict[str, Any]]:
    found = ((t, label, footage.still(t, call)) for t, label in evidence_frames(call))
    return [
        {"t": t, "label": label, "data": b64encode(as_jpeg(picture, 80)).decode()}
        for t, label, picture in found
        if picture is not None
    ]
