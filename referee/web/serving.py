"""What the computer's page and the phone's page share: a server on a thread, and a guard before every route."""

import asyncio
import mimetypes
import secrets
import socket
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import uvicorn
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

CLOSING_SECONDS = 2  # for requests that are under way
# Python takes these from the Windows registry, which may call a script plain text. Browsers then refuse to run it.
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html", ".svg": "image/svg+xml"}
HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
}


@contextmanager
def served(app: ASGIApp, listener: socket.socket, certificate: Path | None = None) -> Iterator[None]:
    """Serves on a thread of its own. With a PEM file that holds a certificate and its key, it serves HTTPS."""
    for extension, media_type in MEDIA_TYPES.items():
        mimetypes.add_type(media_type, extension)
    # Its connections inherit this. asyncio would leave Nagle's algorithm on, which holds each reply for 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    config = uvicorn.Config(
        app,
        log_level="error",
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=CLOSING_SECONDS,
        ssl_certfile=certificate,
    )
    config.load()  # now, while the certificate is still the one that was meant
    server = uvicorn.Server(config)

    def run() -> None:
        # Windows' default loop prints a traceback whenever a browser drops a connection.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(server.serve([listener]))

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join(CLOSING_SECONDS + 1)
        listener.close()


def guarded(app: ASGIApp, secret: Callable[[], str], origins: Collection[str], refusal: str) -> ASGIApp:
    """Admits only requests whose path begins with the secret, and which come to and from one of these origins."""
    hosts = {origin.partition("://")[2] for origin in origins}

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        headers = Headers(scope=scope)
        given = scope["path"].lstrip("/").split("/")[0]
        ours = headers.get("host") in hosts and headers.get("origin") in (None, *origins)
        allowed = ours and secrets.compare_digest(given.encode(), secret().encode())
        await (app if allowed else PlainTextResponse(refusal, 403))(scope, receive, send_with_headers)

    return guard
