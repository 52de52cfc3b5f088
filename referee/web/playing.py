"""The routes of the play screen: the table, the voice, replays and corrections."""

import asyncio
import json
import time
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from referee.errors import InputError
from referee.live.evening import Evening
from referee.live.replay import Still
from referee.voice import sound
from referee.voice.transcript import described, evidence_frames, reason_for
from referee.web import board
from referee.web.actions import Body, action, body_of

LONGEST_WAIT, SHORTEST_WAIT = 0.5, 0.15  # seconds


def routes(evening: Evening) -> list[Route]:
    async def poll(request: Request) -> Response:
        """Answers at once when there is a call after `after`, soon when the table changes, and else in a while."""
        body = await body_of(request)
        after = body["after"] if isinstance(body.get("after"), int) else 0
        evening.page_is_open(bool(body.get("busy")))
        if body.get("speaks"):
            evening.announcer.offer_voice(str(body.get("page")))
        before, began, calls = evening.match.state, time.perf_counter(), evening.announcer.calls
        while not body.get("now") and not (calls and calls[-1].number > after):
            if time.perf_counter() - began > (LONGEST_WAIT if evening.match.state is before else SHORTEST_WAIT):
                break
            await asyncio.sleep(0.015)
        return JSONResponse(board.view(evening, after))

    async def picture(request: Request) -> Response:
        still = evening.match.replay.latest
        if still is None:
            return Response(status_code=204)
        return Response(still.jpeg, media_type="image/jpeg", headers={"x-marks": json.dumps(_marks(still))})

    async def speech(request: Request) -> Response:
        for call in list(evening.announcer.calls):
            if call.number == request.path_params["number"] and call.sound is not None:
                return Response(sound.as_wav(call.sound), media_type="audio/wav")
        return Response(status_code=404)

    def replay(body: Body) -> dict[str, Any]:
        match, target = evening.match, body.get("id")
        if not isinstance(target, int):
            evening.ask(match.replay.keep_the_last_moments)
            target = None
        if not (stills := match.replay.clip(target)):
            raise InputError("That replay is gone: only the last few are kept, and only while the referee runs.")
        frames = [{"t": still.t, "marks": _marks(still)} for still in stills]
        if target is None:
            return {"id": None, "frames": frames, "text": "The last few seconds", "why": "", "evidence": []}
        call = match.referee.log.story[target]
        told = {
            "text": described(call, match.state.players),
            "why": reason_for(call),
            "evidence": evidence_frames(call),
        }
        return call | told | {"frames": frames, "overrule": board.overruling(call, match.state.players)}

    async def replay_frame(request: Request) -> Response:
        target, number = request.path_params.get("id"), request.path_params["number"]
        stills = evening.match.replay.clip(target)[number:]
        return Response(stills[0].jpeg, media_type="image/jpeg") if stills else Response(status_code=404)

    def correct(body: Body) -> None:
        target, match = body.pop("id", -1), evening.match
        if body.pop("match", None) != evening.number:
            raise InputError("Another match has begun, so the last one can no longer be corrected here.")
        evening.ask(lambda: match.referee.correct(target, body))

    return [
        Route("/poll", poll, methods=["POST"]),
        Route("/picture.jpg", picture),
        Route("/speech/{number:int}.wav", speech),
        Route("/replay/{id:int}/{number:int}.jpg", replay_frame),
        Route("/replay/recent/{number:int}.jpg", replay_frame),
        action("/replay", replay),
        action("/correct", correct),
        action("/count", lambda _: evening.ask(lambda: evening.match.referee.count())),
        action("/pause", lambda body: evening.ask(lambda: evening.pause(bool(body.get("paused"))))),
        action("/rematch", lambda _: evening.ask(evening.rematch)),
        action("/leave", lambda body: evening.announcer.withdraw_voice(str(body.get("page")))),
    ]


def _marks(still: Still) -> list[dict[str, Any]]:
    return [{"card": mark.card, "corners": mark.corners.astype(float).round(4).tolist()} for mark in still.marks]
