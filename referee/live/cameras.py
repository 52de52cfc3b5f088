"""Where the session's frames come from: a webcam, a stream, a phone, a film, or nowhere yet."""

import threading
from collections import deque
from collections.abc import Callable, Sequence

from referee.live.commands import Command
from referee.live.link import Warnings
from referee.live.remote import Remote
from referee.phone.messages import OnVideo
from referee.sources.devices import Device
from referee.sources.feed import LOST_AFTER, Feed
from referee.sources.frame import Frame
from referee.sources.playback import Playback

NO_DEVICE = Device("no camera", "")
RATE_FRAMES = 90  # over which the rate of watching is measured: enough that a hiccup does not show


def no_camera() -> Feed:
    """It never gives a picture."""
    return Feed(NO_DEVICE)


class Cameras:
    def __init__(self, source: Feed | Playback, phone_hosts: Sequence[str] | None = None) -> None:
        """`phone_hosts` are the addresses on which to wait for a phone, if not those on the home network."""
        self.source = source
        self.remote: Remote | None = None  # while a phone is the camera
        self.frame: Frame | None = None  # the latest that was watched, unless the camera has been changed since
        self.on_video: OnVideo | None = None  # takes a video that is picked on the phone
        self._phone_hosts = phone_hosts
        self._watched: deque[float] = deque(maxlen=RATE_FRAMES)  # the frames' times

    @property
    def watched_rate(self) -> float | None:
        """Frames a second. It is below the camera's own rate when the computer cannot keep up."""
        times = self._watched
        return (len(times) - 1) / (times[-1] - times[0]) if len(times) >= RATE_FRAMES / 3 else None

    def note_watched(self, frame: Frame) -> None:
        if self._watched and not 0 < frame.t - self._watched[-1] < LOST_AFTER:  # a new match's clock, or a break
            self._watched.clear()
        self._watched.append(frame.t)
        self.frame = frame

    def use(self, camera: Feed, remote: Remote | None = None) -> None:
        """The old camera is let go on another thread, as that can take seconds."""
        threading.Thread(target=_close, args=(self.source, self.remote)).start()
        self.source, self.remote, self.frame = camera, remote, None
        self._watched.clear()

    def use_phone(self, ask: Callable[[Command], Warnings]) -> None:
        remote = Remote(ask, self._phone_hosts, self.on_video)
        self.use(remote.phone.camera, remote)

    def close(self) -> None:
        _close(self.source, self.remote)


def _close(source: Feed | Playback, remote: Remote | None) -> None:
    if remote:
        remote.phone.close()
    source.close()
