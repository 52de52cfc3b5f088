"""A webcam, opened in the way that its OpenCV driver needs."""

import threading
import time

import cv2

from referee.base.arrays import Picture
from referee.media.devices import backend

FRAME_RATE = 30
FAILED_READ_PAUSE = 0.01  # seconds
HIGHEST_NUMBER = 99  # OpenCV reads hundreds as the name of a driver
MJPG = cv2.VideoWriter.fourcc(*"MJPG")  # uncompressed 720p is limited by USB 2 to about 10 frames a second

# DirectShow shares one table by number, so a second user of a number would stop the first.
_numbers_in_use: set[int] = set()
_claiming = threading.Lock()


class Webcam:
    sent_at = 0.0  # its frames carry no times

    def __init__(self, number: int, size: tuple[int, int]) -> None:
        with _claiming:
            is_free = number <= HIGHEST_NUMBER and number not in _numbers_in_use
            self._claimed = {number} if is_free else set()
            _numbers_in_use.update(self._claimed)
        self.capture = _capture(number, size) if is_free else None

    @property
    def is_open(self) -> bool:
        return self.capture is not None and self.capture.isOpened()

    def picture(self) -> Picture | None:
        """None for a bad frame. Cameras give one now and then, and an empty MJPG buffer makes OpenCV raise."""
        assert self.capture
        try:
            read, picture = self.capture.read()
        except cv2.error:
            read = False
        if not read:
            time.sleep(FAILED_READ_PAUSE)
            return None
        return picture if picture.ndim == 3 else cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR)

    def release(self) -> None:
        if self.capture:
            self.capture.release()
        _numbers_in_use.difference_update(self._claimed)
        self._claimed = set()


def _capture(number: int, size: tuple[int, int]) -> cv2.VideoCapture:
    width, height = size
    if backend() == cv2.CAP_DSHOW:
        # Each later `set` would restart the camera, and one for the size or the rate would drop MJPG.
        wanted = [cv2.CAP_PROP_FRAME_WIDTH, width, cv2.CAP_PROP_FRAME_HEIGHT, height, cv2.CAP_PROP_FOURCC, MJPG]
        return cv2.VideoCapture(number, cv2.CAP_DSHOW, wanted)
    capture = cv2.VideoCapture(number, backend())
    capture.set(cv2.CAP_PROP_FOURCC, MJPG)  # first, or V4L2 keeps the rate that it granted for uncompressed frames
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
    capture.set(cv2.CAP_PROP_FPS, FRAME_RATE)
    return capture
