"""The server under both pages, as Windows and real browsers treat it."""

import asyncio
import logging
import mimetypes
import socket
import struct
from urllib.parse import urlsplit
from urllib.request import urlopen

from starlette.responses import PlainTextResponse

from referee.web.app import Site
from referee.web.records import Records
from referee.web.server import serving
from referee.web.serving import served

NO_REFEREE = Site(None, None, Records(None, None, None), None, False)


def test_scripts_are_served_as_scripts_although_the_registry_calls_them_plain_text():
    mimetypes.add_type("text/plain", ".js")  # as Python does with what it reads there
    with serving(NO_REFEREE, 0) as address, urlopen(address + "page.js") as reply:
        assert reply.headers.get_content_type() == "text/javascript"


def test_a_connection_that_is_dropped_in_mid_request_prints_nothing(capfd, caplog):
    with serving(NO_REFEREE, 0) as address:
        page = urlsplit(address)
        for request in (f"POST {page.path}poll", f"POST {page.path}settings", f"GET {page.path}page.js"):
            with socket.create_connection(("127.0.0.1", page.port)) as browser:
                browser.sendall(f"{request} HTTP/1.1\r\nHost: {page.netloc}\r\nContent-Length: 99\r\n\r\n{{".encode())
                urlopen(address).close()  # by now the server is waiting for the rest
                browser.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))  # closing resets it
    assert (capfd.readouterr().err, [r for r in caplog.records if r.levelno >= logging.WARNING]) == ("", [])


def test_the_systems_own_event_loop_is_not_used(monkeypatch):
    """Windows' prints a traceback for each connection that is reset."""

    class Proactor(asyncio.SelectorEventLoop):
        pass

    async def app(scope, receive, send):
        await PlainTextResponse(type(asyncio.get_running_loop()).__name__)(scope, receive, send)

    monkeypatch.setattr(asyncio.events, "new_event_loop", Proactor)
    listener = socket.create_server(("127.0.0.1", 0))
    with served(app, listener), urlopen(f"http://127.0.0.1:{listener.getsockname()[1]}/") as reply:
        assert b"Selector" in reply.read()
