"""The routes of the set-up screen."""

from contextlib import closing
from dataclasses import asdict
from functools import cache
from typing import Any

import numpy as np
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from referee.errors import InputError
from referee.live.evening import Evening
from referee.record.marking import as_jpeg, shrunk
from referee.rules.explained import SWITCHES
from referee.rules.house import PRESETS
from referee.sources.camera import Camera
from referee.sources.devices import Device, device_for, devices, holds_secrets, is_camera, unnamed
from referee.table import shapes
from referee.table.calibration import Calibration, overhead
from referee.vision.advice import Advice, advise
from referee.voice import engine
from referee.voice.lines import COUNT, Line
from referee.web.actions import Body, action

PREVIEW_SIDE = 320


def routes(evening: Evening, set_up_first: bool) -> list[Route]:
    first = [set_up_first]

    def keep(changes: Body) -> None:
        evening.ask(lambda: evening.change(changes))

    def choices(request: Request) -> Response:
        device = evening.source.device
        return JSONResponse(
            {
                "first": first[0],
                "settings": evening.settings.as_json(),
                "camera": device.name,
                "cameras": [
                    {"name": other.name, "number": other.source, "chosen": other == device} for other in devices()
                ],
                "presets": {name: asdict(rules) for name, rules in PRESETS.items()},
                "questions": {name: words[0] for name, words in SWITCHES.items()},
            }
        )

    def done(body: Body) -> None:
        first[0] = False
        keep({"camera": _to_remember(evening.source.device)} if evening.source.live else {})

    def choose_camera(body: Body) -> None:
        device = _device(body)
        if device != evening.source.device or evening.camera_lost:
            camera = Camera(device)
            evening.ask(lambda: evening.use_camera(camera))
        keep({"camera": _to_remember(device)})

    def preview(body: Body) -> Response:
        device, frame = _device(body), evening.frame
        if device == evening.source.device and frame:
            picture = frame.picture
        else:
            with closing(Camera(device)) as camera:
                picture = camera.settled()
        return Response(as_jpeg(shrunk(picture, PREVIEW_SIDE)), media_type="image/jpeg")

    def find_piles(body: Body) -> None:
        keep({"calibration": None})
        evening.ask(lambda: evening.match.pipeline.calibrate(None))

    def try_voice(body: Body) -> None:
        evening.announcer.ready.wait(60)
        evening.ask(lambda: evening.announcer.say(Line((0, 1), True, COUNT), "trial", evening.settings.players))

    return [
        Route("/set-up", choices),
        Route("/advice", lambda _: JSONResponse(_advice(evening))),
        Route("/voices", lambda _: JSONResponse(_voices())),
        action("/settings", lambda body: keep({key: value for key, value in body.items() if key != "camera"})),
        action("/set-up/done", done),
        action("/camera", choose_camera),
        action("/find-piles", find_piles),
        action("/preview", preview),
        action("/try-voice", try_voice),
    ]


@cache
def _voices() -> list[str]:
    return sorted(engine.voices(), key=lambda name: ("english" not in name.lower(), name))


def _device(body: Body) -> Device:
    if not is_camera(source := str(body.get("source")).strip()):
        raise InputError("That is not a camera's address: copy the one from the phone's app, like http://…/video.")
    return device_for(source)


def _to_remember(device: Device) -> str | None:
    """An address that holds a password is not written down."""
    if device.name == unnamed(device.source):
        return device.source
    return None if holds_secrets(device.source) else device.name


def _advice(evening: Evening) -> dict[str, Any]:
    frame, dragged, pipeline = evening.frame, evening.settings.calibration, evening.match.pipeline
    if frame is None or evening.camera_lost:
        lost = Advice("camera", False, f"No picture from {evening.source.device.name}. Plug it in, or pick another.")
        return {"advice": [lost._asdict()], "table": None}
    advice, layout = advise(evening.networks, frame.picture, evening.source.rate, dragged)
    if pipeline.watcher and evening.match.state.in_round and not evening.match.state.blind:
        layout = pipeline.watcher.layout  # what the referee is going by
        if evening.match.state.phase != "dealt":  # piles come and go in a round
            advice = [Advice("piles", True, "I am following this round.") if a.topic == "piles" else a for a in advice]
    if layout:
        table = Calibration.of(layout, frame.size)
    else:
        widths = [float(shapes.width(card.corners)) for card in pipeline.search.cards]
        table = overhead(frame.size, min(float(np.median(widths or [np.inf])), frame.size[1] / 7))
        table = dragged or table
    drawn = table.layout(frame.size)
    outlines = [
        [shapes.moved(shapes.upright(complex(*middle), 0.56, 0.79), drawn.to_picture) / frame.size for middle in places]
        for places in drawn.places
    ]
    return {
        "advice": [tip._asdict() for tip in advice],
        "found": layout is not None,
        "mirrored": drawn.mirrored,
        "table": Calibration.of(drawn, frame.size).as_settings(),
        "outlines": [[outline.round(4).tolist() for outline in row] for row in outlines],
    }
