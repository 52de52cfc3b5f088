"""Opens a webcam or a stream in the way that its OpenCV driver needs."""

import re
import time

import cv2

from referee.base.arrays import Picture
from referee.media import macos
from referee.media.devices import Device, backend

PLAYING_SIZE = (1280, 720)
PREVIEW_SIZE = (320, 240)  # little enough for USB to carry beside a running camera
FRAME_RATE = 30
STREAM_TIMEOUT = 4.0  # seconds
FIRST_PICTURE_SECONDS = 8.0  # for a webcam that is slow to start
FAILED_READ_PAUSE = 0.01  # seconds
HIGHEST_NUMBER = 99  # OpenCV reads hundreds as the name of a driver
MJPG = cv2.VideoWriter.fourcc(*"MJPG")  # uncompressed 720p is limited by USB 2 to about 10 frames a second


def opened(device: Device, size: tuple[int, int] = PLAYING_SIZE) -> cv2.VideoCapture | None:
    """None unless it gives a picture."""
    if device.is_webcam:
        return _if_it_gives_a_picture(_webcam(int(device.source), size), FIRST_PICTURE_SECONDS)
    addresses = [device.source]
    if re.fullmatch(r"https?://[^/?]+/?", device.source, re.IGNORECASE):
        # A phone's app shows the address of its own web page, and streams at /video beneath it.
        addresses.append(device.source.rstrip("/") + "/video")
    for address in addresses:
        if capture := _if_it_gives_a_picture(_stream(address), 0):
            return capture
    return None


def picture_from(capture: cv2.VideoCapture) -> Picture | None:
    """None for a bad frame. Cameras give one now and then, and an empty MJPG buffer makes OpenCV raise."""
    try:
        read, picture = capture.read()
    except cv2.error:
        read = False
    if not read:
        time.sleep(FAILED_READ_PAUSE)
        return None
    return picture if picture.ndim == 3 else cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR)


def _if_it_gives_a_picture(capture: cv2.VideoCapture, patience: float) -> cv2.VideoCapture | None:
    """DirectShow's `grab` succeeds with no picture, and its `read` gives up after a second."""
    deadline = time.perf_counter() + patience
    while capture.isOpened():
        if picture_from(capture) is not None:
            return capture
        if time.perf_counter() > deadline:
            break
    capture.release()
    return None


def _stream(address: str) -> cv2.VideoCapture:
    timeout_ms = round(STREAM_TIMEOUT * 1000)
    limits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, timeout_ms, cv2.CAP_PROP_READ_TIMEOUT_MSEC, timeout_ms]
    one_decoder_thread = [cv2.CAP_PROP_N_THREADS, 1]  # each further one holds back a frame
    return cv2.VideoCapture(address, cv2.CAP_FFMPEG, limits + one_decoder_thread)


def _webcam(number: int, size: tuple[int, int]) -> cv2.VideoCapture:
    width, height = size
    if number > HIGHEST_NUMBER:
        return cv2.VideoCapture()
    if backend() == cv2.CAP_DSHOW:
        # Each later `set` would restart the camera, and one for the size or the rate would drop MJPG.
        wanted = [cv2.CAP_PROP_FRAME_WIDTH, width, cv2.CAP_PROP_FRAME_HEIGHT, height, cv2.CAP_PROP_FOURCC, MJPG]
        return cv2.VideoCapture(number, cv2.CAP_DSHOW, wanted)
    macos.wait_for_permission()
    capture = cv2.VideoCapture(number, backend())
    capture.set(cv2.CAP_PROP_FOURCC, MJPG)  # first, or V4L2 keeps the rate that it granted for uncompressed frames
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
    capture.set(cv2.CAP_PROP_FPS, FRAME_RATE)
    return capture
