"""The page's routes. All of them lie under a secret that is new at each launch."""

import asyncio
import secrets
import time
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from referee.judge.countdown import BEAT
from referee.live import Call, Live
from referee.record.marking import as_jpeg
from referee.voice import sound

_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
    (b"x-content-type-options", b"nosniff"),
]


def application(live: Live, token: str, port: int) -> ASGIApp:
    async def state(request: Request) -> Response:
        """Answers as soon as there is a call after `after`, or the table has changed; else in half a second."""
        live.watched.set()
        if page := request.query_params.get("voice"):
            live.offer_voice(page)
        before, deadline = live.state, time.perf_counter() + 0.5
        after = request.path_params["after"]
        while live.state is before and not _calls(live, after) and time.perf_counter() < deadline:
            await asyncio.sleep(0.015)
        return JSONResponse(_view(live, after))

    def picture(request: Request) -> Response:
        latest = live.picture()
        return Response(status_code=204) if latest is None else Response(as_jpeg(latest), media_type="image/jpeg")

    async def speech(request: Request) -> Response:
        for call in list(live.calls):
            if call.event["id"] == request.path_params["id"]:
                return Response(sound.as_wav(call.sound), media_type="audio/wav")
        return Response(status_code=404)

    async def count(request: Request) -> Response:
        live.ask_for_count()
        return Response(status_code=204)

    routes = [
        Route("/state/{after:int}", state),
        Route("/picture.jpg", picture),
        Route("/speech/{id:int}.wav", speech),
        Route("/count", count, methods=["POST"]),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
    ]
    return _guarded(Starlette(routes=[Mount(f"/{token}", routes=routes)]), token, port)


def _guarded(app: ASGIApp, token: str, port: int) -> ASGIApp:
    """Other programs and other sites can reach loopback too."""
    hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        headers, given = Headers(scope=scope), scope["path"].lstrip("/").split("/")[0]
        ours = headers.get("host") in hosts and headers.get("origin") in (None, *(f"http://{host}" for host in hosts))
        allowed = ours and secrets.compare_digest(given.encode(), token.encode())
        refusal = PlainTextResponse("Open the whole address that the referee printed when it started.", 403)
        await (app if allowed else refusal)(scope, receive, send_with_headers)

    return guard


def _calls(live: Live, after: int) -> list[Call]:
    return [call for call in list(live.calls) if call.event["id"] > after]


def _view(live: Live, after: int) -> dict[str, Any]:
    state = live.state
    calls = [
        {
            "id": call.event["id"],
            "type": call.event["type"],
            "t": call.event["t"],
            "text": call.line.text(live.players),
            "urgent": call.line.urgent,
            "age": time.perf_counter() - call.made,
            "voice": call.voiced_by,
            "word": call.line.count[-1].upper() if call.line.count else None,
            "firstBeat": live.speech.first_beat(call.line),
        }
        for call in _calls(live, after)
    ]
    return {
        "players": live.players,
        "phase": "finished" if live.finished else "blind" if state.blind else state.phase,
        "round": state.rounds + state.in_round,
        "held": state.held,
        "exact": state.exact,
        "tableaus": state.tableaus,
        # Only the top cards: guessing the size of a pile is part of the game.
        "centre": [pile[-1]["card"] if pile else None for pile in state.centre],
        "calls": calls,
        "beat": BEAT,
        "loudspeaker": live.speaker is not None,
    }
