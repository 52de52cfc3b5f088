"""A webcam or a stream. When it is lost it is looked for until it is back."""

import threading

from referee.base.arrays import Picture
from referee.base.errors import InputError
from referee.media import macos
from referee.media.clocks import BurstSpreader, SenderClock
from referee.media.devices import Device, devices, found_again
from referee.media.feed import LOST_AFTER, Feed
from referee.media.frame import Frame
from referee.media.freezing import FreezeWatch
from referee.media.opening import PLAYING_SIZE, Capture, cure_for, opened
from referee.media.streams import TIMEOUT

RETRY = 0.5  # seconds between attempts to open a lost camera
REOPEN_AFTER = 4.0  # seconds with no fresh picture
MOST_BAD_FRAMES = 20  # running, before it is opened again
SETTLING = 20  # frames for a webcam to find its exposure
TIMED_STREAMS = ("rtsp", "rtmp")  # whose frames carry their own times


class Camera(Feed):
    """Unless it `must_open`, a camera may start out lost. `size` is what a webcam is asked for."""

    def __init__(self, device: Device, must_open: bool = True, size: tuple[int, int] = PLAYING_SIZE) -> None:
        capture = opened(device, size) if must_open else None
        if must_open and capture is None:
            raise InputError(did_not_open(device))
        super().__init__(device)
        self._size, self.opened_at_first = size, must_open
        self._freeze_watch = FreezeWatch()  # kept through a reopening, which may bring the same frozen picture
        self._start_reading(capture)

    def next(self, timeout: float) -> Frame | None:
        macos.notice_cameras()
        return super().next(timeout)

    def settled(self) -> Picture:
        """One picture, once the exposure has had time to settle."""
        frame = None
        for _ in range(SETTLING):
            if (newer := self.next(2 * LOST_AFTER)) is None:
                break
            frame = newer
        if frame is None:
            raise InputError(did_not_open(self.device))
        return frame.picture

    def close(self) -> None:
        self._closed.set()
        self._reader.join(TIMEOUT + 1)

    def reopen(self) -> None:
        """After `close`. It is lost until the device gives pictures again."""
        self._start_reading(None)

    def _start_reading(self, capture: Capture | None) -> None:
        self._closed = threading.Event()
        self._reader = threading.Thread(target=self._keep_reading, args=(capture, self._closed), daemon=True)
        self._reader.start()

    def _keep_reading(self, capture: Capture | None, closed: threading.Event) -> None:
        while True:
            if capture:
                self._drain(capture, closed)
                capture.release()
            if closed.wait(RETRY):
                return
            device = found_again(self.device, devices()) if self.device.is_webcam else self.device
            self.device = device or self.device
            capture = opened(device, self._size) if device else None

    def _drain(self, capture: Capture, closed: threading.Event) -> None:
        """Reads without pause, or the driver's own buffer would put the referee seconds behind."""
        sender_clock, bursts = SenderClock(), BurstSpreader()
        bad_frames, last_fresh = 0, self.now
        while not closed.is_set() and bad_frames < MOST_BAD_FRAMES and self.now - last_fresh < REOPEN_AFTER:
            picture = capture.picture()
            bad_frames = bad_frames + 1 if picture is None else 0
            if picture is None or not self._freeze_watch.is_fresh(picture):
                continue
            arrived = last_fresh = self.now
            if self.device.is_webcam:
                self.deliver(arrived, picture)
                continue
            if self.device.source.lower().startswith(TIMED_STREAMS):
                arrived = sender_clock.time_of(capture.sent_at, arrived)
            for frame in bursts.frames_ready(picture, arrived):
                self.deliver(frame.t, frame.picture)


def did_not_open(device: Device) -> str:
    camera = device.name if device.is_webcam else f"The camera at {device.name}"
    return f"{camera} did not open: {cure_for(device)}."
