"""A webcam or a stream URL, through OpenCV."""

import re
import sys
import threading
import time
from collections import deque
from collections.abc import Generator

import cv2

from referee.errors import InputError
from referee.sources.frame import Frame

TIMEOUT_MS = 4000
BACKLOG = 8  # frames kept for a busy referee: enough for a hiccup, too few to lag


def is_camera(source: str) -> bool:
    return source.isdecimal() or re.match(r"(https?|rtsps?|rtmp)://", source, re.IGNORECASE) is not None


class Camera:
    """Open it on the main thread: macOS asks for permission nowhere else."""

    def __init__(self, source: str) -> None:
        self._capture = _open(source)
        if not self._capture.isOpened() or not self._capture.grab():
            self._capture.release()
            if source.isdecimal():
                cure = (
                    "plug it in, close other programs that use it, allow camera access, or try another --camera number"
                )
                raise InputError(f"Camera {source} did not open: {cure}.")
            address = re.sub(r"//.*@", "//", source).split("?")[0]  # passwords are never shown
            raise InputError(f"The camera at {address} did not open: check the address and that it is streaming.")
        self._waiting: deque[Frame] = deque(maxlen=BACKLOG)
        self._arrived = threading.Condition()
        self._running = True
        self.dropped = 0

    def frames(self) -> Generator[Frame, None, None]:
        """Frames stamped as they arrive, until the camera stops giving any."""
        reader = threading.Thread(target=self._drain, daemon=True)
        reader.start()
        try:
            while True:
                with self._arrived:
                    self._arrived.wait_for(lambda: self._waiting or not self._running, TIMEOUT_MS / 1000)
                    if not self._waiting:
                        return
                    frame = self._waiting.popleft()
                yield frame
        finally:
            self._running = False
            reader.join(TIMEOUT_MS / 1000)

    def _drain(self) -> None:
        """Reads without pause, or the driver's own buffer would put the referee seconds behind."""
        began = time.perf_counter()
        while self._running:
            read, picture = self._capture.read()
            with self._arrived:
                if read:
                    self.dropped += len(self._waiting) == BACKLOG
                    self._waiting.append(Frame(time.perf_counter() - began, picture))
                else:
                    self._running = False
                self._arrived.notify()
        self._capture.release()


def _open(source: str) -> cv2.VideoCapture:
    if not source.isdecimal():
        limits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, TIMEOUT_MS, cv2.CAP_PROP_READ_TIMEOUT_MSEC, TIMEOUT_MS]
        return cv2.VideoCapture(source, cv2.CAP_FFMPEG, limits)
    if len(source) > 2:  # OpenCV reads hundreds as the name of a driver
        return cv2.VideoCapture()
    capture = cv2.VideoCapture(int(source))
    if not capture.isOpened() and sys.platform == "win32":
        capture = cv2.VideoCapture(int(source), cv2.CAP_DSHOW)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1280)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 720)
    capture.set(cv2.CAP_PROP_FPS, 30)
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # last, for DirectShow
    return capture
