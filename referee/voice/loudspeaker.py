"""Plays speech through the computer's own speakers."""

import os
import threading
from collections.abc import Generator, Iterator
from contextlib import contextmanager

import miniaudio
import numpy as np

from referee.arrays import Array
from referee.voice.sound import RATE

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
    def __init__(self, device: "miniaudio.PlaybackDevice") -> None:
        self._device = device
        self._waiting: Array = np.zeros(0, np.int16)
        self._lock = threading.Lock()
        feed = self._feed()
        next(feed)
        device.start(feed)

    @classmethod
    def find(cls) -> "Loudspeaker | None":
        try:
            with _hushed():
                device = miniaudio.PlaybackDevice(nchannels=1, sample_rate=RATE, buffersize_msec=40, backends=_AUDIBLE)
            return cls(device)
        except miniaudio.MiniaudioError:
            return None

    @property
    def seconds_left(self) -> float:
        return len(self._waiting) / RATE

    def say(self, samples: Array, urgent: bool) -> None:
        with self._lock:
            self._waiting = samples if urgent else np.concatenate([self._waiting, samples])

    def close(self) -> None:
        self._device.close()

    def _feed(self) -> Generator[bytes, int, None]:
        wanted = yield b""
        while True:
            with self._lock:
                now, self._waiting = self._waiting[:wanted], self._waiting[wanted:]
            wanted = yield now.tobytes().ljust(2 * wanted, b"\0")
