"""A webcam or a stream, through OpenCV. When it is lost it is looked for until it is back."""

import threading
import time
from collections import deque

import cv2
import numpy as np

from referee.arrays import Picture
from referee.errors import InputError
from referee.sources.devices import TIMEOUT_MS, Device, devices, opened, unnamed
from referee.sources.frame import Frame

BACKLOG = 12  # frames kept for a busy referee: enough for a hiccup, too few to lag
LOST_AFTER = 1.3  # seconds with no fresh frame
RETRY = 0.5
SETTLING = 20  # frames for a webcam to find its exposure
GRAINY = 10  # frames running


class Camera:
    """Open the first one on the main thread: macOS asks for permission nowhere else.

    Frames are stamped with `time.perf_counter` as they arrive. Unless it `must_open`, a camera may start out lost.
    """

    live = True

    def __init__(self, device: Device, must_open: bool = True) -> None:
        self.device, self.dropped = device, 0
        self._twins = [other for other in devices() if other.name == device.name and other != device]
        capture = opened(device) if must_open else None
        if must_open and capture is None:
            raise InputError(_did_not_open(device))
        self._waiting: deque[Frame] = deque(maxlen=BACKLOG)
        self._stamps: deque[float] = deque([time.perf_counter()], maxlen=60)
        self._arrived, self._closed = threading.Condition(), threading.Event()
        self._reader = threading.Thread(target=self._keep_reading, args=(capture,), daemon=True)
        self._reader.start()

    @property
    def now(self) -> float:
        return time.perf_counter()

    @property
    def lost(self) -> bool:
        return self.now - self._stamps[-1] > LOST_AFTER

    @property
    def rate(self) -> float | None:
        """Frames a second, as measured: cameras report what they were asked for."""
        stamps = list(self._stamps)[1:]
        return (len(stamps) - 1) / (stamps[-1] - stamps[0]) if len(stamps) > 5 and not self.lost else None

    def next(self, timeout: float) -> Frame | None:
        with self._arrived:
            return self._waiting.popleft() if self._arrived.wait_for(lambda: self._waiting, timeout) else None

    def settled(self) -> Picture:
        """One picture, once the exposure has had time to settle."""
        frame = None
        for _ in range(SETTLING):
            if (newer := self.next(2 * LOST_AFTER)) is None:
                break
            frame = newer
        if frame is None:
            raise InputError(_did_not_open(self.device))
        return frame.picture

    def close(self) -> None:
        self._closed.set()
        self._reader.join(TIMEOUT_MS / 1000 + 1)

    def _keep_reading(self, capture: cv2.VideoCapture | None) -> None:
        while True:
            if capture:
                self._drain(capture)
                capture.release()
            if self._closed.wait(RETRY):
                return
            capture = opened(self.device) if self._is_there() else None

    def _is_there(self) -> bool:
        """A webcam is found again by its name, because its old number may now be the one that faces the room."""
        if not self.device.source.isdecimal():
            return True
        present = devices()
        if self.device.name == unnamed(self.device.source):  # this system gives no names
            return not present
        same = [device for device in present if device.name == self.device.name]
        if len(same) <= len(self._twins):
            return False
        self.device = next(device for device in same if device not in self._twins)
        return True

    def _drain(self, capture: cv2.VideoCapture) -> None:
        """Reads without pause, or the driver's own buffer would put the referee seconds behind."""
        before: Picture = np.zeros(0)
        grainy, fresh = 0, time.perf_counter()
        while not self._closed.is_set() and time.perf_counter() - fresh < TIMEOUT_MS / 1000:
            read, picture = capture.read()
            if not read:
                return
            now, sample = time.perf_counter(), picture[::16, ::16, 1].copy()
            changed = float(np.mean(sample != before)) if sample.shape == before.shape else 1
            # A sensor's grain never repeats. A heavily compressed stream has none, and repeats when the table is still.
            if not changed and (grainy >= GRAINY or self.device.source.isdecimal()):
                continue
            before, grainy, fresh = sample, grainy + 1 if changed > 0.3 else 0, now
            with self._arrived:
                self.dropped += len(self._waiting) == BACKLOG
                self._waiting.append(Frame(now, picture))
                self._stamps.append(now)
                self._arrived.notify()


def _did_not_open(device: Device) -> str:
    if not device.source.isdecimal():
        return f"The camera at {device.name} did not open: check the address and that it is streaming."
    cure = "plug it in, close programs that use it, allow camera access, or give --camera another or a phone's address"
    return f"Camera {device.source} did not open: {cure}."
