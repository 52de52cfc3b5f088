"""How a page follows the session, whether it is the computer's or the phone's: one request after another."""

import asyncio
import base64
import time
from collections.abc import Callable
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from referee.live import commands
from referee.live.link import Link
from referee.live.snapshot import Announcement, Snapshot
from referee.speech.sound import as_wav
from referee.web.actions import MOST_BYTES, body_of

# All in seconds.
LONGEST_WAIT, SHORTEST_WAIT = 0.5, 0.15
LOOK_EVERY = 0.01  # between looks at the snapshot, while a poll waits
HEARD_WITHIN = 2.0  # an older call is history, as after a reload


class Poll(commands.Request, frozen=True):
    after: int = 0  # the number of the last announcement that the page has had
    page: str = ""
    busy: bool = False
    setting_up: bool = False
    speaks: bool = False
    now: bool = False  # it wants an answer without waiting


def poll_route(link: Link, view: Callable[[Snapshot], dict[str, Any]], page: str | None = None) -> Route:
    """It answers at once when there is a new announcement, soon when the table changes, and else in a while.

    The phone is the `page` of that name, and is always answered soon, since it draws the cards.
    """

    async def poll(request: Request) -> Response:
        asked = await body_of(request, Poll)
        name = page or asked.page
        link.tell(commands.PageSeen(page=name, busy=asked.busy, setting_up=asked.setting_up, speaks=asked.speaks))
        before, began = link.snapshot.state, time.perf_counter()
        while not asked.now and not _after(link.snapshot, asked.after):
            if time.perf_counter() - began > (
                SHORTEST_WAIT if page or link.snapshot.state is not before else LONGEST_WAIT
            ):
                break
            await asyncio.sleep(LOOK_EVERY)
        snapshot = link.snapshot
        calls = [_call(each, snapshot.clock, name) for each in _after(snapshot, asked.after)]
        return JSONResponse(view(snapshot) | {"calls": calls})

    return Route("/poll", poll, methods=["POST"], max_body_size=MOST_BYTES)


def _after(snapshot: Snapshot, number: int) -> list[Announcement]:
    return [announcement for announcement in snapshot.announcements if announcement.number > number]


def _call(announcement: Announcement, now: float, page: str) -> dict[str, Any]:
    age = now - announcement.made
    sound = announcement.sound if age < HEARD_WITHIN and announcement.voiced_by == page else None
    return {
        "number": announcement.number,
        "kind": announcement.kind,
        "text": announcement.text,
        "urgent": announcement.urgent,
        "age": age,
        "fresh": age < HEARD_WITHIN,
        "wav": None if sound is None else base64.b64encode(as_wav(sound)).decode(),
        "beats": list(announcement.beats.items()),
    }
