"""Opens the source that the user named, or the one they used last."""

import re
from contextlib import closing
from pathlib import Path

from referee.arrays import Picture
from referee.errors import InputError
from referee.sources.camera import Camera
from referee.sources.devices import Device, device_for, device_named, devices, holds_secrets, is_camera
from referee.sources.playback import Playback

DEMO = Path(__file__).parents[1] / "demo" / "round.mp4"


def source_for(named: str | None, last_used: str | None, can_wait: bool) -> Camera | Playback:
    """A missing camera is never swapped for another. With a page to pick one on, it `can_wait`."""
    if named is not None and is_camera(named):
        return Camera(device_for(named))
    if named is not None:
        if (holds_secrets(named) or re.match(r"[\w.-]+:\d+(/|$)", named)) and not Path(named).exists():
            raise InputError(
                "That --camera is neither a file nor an address: begin an address with http:// or rtsp://."
            )
        return Playback(Path(named))
    device = device_named(last_used) if last_used else next(iter(devices()), device_for("0"))
    if device is None and not can_wait:
        raise InputError(f"The camera {last_used!r} is not there: plug it in, or name another with --camera.")
    try:
        return Camera(device or Device(str(last_used), "0"), must_open=device is not None)
    except InputError:
        if not can_wait or device is None:
            raise
        return Camera(device, must_open=False)


def snapshot(named: str | None, last_used: str | None) -> tuple[Device, Picture, float | None]:
    """One picture, and the frames a second as measured."""
    with closing(source_for(named, last_used, can_wait=False)) as source:
        return source.device, source.settled(), source.rate
