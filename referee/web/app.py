"""The page and its routes. All of them lie under a secret that is new at each launch."""

from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from referee.errors import InputError
from referee.live.evening import Evening
from referee.serving import guarded
from referee.web import matches, playing, setting_up


def application(evening: Evening, token: str, port: int, set_up_first: bool) -> ASGIApp:
    def refused(request: Request, error: Exception) -> Response:
        return PlainTextResponse(str(error) or "The referee is busy or has stopped: try again.", 400)

    pages = Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    routes = [*playing.routes(evening), *setting_up.routes(evening, set_up_first), *matches.routes(evening), pages]
    handlers = {InputError: refused, TimeoutError: refused}
    app = Starlette(routes=[Mount(f"/{token}", routes=routes)], exception_handlers=handlers)
    # Other programs and other sites can reach loopback too.
    origins = [f"http://{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")]
    return guarded(app, lambda: token, origins, "Open the whole address that the referee printed when it started.")
