"""Frames from a live camera of any kind, waiting for the referee."""

import threading
import time
from collections import deque

from referee.base.arrays import Picture
from referee.media.devices import Device
from referee.media.frame import Frame

BACKLOG = 12  # frames kept for a busy referee: enough for a hiccup, too few to lag
LOST_AFTER = 1.3  # seconds with no fresh frame
RATE_FRAMES = 60  # over which the frame rate is measured
FEWEST_RATE_FRAMES = 6


class Feed:
    """One thread delivers frames and another takes them. Their times are on `time.perf_counter`, and only rise."""

    live = True

    def __init__(self, device: Device) -> None:
        self.device = device
        self.dropped = 0  # frames that the referee was too busy to take
        self._waiting: deque[Frame] = deque(maxlen=BACKLOG)
        self._times: deque[float] = deque(maxlen=RATE_FRAMES)
        self._last_arrival = self.now
        self._arrived = threading.Condition()

    @property
    def now(self) -> float:
        return time.perf_counter()

    @property
    def lost(self) -> bool:
        return self.now - self._last_arrival > LOST_AFTER

    @property
    def has_delivered(self) -> bool:
        """False for a camera that has yet to give its first picture."""
        return bool(self._times)

    @property
    def rate(self) -> float | None:
        """Frames a second, as measured: cameras report what they were asked for."""
        with self._arrived:
            if len(self._times) < FEWEST_RATE_FRAMES or self.lost:
                return None
            return (len(self._times) - 1) / (self._times[-1] - self._times[0])

    def next(self, timeout: float) -> Frame | None:
        with self._arrived:
            return self._waiting.popleft() if self._arrived.wait_for(lambda: self._waiting, timeout) else None

    def deliver(self, t: float, picture: Picture) -> None:
        with self._arrived:
            if self._times and t <= self._times[-1]:
                return
            if self.lost:  # the gap is no part of the frame rate
                self._times.clear()
            if len(self._waiting) == BACKLOG:
                self.dropped += 1
            self._waiting.append(Frame(t, picture))
            self._times.append(t)
            self._last_arrival = self.now
            self._arrived.notify()

    def close(self) -> None:
        """Lets go of the device, where one is held."""
