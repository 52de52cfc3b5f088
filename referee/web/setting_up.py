"""The routes of the set-up screen."""

from dataclasses import asdict
from functools import cache
from typing import Any

import numpy as np
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from referee.arrays import Array
from referee.errors import InputError
from referee.live.evening import Evening
from referee.record.marking import as_jpeg, shrunk
from referee.rules.explained import SPEED_SWITCHES, SWITCHES
from referee.rules.house import PRESETS
from referee.sources.choice import opened_in_place_of, preview_of
from referee.sources.devices import Device, device_for, devices, holds_secrets, is_camera, unnamed
from referee.table import shapes
from referee.table.calibration import Calibration, Size, overhead
from referee.table.layout import Layout
from referee.vision.advice import Advice, advise
from referee.voice import engine
from referee.voice.lines import COUNT, Line
from referee.web.actions import Body, action

PREVIEW_SIDE = 320
PILE_OUTLINE, CENTRE_OUTLINE = (0.56, 0.79), (1.45, 1.0)  # half the width and height, in card widths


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
                "speed_switches": SPEED_SWITCHES,
            }
        )

    def done(body: Body) -> None:
        first[0] = False
        keep({"camera": _to_remember(evening.source.device)} if evening.source.live else {})

    def choose_camera(body: Body) -> None:
        device = _device(body)
        if device != evening.source.device or evening.camera_lost:
            camera = opened_in_place_of(evening.source, device)
            evening.ask(lambda: evening.use_camera(camera))
        keep({"camera": _to_remember(device)})

    def preview(body: Body) -> Response:
        device, frame = _device(body), evening.frame
        picture = frame.picture if device == evening.source.device and frame else preview_of(device)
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
    return sorted(engine.voices())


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
    game = evening.settings.rules.game
    advice, layout = advise(evening.networks, frame.picture, evening.source.rate, dragged, game)
    if pipeline.watcher and evening.match.state.in_round and not evening.match.state.blind:
        layout = pipeline.watcher.layout  # what the referee is going by
        if evening.match.state.phase != "dealt":  # piles come and go in a round
            advice = [Advice("piles", True, "I am following this round.") if a.topic == "piles" else a for a in advice]
    tips = [tip._asdict() for tip in advice]
    if layout:
        table = Calibration.of(layout, frame.size)
    elif game == "speed":  # which has no tableaus to place by hand
        return {"advice": tips, "table": None}
    elif dragged and not dragged.centre_alone:
        table = dragged
    else:
        widths = [float(shapes.width(card.corners)) for card in pipeline.search.cards]
        table = overhead(frame.size, min(float(np.median(widths or [np.inf])), frame.size[1] / 7))
    return {"advice": tips, "found": layout is not None} | _drawing(table.layout(frame.size), frame.size)


def _drawing(layout: Layout, size: Size) -> dict[str, Any]:
    """What the page draws over the picture, in shares of its width and height."""

    def shares(points: Array) -> Any:
        return (shapes.moved(points, layout.to_picture) / size).round(4).tolist()

    drawing = {
        "mirrored": layout.mirrored,
        "table": Calibration.of(layout, size).as_settings(),
        "outlines": [[shares(shapes.upright(complex(*at), *PILE_OUTLINE)) for at in row] for row in layout.places],
    }
    if layout.centre_alone:
        drawing["centre"] = shares(shapes.upright(0j, *CENTRE_OUTLINE))
        drawing["seats"] = shares(np.array([(0, layout.row), (0, -layout.row)]))
    return drawing
