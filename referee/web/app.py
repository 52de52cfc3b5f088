"""The page and its routes. All of them lie under a secret that is new at each launch."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from starlette.applications import Starlette
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from referee.live.link import Link
from referee.media.camera import Camera
from referee.media.devices import Device
from referee.vision.networks import Networks
from referee.web import playing, setting_up
from referee.web.actions import REFUSALS
from referee.web.records import Records
from referee.web.serving import guarded


class Site(NamedTuple):
    """All that the page's routes work with."""

    link: Link
    networks: Networks  # for advice on aiming the camera
    records: Records
    open_camera: Callable[[Device], Camera]  # in place of the one in use; it may take seconds
    set_up_first: bool


def routes_of(site: Site) -> list[Route]:
    return [
        *playing.routes(site.link),
        *setting_up.routes(site.link, site.networks, site.open_camera, site.set_up_first),
        *site.records.routes(),
    ]


def application(site: Site, token: str, port: int) -> ASGIApp:
    pages = Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    routes = [*routes_of(site), pages]
    app = Starlette(routes=[Mount(f"/{token}", routes=routes)], exception_handlers=REFUSALS)
    # Other programs and other sites can reach loopback too.
    origins = [f"http://{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")]
    return guarded(app, lambda: token, origins, "Open the whole address that the referee printed when it started.")
