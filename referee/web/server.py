"""Serves the page on loopback, beside the referee."""

import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from referee.base.errors import InputError
from referee.web.app import Site, application
from referee.web.serving import served


@contextmanager
def serving(site: Site, port: int) -> Iterator[str]:
    """Yields the page's address. Port 0 takes any that is free."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError:
        raise InputError(f"Port {port} is taken or not allowed: choose another with --port, or leave it out.") from None
    port, token = listener.getsockname()[1], secrets.token_urlsafe(16)
    app = application(site, token, port)
    with served(app, listener):
        yield f"http://127.0.0.1:{port}/{token}/"
