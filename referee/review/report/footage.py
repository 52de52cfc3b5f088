"""The video that goes with a log."""

import math
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from referee.base.arrays import Array, Picture
from referee.base.errors import InputError
from referee.judge.events import Call, Event
from referee.media.frame import Frame
from referee.media.recording import recordings_in
from referee.media.video import Video

_GOLD = (94, 212, 255)


@dataclass(frozen=True)
class Footage:
    parts: tuple[tuple[float, Path], ...]  # each file, and the log's time at which it begins
    versions: tuple[tuple[int, int], ...] = ()  # their sizes and dates, so that it equals no footage that has changed

    @classmethod
    def in_folder(cls, folder: Path) -> Self:
        parts = tuple(recordings_in(folder))
        return cls(parts, tuple((path.stat().st_size, path.stat().st_mtime_ns) for _, path in parts))

    def frames(self, since: float = 0, until: float = math.inf) -> Iterator[Frame]:
        """Those there are, with the log's times."""
        first = max((began for began, _ in self.parts if began <= since), default=-math.inf)
        for began, path in self.parts:
            if not first <= began <= until:
                continue
            start, stop = max(since - began, 0), until - began if until < math.inf else None
            with suppress(InputError), closing(Video(path, start, stop, speed=1).frames()) as frames:
                for frame in frames:
                    yield Frame(frame.t + began, frame.picture)


def ringed(picture: Picture, call: Event | None) -> Picture:
    if not isinstance(call, Call) or call.outline is None:
        return picture
    return with_ring(picture, np.array(call.outline) * picture.shape[1::-1])


def with_ring(picture: Picture, corners: Array) -> Picture:
    return cv2.polylines(picture.copy(), [corners.astype(np.int32)], True, _GOLD, 2, cv2.LINE_AA)
