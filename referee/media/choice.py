"""Opens the source that the user named, or the one they used last."""

import os
import re
import threading
from contextlib import closing
from pathlib import Path

from referee.base.arrays import Picture
from referee.base.errors import InputError
from referee.media.camera import Camera
from referee.media.devices import Device, device_called, device_for, device_named, devices, holds_secrets, is_camera
from referee.media.feed import Feed
from referee.media.opening import PREVIEW_SIZE
from referee.media.playback import Playback

DEMO = Path(__file__).parents[1] / "demo" / "round.mp4"
_ONE_PREVIEW_AT_A_TIME = threading.Lock()


def source_for(named: str | None, last_used: str | None, can_wait: bool) -> Camera | Playback:
    """A missing camera is never swapped for another. With a page to pick one on, it `can_wait`."""
    if named is not None and _is_meant_as_a_file(named):
        return Playback(Path(named))
    if named is not None:
        device = device_for(named) if is_camera(named) else device_called(named)
    else:
        device = device_named(last_used) if last_used else next(iter(devices()), device_for("0"))
    name = str(named or last_used)
    if device is None and not can_wait:
        present = ", ".join(other.name for other in devices())
        cure = f"name another with --camera ({present})" if present else "give --phone"
        raise InputError(f"The camera {name!r} is not there: plug it in, or {cure}.")
    try:
        return Camera(device or Device(name, "0"), must_open=device is not None)
    except InputError:
        if not can_wait or device is None:
            raise
        return Camera(device, must_open=False)


def _is_meant_as_a_file(named: str) -> bool:
    if not named.isdecimal() and os.path.isfile(named):  # noqa: PTH113 (Path raises on a long address)
        return True
    if is_camera(named) or device_called(named):
        return False
    if holds_secrets(named):
        raise InputError("That --camera is neither a file nor an address: begin an address with http:// or rtsp://.")
    return re.search(r"[/\\]|\.[a-zA-Z]\w{1,3}$", named) is not None


def preview_of(device: Device) -> Picture:
    """A small picture from a camera that is not in use."""
    with _ONE_PREVIEW_AT_A_TIME, closing(Camera(device, size=PREVIEW_SIZE)) as camera:
        return camera.settled()


def opened_in_place_of(running: Feed | Playback, device: Device) -> Camera:
    """USB may not carry two webcams at once, so the running one is let go first. It is taken up again on failure."""
    if not (isinstance(running, Camera) and running.device.is_webcam and device.is_webcam):
        return Camera(device)
    with _ONE_PREVIEW_AT_A_TIME:
        running.close()
        try:
            return Camera(device)
        except InputError:
            running.reopen()
            raise


def snapshot(named: str | None, last_used: str | None) -> tuple[Device, Picture, float | None]:
    """One picture, and the frames a second as measured."""
    with closing(source_for(named, last_used, can_wait=False)) as source:
        return source.device, source.settled(), source.rate
