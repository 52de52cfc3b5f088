"""All that the phone can reach. None of it gives out a picture, a log or a setting."""

import asyncio
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from referee.base.errors import InputError
from referee.base.validation import validated
from referee.live.link import Link
from referee.live.snapshot import PHONE
from referee.web import uploads
from referee.web.actions import REFUSALS, action
from referee.web.phone import screen
from referee.web.phone.camera import MOST_A_SECOND, PhoneCamera
from referee.web.phone.pairing import Pairing
from referee.web.polling import poll_route

STATIC = Path(__file__).with_name("static")
SHARED_SCRIPTS = Path(__file__).parents[1] / "static" / "shared"
FRAME_BYTES = 1_000_000  # a 720p frame takes about a tenth of this
FRAME_SECONDS = 10  # for one to arrive
VIDEO_STALL_SECONDS = 60
SHORTEST_KEY = 16  # characters
ANOTHER_PHONE = "Another phone is the camera. To change phones, get a new code from the computer."

OnVideo = Callable[[str, Iterator[bytes]], str]  # is given the phone's name for a file, and returns a sentence to show


class FrameLabel(BaseModel):
    page: Annotated[str, Field(max_length=64)]
    captured: Annotated[float, Field(ge=0, le=1e10)]  # seconds
    angle: Annotated[int, Field(ge=-360, le=360, multiple_of=90)]  # of the screen, anticlockwise


def application(link: Link, pairing: Pairing, camera: PhoneCamera, on_video: OnVideo | None) -> Starlette:
    """The routes lie under one part of the path, which the guard in front of them holds to the secret."""

    def for_the_paired_phone(route: Route) -> Route:
        answer = route.app

        async def checked(scope: Scope, receive: Receive, send: Send) -> None:
            admitted = pairing.admits(Headers(scope=scope).get("x-phone", ""))
            await (answer if admitted else PlainTextResponse(ANOTHER_PHONE, 409))(scope, receive, send)

        route.app = checked
        return route

    async def page(request: Request) -> Response:
        pairing.page_opened = pairing.page_is_new = True
        return FileResponse(STATIC / "index.html")

    async def pair(request: Request) -> Response:
        key = request.headers.get("x-phone", "")
        if len(key) < SHORTEST_KEY:
            raise InputError("That request has no key: reload the page.")
        pairing.offer(key)
        if not pairing.admits(key):
            raise HTTPException(409, ANOTHER_PHONE)
        return Response(status_code=204)

    async def frame(request: Request) -> Response:
        if not camera.has_room():
            raise HTTPException(429, f"That is over {MOST_A_SECOND} frames a second: send fewer.")
        label, state = validated(FrameLabel, dict(request.query_params)), link.snapshot.state
        jpeg = await asyncio.wait_for(request.body(), FRAME_SECONDS)
        camera.hold_orientation = state.begun and state.phase != "over"  # so that the players keep their seats
        # Decoded here, in a few milliseconds, because a pool of threads would shuffle the frames.
        camera.receive(jpeg, label.page, label.captured, label.angle)
        pairing.page_is_new = False
        return Response(status_code=204)

    def press(pressed: screen.ButtonPress) -> None:
        link.ask(screen.command_for(pressed, link.snapshot))

    async def video(request: Request) -> Response:
        if on_video is None:
            raise HTTPException(404)
        chunks = _chunks(request, asyncio.get_running_loop())
        return PlainTextResponse(await run_in_threadpool(on_video, request.query_params.get("name", "video"), chunks))

    once_paired = [
        Route("/frame", frame, methods=["POST"], max_body_size=FRAME_BYTES),
        poll_route(link, lambda snapshot: screen.view(snapshot, camera), PHONE),
        action("/press", screen.ButtonPress, press),
        Route("/video", video, methods=["POST"], max_body_size=uploads.MOST_BYTES),
    ]
    routes = [
        Route("/", page),
        Route("/offers", lambda _: JSONResponse({"video": on_video is not None})),
        Route("/pair", pair, methods=["POST"]),
        *map(for_the_paired_phone, once_paired),
        Mount("/shared", StaticFiles(directory=SHARED_SCRIPTS)),
        Mount("/", StaticFiles(directory=STATIC)),
    ]
    return Starlette(routes=[Mount("/{secret}", routes=routes)], exception_handlers=REFUSALS)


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
