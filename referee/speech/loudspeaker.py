"""Plays speech through the computer's own speakers."""

import os
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress

import miniaudio
import numpy as np

from referee.base.arrays import Array
from referee.speech.sound import RATE

BUFFER_MS = 40
CHECK_SECONDS = 0.5  # between looks at whether the device still plays
STALLED_AFTER = 1.0  # seconds in which it has asked for no samples
# Left to choose, miniaudio falls back to a backend that plays nothing and reports success.
_AUDIBLE = [backend for backend in miniaudio.Backend if backend.name in ("WASAPI", "COREAUDIO", "PULSEAUDIO", "ALSA")]


@contextmanager
def _hushed() -> Iterator[None]:
    """ALSA prints dozens of lines when it finds no sound card."""
    kept, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(nowhere)


class Loudspeaker:
    """miniaudio stops for good when the output changes, as to headphones, so the new one is then opened."""

    def __init__(self) -> None:
        self._waiting: Array = np.zeros(0, np.int16)
        self._lock = threading.Lock()
        self._last_fed = time.perf_counter()
        self._device = self._opened()
        self._closed = threading.Event()
        self._watcher = threading.Thread(target=self._keep_working, daemon=True)
        self._watcher.start()

    @classmethod
    def find(cls) -> "Loudspeaker | None":
        try:
            return cls()
        except miniaudio.MiniaudioError:
            return None

    @property
    def working(self) -> bool:
        """Whether what it says now will be heard. miniaudio does not always notice that a device has stopped."""
        return bool(self._device.running) and time.perf_counter() - self._last_fed < STALLED_AFTER

    @property
    def seconds_left(self) -> float:
        return len(self._waiting) / RATE if self.working else 0

    def say(self, samples: Array, urgent: bool) -> None:
        with self._lock:
            self._waiting = samples if urgent else np.concatenate([self._waiting, samples])

    def close(self) -> None:
        self._closed.set()
        self._watcher.join()
        self._device.close()

    def _opened(self) -> "miniaudio.PlaybackDevice":
        with _hushed():
            device = miniaudio.PlaybackDevice(
                nchannels=1, sample_rate=RATE, buffersize_msec=BUFFER_MS, backends=_AUDIBLE
            )
        feed = self._feed()
        next(feed)
        device.start(feed)
        self._last_fed = time.perf_counter()
        return device

    def _keep_working(self) -> None:
        while not self._closed.wait(CHECK_SECONDS):
            if not self.working:
                self._device.close()
                self.say(np.zeros(0, np.int16), urgent=True)  # what went unsaid is stale
                with suppress(miniaudio.MiniaudioError):
                    self._device = self._opened()

    def _feed(self) -> Generator[bytes, int, None]:
        wanted = yield b""
        while True:
            self._last_fed = time.perf_counter()
            with self._lock:
                now, self._waiting = self._waiting[:wanted], self._waiting[wanted:]
            wanted = yield now.tobytes().ljust(2 * wanted, b"\0")
