"""Where the session's frames come from: a webcam, a stream, a phone, a film, or nowhere yet."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from referee.live.snapshot import PhoneView
from referee.media import macos
from referee.media.camera import Camera
from referee.media.choice import opened_in_place_of
from referee.media.devices import Device
from referee.media.feed import LOST_AFTER, Feed
from referee.media.frame import Frame
from referee.media.playback import Playback

NO_DEVICE = Device("no camera", "")
RATE_FRAMES = 90  # over which the rate of watching is measured: enough that a hiccup does not show


def no_camera() -> Feed:
    """It never gives a picture."""
    return Feed(NO_DEVICE)


class Phone(Protocol):
    """A phone's browser as the camera. It listens on the home network until it is closed."""

    @property
    def camera(self) -> Feed: ...

    def view(self) -> PhoneView: ...

    def new_code(self, picked: str | None) -> None: ...

    def close(self) -> None: ...


class Cameras:
    """Frames come out with their times on the clock of the match's log."""

    def __init__(self, source: Feed | Playback) -> None:
        self.source = source
        self.open_phone: Callable[[str | None], Phone] | None = None  # the command line supplies it
        self.phone: Phone | None = None  # while one is the camera
        self.frame: Frame | None = None  # the latest that was watched, unless the camera has been changed since
        self._origin = 0.0  # the source's time when the log's was 0
        self._watched: deque[float] = deque(maxlen=RATE_FRAMES)  # the frames' times

    @property
    def now(self) -> float:
        return self.source.now - self._origin

    @property
    def film_ended(self) -> bool:
        return isinstance(self.source, Playback) and self.source.ended

    @property
    def watched_rate(self) -> float | None:
        """Frames a second. It is below the camera's own rate when the computer cannot keep up."""
        times = self._watched
        return (len(times) - 1) / (times[-1] - times[0]) if len(times) >= RATE_FRAMES / 3 else None

    def set_clock(self, now: float) -> None:
        self._origin = self.source.now - now

    def next(self, timeout: float, since: float) -> Frame | None:
        """One from before `since` was taken before the match began, and is passed over."""
        macos.notice_cameras()  # whatever the source, so that Set up lists a webcam that has been plugged in
        frame = self.source.next(timeout)
        if frame is None or frame.t - self._origin < since:
            return None
        self.frame = frame = replace(frame, t=frame.t - self._origin)
        if self._watched and not 0 < frame.t - self._watched[-1] < LOST_AFTER:  # a new match's clock, or a break
            self._watched.clear()
        self._watched.append(frame.t)
        return frame

    def open_webcam(self, device: Device) -> Camera:
        """Or a stream, for `use`. It is called on another thread, so that the game goes on meanwhile."""
        return opened_in_place_of(self.source, device)

    def use(self, camera: Feed, now: float, phone: Phone | None = None) -> None:
        """The old camera is let go on another thread, as that can take seconds."""
        threading.Thread(target=(self.phone or self.source).close).start()
        self.source, self.phone, self.frame = camera, phone, None
        self._watched.clear()
        self.set_clock(now)

    def use_phone(self, now: float, picked: str | None) -> None:
        """`picked` is the address of this computer to listen on, if the user has chosen one."""
        assert self.open_phone
        phone = self.open_phone(picked)
        self.use(phone.camera, now, phone)

    def close(self) -> None:
        (self.phone or self.source).close()
