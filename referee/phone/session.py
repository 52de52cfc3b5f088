"""What the referee and the phone's routes share: who is paired, and what waits to be shown and said."""

import itertools
import math
import secrets
import time
from dataclasses import dataclass

from referee.phone.camera import PhoneCamera
from referee.phone.messages import Status

STALE_AFTER = 2.0  # seconds; a call that the phone has not fetched by then would only confuse
VOICE_LEASE = 1.5  # seconds for which a phone that has stopped asking is still the loudspeaker


class Pairing:
    """The secret in the code admits the first phone that offers a key, and from then on only that key."""

    def __init__(self) -> None:
        self.secret = secrets.token_urlsafe(16)
        self.began = time.perf_counter()
        self.page_opened = False
        self._key: str | None = None

    @property
    def paired(self) -> bool:
        return self._key is not None

    def offer(self, key: str) -> None:
        if self._key is None:
            self._key = key

    def admits(self, key: str) -> bool:
        return self._key is not None and secrets.compare_digest(key.encode(), self._key.encode())


@dataclass(frozen=True)
class Sound:
    number: int
    wav: bytes
    urgent: bool  # it cuts off whatever is being said
    made: float  # on the performance counter


class Session:
    def __init__(self) -> None:
        self.pairing = Pairing()
        self.camera = PhoneCamera()
        self.status = Status()
        self._sounds: list[Sound] = []
        self._numbers = itertools.count(1)
        self._voice_offered = -math.inf

    @property
    def speaks(self) -> bool:
        return time.perf_counter() - self._voice_offered < VOICE_LEASE

    def offer_voice(self, speaks: bool) -> None:
        self._voice_offered = time.perf_counter() if speaks else -math.inf

    def add_sound(self, wav: bytes, urgent: bool) -> None:
        self._sounds = [*self.sounds_after(0), Sound(next(self._numbers), wav, urgent, time.perf_counter())]

    def sounds_after(self, number: int) -> list[Sound]:
        now = time.perf_counter()
        return [sound for sound in self._sounds if sound.number > number and now - sound.made < STALE_AFTER]
