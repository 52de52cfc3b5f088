"""Cameras by name. Their numbers change when they are plugged in again."""

import re
import sys
from typing import NamedTuple

import cv2
from cv2_enumerate_cameras import enumerate_cameras

TIMEOUT_MS = 4000
_BACKEND = {"win32": cv2.CAP_MSMF, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)


class Device(NamedTuple):
    name: str  # fit to show
    source: str  # its number, or a stream's address with any password


def is_camera(source: str) -> bool:
    return source.isdecimal() or re.match(r"(https?|rtsps?|rtmp)://", source, re.IGNORECASE) is not None


def devices() -> list[Device]:
    try:
        return [Device(camera.name.strip(), str(camera.index)) for camera in enumerate_cameras(_BACKEND)]
    except (OSError, RuntimeError, ValueError):
        return []


def device_for(source: str) -> Device:
    if source.isdecimal():
        return next((device for device in devices() if device.source == source), Device(unnamed(source), source))
    if not holds_secrets(source):
        return Device(source, source)
    # A password may hold any sign, so the host is shown only where it cannot be mistaken for part of one.
    plain = re.fullmatch(r"(\w+://)(?:[^/?#]*@)?([\w.-]+(?::\d+)?)(?:[/?][^@]*)?", source)
    return Device(plain[1] + plain[2] if plain else "the address given", source)


def holds_secrets(address: str) -> bool:
    return re.search(r"[@?=;#&]", address) is not None


def unnamed(number: str) -> str:
    return f"Camera {number}"


def device_named(name: str) -> Device | None:
    return device_for(name) if is_camera(name) else next((d for d in devices() if d.name == name), None)


def opened(device: Device) -> cv2.VideoCapture | None:
    """None unless it gives a picture."""
    capture = _webcam(int(device.source)) if device.source.isdecimal() else _stream(device.source)
    if capture.isOpened() and capture.grab():
        return capture
    capture.release()
    return None


def _stream(address: str) -> cv2.VideoCapture:
    limits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, TIMEOUT_MS, cv2.CAP_PROP_READ_TIMEOUT_MSEC, TIMEOUT_MS]
    return cv2.VideoCapture(address, cv2.CAP_FFMPEG, limits)


def _webcam(number: int) -> cv2.VideoCapture:
    if number > 99:  # OpenCV reads hundreds as the name of a driver
        return cv2.VideoCapture()
    capture = cv2.VideoCapture(number, _BACKEND)
    if not capture.isOpened() and sys.platform == "win32":  # DirectShow numbers them in its own way
        name = device_for(str(number)).name
        number = next((camera.index for camera in enumerate_cameras(cv2.CAP_DSHOW) if camera.name == name), number)
        capture = cv2.VideoCapture(number, cv2.CAP_DSHOW)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1280)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 720)
    capture.set(cv2.CAP_PROP_FPS, 30)
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # last, for DirectShow
    return capture
