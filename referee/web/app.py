"""The page and its routes. All of them lie under a secret that is new at each launch."""

import secrets
from pathlib import Path

from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from referee.errors import InputError
from referee.live.evening import Evening
from referee.web import matches, playing, setting_up

_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
}


def application(evening: Evening, token: str, port: int, set_up_first: bool) -> ASGIApp:
    def refused(request: Request, error: Exception) -> Response:
        return PlainTextResponse(str(error) or "The referee is busy or has stopped: try again.", 400)

    pages = Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    routes = [*playing.routes(evening), *setting_up.routes(evening, set_up_first), *matches.routes(evening), pages]
    handlers = {InputError: refused, TimeoutError: refused}
    return _guarded(Starlette(routes=[Mount(f"/{token}", routes=routes)], exception_handlers=handlers), token, port)


def _guarded(app: ASGIApp, token: str, port: int) -> ASGIApp:
    """Other programs and other sites can reach loopback too."""
    hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        headers, given = Headers(scope=scope), scope["path"].lstrip("/").split("/")[0]
        ours = headers.get("host") in hosts and headers.get("origin") in (None, *(f"http://{host}" for host in hosts))
        allowed = ours and secrets.compare_digest(given.encode(), token.encode())
        refusal = PlainTextResponse("Open the whole address that the referee printed when it started.", 403)
        await (app if allowed else refusal)(scope, receive, send_with_headers)

    return guard
