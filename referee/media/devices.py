"""Cameras by name. Their numbers change when they are plugged in again."""

import re
import sys
import zlib
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import cv2

VIDEO_DEVICES = Path("/sys/class/video4linux")
RTSP_PORTS = ("554", "8554")
_ADDRESS = re.compile(r"(https?|rtsps?|rtmp)://", re.IGNORECASE)
_BARE_ADDRESS = re.compile(r"(?:[^/]*@)?[\w.-]+:(?P<port>\d{1,5})(?:[/?].*)?")
_INFRARED = re.compile(r"\bIR\b|infrared|: Integrated I$", re.IGNORECASE)  # Linux cuts names off at 31 letters


class Device(NamedTuple):
    name: str  # fit to show
    source: str  # its number, or a stream's address with any password
    socket: str = ""  # a short code for where a webcam is plugged in, which tells two of one model apart

    @property
    def is_webcam(self) -> bool:
        return self.source.isdecimal()

    @property
    def model(self) -> str:
        return self.name.removesuffix(f" ({self.socket})")


def backend() -> int:
    """OpenCV's driver for webcams. Its headless wheels for Windows are built without Media Foundation."""
    return {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)


def is_camera(source: str) -> bool:
    return source.isdecimal() or bool(_ADDRESS.match(source) or _BARE_ADDRESS.fullmatch(source))


def devices() -> list[Device]:
    """The webcams by number, with any infrared one last. Those of one model have their socket in their name."""
    try:
        from cv2_enumerate_cameras import enumerate_cameras  # it needs Media Foundation, which Windows N lacks

        cameras = enumerate_cameras(backend())
    except (ImportError, OSError, RuntimeError, ValueError):
        return []
    cameras.sort(key=lambda camera: (bool(_INFRARED.search(camera.name)), camera.index))
    found = [Device(camera.name.strip(), str(camera.index), _socket(camera.index, camera.path)) for camera in cameras]
    models = Counter(device.name for device in found)
    return [device._replace(name=_full_name(device)) if models[device.name] > 1 else device for device in found]


def device_for(source: str) -> Device:
    if source.isdecimal():
        return next((device for device in devices() if device.source == source), Device(unnamed(source), source))
    if bare := _BARE_ADDRESS.fullmatch(source):
        source = f"{'rtsp' if bare['port'] in RTSP_PORTS else 'http'}://{source}"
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
    """The camera that was remembered by this name, if it is there."""
    for device in devices():
        if name in (device.model, _full_name(device)):
            return device
    return device_for(name) if is_camera(name) else None


def device_called(typed: str) -> Device | None:
    """The first webcam that has these words in its name."""
    return next((device for device in devices() if typed.strip().casefold() in device.name.casefold()), None)


def found_again(lost: Device, present: list[Device]) -> Device | None:
    """A webcam under its new number. Its old one may now be the camera that faces the room."""
    if lost.name == unnamed(lost.source):  # this system gives no names
        return None if present else lost
    for device in present:
        if (device.model, device.socket) == (lost.model, lost.socket) or lost.name == _full_name(device):
            return lost._replace(source=device.source)
    # In another socket it can be known only if it has no twin.
    return next((device for device in present if device.name == lost.name), None)


def _full_name(device: Device) -> str:
    return f"{device.model} ({device.socket})"


def _socket(number: int, path: str | None) -> str:
    if backend() == cv2.CAP_V4L2:  # whose path is only the number again
        node = VIDEO_DEVICES / f"video{number}"
        path = str((node / "device").resolve())
        with suppress(OSError):  # a laptop's colour and infrared sensors can share a socket
            path += (node / "index").read_text()
    return f"{zlib.crc32(str(path).encode()):08x}"[:4]
