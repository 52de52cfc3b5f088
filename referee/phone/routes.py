"""All that the phone can reach. None of it gives out a picture, a log or a setting."""

import asyncio
import base64
import time
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, TypeAdapter, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from referee.errors import InputError
from referee.phone.camera import MOST_A_SECOND
from referee.phone.messages import OnPress, OnVideo, Press
from referee.phone.session import Session

STATIC = Path(__file__).with_name("static")
FRAME_BYTES = 1_000_000  # a 720p frame takes about a tenth of this
MESSAGE_BYTES = 2_000
VIDEO_BYTES = 8_000_000_000
BODY_SECONDS = 10  # for a frame or a message to arrive
VIDEO_STALL_SECONDS = 60
POLL_SECONDS = 0.15  # between updates of the outlines; a call is sent at once
SOUND_CHECK_SECONDS = 0.01
SHORTEST_KEY = 16  # characters
ANOTHER_PHONE = "Another phone is the camera. To change phones, get a new code from the computer."

Endpoint = Callable[[Request], Awaitable[Response]]


class FrameLabel(BaseModel):
    page: Annotated[str, Field(max_length=64)]
    captured: Annotated[float, Field(ge=0, le=1e10)]  # seconds
    angle: Annotated[int, Field(ge=-360, le=360, multiple_of=90)]  # of the screen, anticlockwise


class Poll(BaseModel):
    heard: int  # the number of the last sound that the page was given
    speaks: bool


_PRESS = TypeAdapter(Press)


def application(session: Session, on_press: OnPress, on_video: OnVideo | None) -> Starlette:
    """The routes lie under one part of the path, which the guard in front of them holds to the secret."""

    def for_the_paired_phone(path: str, endpoint: Endpoint) -> Route:
        async def checked(request: Request) -> Response:
            if not session.pairing.admits(request.headers.get("x-phone", "")):
                raise HTTPException(409, ANOTHER_PHONE)
            return await endpoint(request)

        return Route(path, checked, methods=["POST"])

    async def page(request: Request) -> Response:
        session.pairing.page_opened = True
        return FileResponse(STATIC / "index.html")

    async def pair(request: Request) -> Response:
        key = request.headers.get("x-phone", "")
        if len(key) < SHORTEST_KEY:
            raise InputError("That request has no key: reload the page.")
        session.pairing.offer(key)
        if not session.pairing.admits(key):
            raise HTTPException(409, ANOTHER_PHONE)
        return Response(status_code=204)

    async def frame(request: Request) -> Response:
        if not session.camera.has_room():
            raise HTTPException(429, f"That is over {MOST_A_SECOND} frames a second: send fewer.")
        label = FrameLabel.model_validate(dict(request.query_params))
        jpeg = await _body(request, FRAME_BYTES)
        # Decoded here, in a few milliseconds, because a pool of threads would shuffle the frames.
        session.camera.receive(jpeg, label.page, label.captured, label.angle)
        return Response(status_code=204)

    async def poll(request: Request) -> Response:
        asked = Poll.model_validate_json(await _body(request, MESSAGE_BYTES))
        session.offer_voice(asked.speaks)
        deadline = time.perf_counter() + POLL_SECONDS
        while time.perf_counter() < deadline and not session.sounds_after(asked.heard):
            await asyncio.sleep(SOUND_CHECK_SECONDS)
        return JSONResponse(_news(session, asked.heard))

    async def press(request: Request) -> Response:
        await run_in_threadpool(on_press, _PRESS.validate_json(await _body(request, MESSAGE_BYTES)))
        return Response(status_code=204)

    async def video(request: Request) -> Response:
        if on_video is None:
            raise HTTPException(404)
        _check_length(request, VIDEO_BYTES)
        chunks = _chunks(request, asyncio.get_running_loop())
        return PlainTextResponse(await run_in_threadpool(on_video, request.query_params.get("name", "video"), chunks))

    routes = [
        Route("/", page),
        Route("/offers", lambda _: JSONResponse({"video": on_video is not None})),
        Route("/pair", pair, methods=["POST"]),
        for_the_paired_phone("/frame", frame),
        for_the_paired_phone("/poll", poll),
        for_the_paired_phone("/press", press),
        for_the_paired_phone("/video", video),
        Mount("/", StaticFiles(directory=STATIC)),
    ]
    expected = (InputError, ValidationError, TimeoutError, ClientDisconnect)
    return Starlette(routes=[Mount("/{secret}", routes=routes)], exception_handlers=dict.fromkeys(expected, _refused))


def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, InputError):
        return PlainTextResponse(str(error), 400)
    if isinstance(error, ValidationError):
        return PlainTextResponse("The referee did not understand that: reload the page.", 400)
    return PlainTextResponse("That did not get through to the referee: try again.", 400)


def _check_length(request: Request, most: int) -> None:
    """The server reads no more than the length that was declared."""
    if "content-length" not in request.headers or "transfer-encoding" in request.headers:
        raise HTTPException(411, "That request does not give its length: reload the page.")
    if int(request.headers["content-length"]) > most:
        raise HTTPException(413, f"That is over {most:,} bytes: send something smaller.")


async def _body(request: Request, most: int) -> bytes:
    _check_length(request, most)
    return await asyncio.wait_for(request.body(), BODY_SECONDS)


def _chunks(request: Request, loop: asyncio.AbstractEventLoop) -> Iterator[bytes]:
    """The body as it arrives, for a reader on another thread."""
    stream = request.stream()

    async def next_chunk() -> bytes:
        return await asyncio.wait_for(anext(stream, b""), VIDEO_STALL_SECONDS)

    try:
        while chunk := asyncio.run_coroutine_threadsafe(next_chunk(), loop).result():
            yield chunk
    except (ClientDisconnect, TimeoutError):
        raise InputError("The video broke off on its way: keep the phone awake, and send it again.") from None


def _news(session: Session, heard: int) -> dict[str, Any]:
    status = session.status
    outlines = [
        {"card": outline.card, "corners": session.camera.on_the_screen(outline.corners).astype(float).round(4).tolist()}
        for outline in status.outlines
    ]
    sounds = [
        {"number": sound.number, "urgent": sound.urgent, "wav": base64.b64encode(sound.wav).decode()}
        for sound in session.sounds_after(heard)
    ]
    return {
        "state": status.state,
        "call": status.call,
        "paused": status.paused,
        "overruling": asdict(status.overruling) if status.overruling else None,
        "outlines": outlines,
        "sounds": sounds,
    }
