"""The routes of the play screen: the table, the voice, replays and corrections."""

import asyncio
import json
import time
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from referee.errors import InputError
from referee.judge.corrections import event_with_id
from referee.judge.plain_events import as_plain
from referee.live import commands
from referee.live.link import Link
from referee.live.overruling import overruling
from referee.live.snapshot import Snapshot, Still
from referee.voice import sound
from referee.voice.transcript import described, evidence_frames, reason_for
from referee.web import board
from referee.web.actions import action, body_of, command
from referee.web.correctable import correctable

LONGEST_WAIT, SHORTEST_WAIT = 0.5, 0.15  # seconds
LOOK_EVERY = 0.015  # seconds between looks at the snapshot, while a poll waits


class Poll(commands.Request, frozen=True):
    after: int = 0  # the number of the last announcement that the page has had
    page: str = ""
    busy: bool = False
    speaks: bool = False
    now: bool = False  # it wants an answer without waiting


class ReplayWanted(commands.Request, frozen=True):
    id: int | None = None  # of a call; with none, the last few seconds


def routes(link: Link) -> list[Route]:
    async def poll(request: Request) -> Response:
        """Answers at once when there is a new announcement, soon when the table changes, and else in a while."""
        asked = await body_of(request, Poll)
        link.tell(commands.PageSeen(page=asked.page, busy=asked.busy, speaks=asked.speaks))
        before, began = link.snapshot.state, time.perf_counter()
        while not asked.now and not _has_news(link.snapshot, asked.after):
            if time.perf_counter() - began > (LONGEST_WAIT if link.snapshot.state is before else SHORTEST_WAIT):
                break
            await asyncio.sleep(LOOK_EVERY)
        return JSONResponse(board.view(link.snapshot, asked.after))

    async def picture(request: Request) -> Response:
        still = link.snapshot.still
        if still is None:
            return Response(status_code=204)
        return Response(still.jpeg, media_type="image/jpeg", headers={"x-marks": json.dumps(_marks(still))})

    async def speech(request: Request) -> Response:
        for announcement in link.snapshot.announcements:
            if announcement.number == request.path_params["number"] and announcement.sound is not None:
                return Response(sound.as_wav(announcement.sound), media_type="audio/wav")
        return Response(status_code=404)

    def replay(wanted: ReplayWanted) -> dict[str, Any]:
        if wanted.id is None:
            link.ask(commands.KeepLastMoments())
        snapshot = link.snapshot
        if not (stills := snapshot.replays.get(wanted.id)):
            raise InputError("That replay is gone: only the last few are kept, and only while the referee runs.")
        frames = [{"t": still.t, "marks": _marks(still)} for still in stills]
        if wanted.id is None:
            return {"id": None, "frames": frames, "text": "The last few seconds", "why": "", "evidence": []}
        call, players = event_with_id(snapshot.events, wanted.id), snapshot.state.players
        return as_plain(call) | {
            "text": described(call, players),
            "why": reason_for(call),
            "evidence": evidence_frames(call),
            "frames": frames,
            "overrule": board.as_button(overruling(call, players)),
        }

    async def replay_frame(request: Request) -> Response:
        target, number = request.path_params.get("id"), request.path_params["number"]
        stills = link.snapshot.replays.get(target, ())[number:]
        return Response(stills[0].jpeg, media_type="image/jpeg") if stills else Response(status_code=404)

    def corrections(request: Request) -> Response:
        snapshot = link.snapshot
        return JSONResponse(correctable(snapshot.lines) | {"match": snapshot.match_number})

    return [
        Route("/poll", poll, methods=["POST"]),
        Route("/picture.jpg", picture),
        Route("/speech/{number:int}.wav", speech),
        Route("/replay/{id:int}/{number:int}.jpg", replay_frame),
        Route("/replay/recent/{number:int}.jpg", replay_frame),
        action("/replay", ReplayWanted, replay),
        Route("/correctable", corrections),
        command("/correct", commands.Correct, link),
        command("/confirm-deal", commands.ConfirmDeal, link),
        command("/count", commands.Count, link),
        command("/pause", commands.Pause, link),
        command("/rematch", commands.Rematch, link),
        command("/offer", commands.AnswerOffer, link),
        command("/forget-player", commands.ForgetPlayer, link),
        command("/recording", commands.SwitchRecording, link),
        command("/leave", commands.PageLeft, link),
    ]


def _has_news(snapshot: Snapshot, after: int) -> bool:
    return any(announcement.number > after for announcement in snapshot.announcements[-1:])


def _marks(still: Still) -> list[dict[str, Any]]:
    return [{"card": mark.card, "corners": mark.corners.astype(float).round(4).tolist()} for mark in still.marks]
