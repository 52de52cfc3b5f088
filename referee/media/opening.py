"""Opens a webcam or a stream, and says what to do when one gives no pictures."""

import time
from contextlib import suppress

import av

from referee.media import macos
from referee.media.devices import Device
from referee.media.streams import Stream, addresses_to_try
from referee.media.webcams import Webcam

PLAYING_SIZE = (1280, 720)
PREVIEW_SIZE = (320, 240)  # little enough for USB to carry beside a running camera
FIRST_PICTURE_SECONDS = 8.0  # for a webcam that is slow to start

Capture = Webcam | Stream


def opened(device: Device, size: tuple[int, int] = PLAYING_SIZE) -> Capture | None:
    """None unless it gives a picture."""
    if device.is_webcam:
        macos.wait_for_permission()
        if macos.is_refused():  # OpenCV would print two lines at every try
            return None
        return _if_it_gives_a_picture(Webcam(int(device.source), size), FIRST_PICTURE_SECONDS)
    for address in addresses_to_try(device.source):
        with suppress(av.FFmpegError, OSError, IndexError, ValueError):
            if stream := _if_it_gives_a_picture(Stream(address), 0):
                return stream
    return None


def cure_for(device: Device) -> str:
    if not device.is_webcam:
        return "check the address, and that it is streaming"
    if macos.is_refused():
        return "allow the terminal to use the camera, in System Settings under Privacy & Security, and start again"
    return "plug it in, close other programs that use it, allow camera access, or choose another"


def _if_it_gives_a_picture(capture: Capture, patience: float) -> Capture | None:
    """DirectShow's `grab` succeeds with no picture, and its `read` gives up after a second."""
    deadline = time.perf_counter() + patience
    while capture.is_open:
        if capture.picture() is not None:
            return capture
        if time.perf_counter() > deadline:
            break
    capture.release()
    return None
