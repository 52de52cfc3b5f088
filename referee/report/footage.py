"""Frames and clips from the video that goes with a log."""

from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import cv2
import numpy as np

from referee.arrays import Picture
from referee.errors import InputError
from referee.judge.events import Call, Event
from referee.record.marking import captioned, shrunk
from referee.record.recording import Recording, recordings_in
from referee.sources.frame import Frame
from referee.sources.video import Video

BEFORE, AFTER = 2.0, 2.0  # seconds of a clip around its call
STILL_SIDE = 480


class Footage:
    def __init__(self, folder: Path) -> None:
        self.parts = recordings_in(folder)

    def frames(self, since: float, until: float) -> Iterator[Frame]:
        """Those there are, with the log's times."""
        for began, path in [part for part in self.parts if part[0] <= until][-1:]:
            with suppress(InputError), closing(Video(path, max(since - began, 0), until - began).frames()) as frames:
                for frame in frames:
                    yield Frame(frame.t + began, frame.picture)

    def still(self, t: float, call: Event) -> Picture | None:
        """The frame at `t`, closed in on where the call was made."""
        frame = min(self.frames(t - 0.1, t + 0.1), key=lambda frame: abs(frame.t - t), default=None)
        if frame is None:
            return None
        picture = ringed(frame.picture, call)
        if isinstance(call, Call) and call.outline:
            corners = np.array(call.outline) * frame.size
            half = np.minimum(np.ptp(corners, axis=0).max() * np.array([1.6, 1.2]), np.array(frame.size) / 2)
            middle = np.clip(corners.mean(0), half, frame.size - half)
            (x0, y0), (x1, y1) = (middle - half).astype(int), (middle + half).astype(int)
            picture = picture[y0:y1, x0:x1]
        return shrunk(picture, STILL_SIDE) if picture.size else None

    def cut_clip(self, call: Event, caption: str, path: Path, speed: float) -> None:
        with closing(Recording(path)) as clip:
            for frame in self.frames(call.t - BEFORE * speed, call.t + AFTER * speed):
                clip.add(frame.t, captioned(ringed(frame.picture, call), caption, call.type == "foul"))


def ringed(picture: Picture, call: Event | None) -> Picture:
    if not isinstance(call, Call) or call.outline is None:
        return picture
    corners = (np.array(call.outline) * picture.shape[1::-1]).astype(np.int32)
    return cv2.polylines(picture.copy(), [corners], True, (94, 212, 255), 2, cv2.LINE_AA)
