"""A video file that stands in for a camera."""

from pathlib import Path

from referee.base.arrays import Picture
from referee.media.devices import Device
from referee.media.frame import Frame
from referee.media.video import Video


class Playback:
    live = lost = False

    def __init__(self, path: Path) -> None:
        self.device, self.ended, self.hurried = Device(path.name, str(path)), False, False
        self.rate: float | None = None
        self.now = 0.0
        self._video = Video(path)
        self._paced, self._frames = self._video.paced(), self._video.frames()

    def next(self, timeout: float) -> Frame | None:
        frame = next(self._frames if self.hurried else self._paced, None)
        self.ended = frame is None
        if frame:
            if frame.t > self.now:
                self.rate = 1 / (0.9 / (self.rate or 30) + 0.1 * (frame.t - self.now))
            self.now = frame.t
        return frame

    def settled(self) -> Picture:
        return next(self._frames).picture

    def close(self) -> None:
        self._paced.close()
        self._frames.close()
