"""Serves the page on loopback, beside the referee."""

import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from referee.errors import InputError
from referee.live.evening import Evening
from referee.web.app import application


@contextmanager
def serving(evening: Evening, port: int, set_up_first: bool) -> Iterator[str]:
    """Yields the page's address. Port 0 takes any that is free."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError:
        raise InputError(f"Port {port} is taken or not allowed: choose another with --port, or leave it out.") from None
    port, token = listener.getsockname()[1], secrets.token_urlsafe(16)
    app = application(evening, token, port, set_up_first)
    server = uvicorn.Server(
        uvicorn.Config(app, log_level="error", lifespan="off", ws="none", timeout_graceful_shutdown=2)
    )
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        yield f"http://127.0.0.1:{port}/{token}/"
    finally:
        server.should_exit = True
        thread.join(3)
