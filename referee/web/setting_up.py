"""The routes of the set-up screen."""

import io
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from typing import Any

import numpy as np
import segno
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from referee.base.arrays import Array
from referee.base.errors import InputError
from referee.live import commands
from referee.live.link import Link
from referee.live.snapshot import Snapshot
from referee.media.camera import Camera
from referee.media.choice import preview_of
from referee.media.devices import Device, device_for, devices, holds_secrets, is_camera, unnamed
from referee.media.marking import as_jpeg, shrunk
from referee.rules.explained import SPEED_SWITCHES, SWITCHES
from referee.rules.house import PRESETS, Rules
from referee.speech import engine
from referee.storage.settings import Settings
from referee.table import shapes
from referee.table.calibration import Calibration, Size, overhead
from referee.table.layout import Layout
from referee.vision.advice import Advice, advise
from referee.vision.networks import Networks
from referee.web.actions import action, command
from referee.web.phone.advice import STEPS

PREVIEW_SIDE = 320
PILE_OUTLINE, CENTRE_OUTLINE = (0.56, 0.79), (1.45, 1.0)  # half the width and height, in card widths
VOICE_RECORDED_WITHIN = 60  # seconds
LOOK_EVERY = 0.1  # seconds between looks at the snapshot, while waiting for that
FEWEST_CARDS_DEEP = 7  # card widths that a first guess at the table takes the picture's height to be


class CameraNamed(commands.Request, frozen=True):
    source: str | int


def routes(link: Link, networks: Networks, open_camera: Callable[[Device], Camera], set_up_first: bool) -> list[Route]:
    first = [set_up_first]

    def keep(changes: Settings) -> None:
        link.ask(commands.ChangeSettings(changes))

    def choices(request: Request) -> Response:
        device = link.snapshot.device
        return JSONResponse(
            {
                "first": first[0],
                "settings": link.snapshot.settings.as_json(),
                "camera": device.name,
                "cameras": [
                    {"name": other.name, "number": other.source, "chosen": other == device} for other in devices()
                ],
                "presets": {name: _switches_of(rules) for name, rules in PRESETS.items()},
                "questions": {name: words[0] for name, words in SWITCHES.items()},
                "speed_switches": SPEED_SWITCHES,
                "phone_steps": STEPS,
            }
        )

    def change(changes: Settings) -> None:
        """The camera has a route of its own, which keeps passwords out of the settings."""
        keep(Settings(**{name: getattr(changes, name) for name in changes.model_fields_set - {"camera", "phone"}}))

    def done(_: commands.Request) -> None:
        first[0], snapshot = False, link.snapshot
        if snapshot.phone:
            keep(Settings(phone=True))
        elif snapshot.from_camera and snapshot.frame:
            keep(Settings(camera=_to_remember(snapshot.device), phone=False))
        else:
            keep(Settings())

    def choose_camera(named: CameraNamed) -> None:
        device = _device(named)
        if device != link.snapshot.device or link.snapshot.camera_lost:
            link.ask(commands.UseCamera(open_camera(device)))
        keep(Settings(camera=_to_remember(device), phone=False))

    def use_phone(asked: commands.UsePhone) -> None:
        link.ask(asked)
        keep(Settings(phone=True))

    def phone_code(request: Request) -> Response:
        phone = link.snapshot.phone
        if phone is None or phone.address is None:
            return Response(status_code=404)
        segno.make_qr(phone.address).save(code := io.BytesIO(), kind="svg", omitsize=True, light="white")
        return Response(code.getvalue(), media_type="image/svg+xml")

    def preview(named: CameraNamed) -> Response:
        device, snapshot = _device(named), link.snapshot
        picture = snapshot.frame.picture if device == snapshot.device and snapshot.frame else preview_of(device)
        return Response(as_jpeg(shrunk(picture, PREVIEW_SIDE)), media_type="image/jpeg")

    def try_voice(asked: commands.TryVoice) -> None:
        deadline = time.monotonic() + VOICE_RECORDED_WITHIN
        while not link.snapshot.voice_ready and time.monotonic() < deadline:
            time.sleep(LOOK_EVERY)
        link.ask(asked)

    return [
        Route("/set-up", choices),
        Route("/advice", lambda _: JSONResponse(_advice(link.snapshot, networks))),
        Route("/voices", lambda _: JSONResponse(_voices())),
        action("/settings", Settings, change),
        command("/rules", commands.ChangeRules, link),
        command("/head-start", commands.GiveHeadStart, link),
        action("/set-up/done", commands.Request, done),
        action("/camera", CameraNamed, choose_camera),
        action("/phone", commands.UsePhone, use_phone),
        Route("/phone-code.svg", phone_code),
        command("/find-piles", commands.FindPiles, link),
        action("/preview", CameraNamed, preview),
        action("/try-voice", commands.TryVoice, try_voice),
    ]


def _switches_of(preset: Rules) -> dict[str, Any]:
    """A head start is the players' own affair, and no part of a preset."""
    return {name: value for name, value in asdict(preset).items() if name != "first_deal"}


@cache
def _voices() -> list[str]:
    return sorted(engine.voices())


def _device(named: CameraNamed) -> Device:
    if not is_camera(source := str(named.source).strip()):
        raise InputError(
            "That is not a camera's address: copy the one that the phone's app shows, like 192.168.1.23:8080."
        )
    return device_for(source)


def _to_remember(device: Device) -> str | None:
    """An address that holds a password is not written down."""
    if device.name == unnamed(device.source):
        return device.source
    return None if holds_secrets(device.source) else device.name


def _advice(snapshot: Snapshot, networks: Networks) -> dict[str, Any]:
    frame, dragged = snapshot.frame, snapshot.settings.calibration
    if frame is None or snapshot.camera_lost:
        return {"advice": [], "table": None}  # the page says what to do about that
    game = snapshot.settings.rules.game
    advice, layout = advise(networks, frame.picture, snapshot.frame_rate, dragged, game)
    if snapshot.layout:
        layout = snapshot.layout  # what the referee is going by
        if snapshot.state.phase != "dealt":  # piles come and go in a round
            advice = [Advice("piles", True, "I am following this round.") if a.topic == "piles" else a for a in advice]
    tips = [tip._asdict() for tip in advice]
    if layout:
        table = Calibration.of(layout, frame.size)
    elif game == "speed":  # which has no tableaus to place by hand
        return {"advice": tips, "table": None}
    elif dragged and not dragged.centre_alone:
        table = dragged
    else:
        widths = [float(shapes.width(card.corners)) for card in snapshot.marks]
        table = overhead(frame.size, min(float(np.median(widths or [np.inf])), frame.size[1] / FEWEST_CARDS_DEEP))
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
