"""What the phone shows, and what its buttons do."""

from typing import Any, Literal

import numpy as np

from referee.base.errors import InputError
from referee.live import commands
from referee.live.headlines import headline, slowness
from referee.live.overruling import Overruling, of_the_last_call, overruling
from referee.live.snapshot import Snapshot
from referee.web.phone.camera import PhoneCamera


class ButtonPress(commands.Request, frozen=True):
    button: Literal["count", "pause", "play_on", "overrule"]
    target: str | None = None  # that the Overrule button showed, so that a newer call is never overruled by mistake


def view(snapshot: Snapshot, camera: PhoneCamera) -> dict[str, Any]:
    state, top, last_call = snapshot.state, headline(snapshot), of_the_last_call(snapshot)
    said = snapshot.announcements[-1].text if snapshot.announcements else ""
    marks = snapshot.still.marks if snapshot.still else []
    return {
        "state": top.title,
        "call": (said if state.in_round or state.begun else slowness(snapshot) or said) or top.hint,
        "paused": state.paused,
        "overruling": last_call and {"label": last_call.label, "target": _target(snapshot, last_call)},
        "outlines": [
            {"card": mark.card, "corners": np.round(camera.on_the_screen(mark.corners).astype(float), 4).tolist()}
            for mark in marks
        ],
    }


def command_for(press: ButtonPress, snapshot: Snapshot) -> commands.Command:
    if press.button == "count":
        return commands.Count()
    if press.button != "overrule":
        return commands.Pause(paused=press.button == "pause")
    for event in reversed(snapshot.events):
        if (offered := overruling(event, snapshot.state.players)) and _target(snapshot, offered) == press.target:
            return commands.Correct(match=snapshot.match_number, id=offered.id, changes=offered.changes)
    raise InputError("That call is no longer open: look at the button again.")


def _target(snapshot: Snapshot, offered: Overruling) -> str:
    return f"{snapshot.match_number} {offered.id} {offered.label}"
