"""Reads a video file by its timestamps."""

import time
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import av
import numpy as np

from referee.errors import InputError
from referee.sources.frame import Frame, open_file

MAX_PIXELS = 4096 * 2304
# Naming these keeps out playlists, which would have FFmpeg open other files or the network.
CONTAINERS = "mov,mp4,matroska,webm,avi,mpegts,mpeg,asf,flv,ogg"


class Video:
    """Opening checks that the file holds a video; `frames` reads it once."""

    def __init__(self, path: Path) -> None:
        unusable = InputError(f"{path} is not a video that can be played: give a whole MP4, MOV, MKV or WebM file.")
        with ExitStack() as stack:
            file = stack.enter_context(open_file(path, "video"))
            try:
                self._container = stack.enter_context(av.open(file, "r", options={"format_whitelist": CONTAINERS}))
                self._stream = self._container.streams.video[0]
                if self._stream.codec_context is None:
                    raise unusable
            except (av.FFmpegError, IndexError, OSError):
                raise unusable from None
            if self._stream.width * self._stream.height > MAX_PIXELS:
                raise InputError(f"{path} is larger than 4K: export it at 1080p.")
            self._stream.thread_type = "AUTO"
            self.seconds = self._container.duration / av.time_base if self._container.duration else None
            self.damaged = False
            self._decoded = self._decode()
            self._first = next(self._decoded, None)
            if self._first is None:
                raise unusable
            self._open = stack.pop_all()

    def frames(self) -> Generator[Frame, None, None]:
        """Decodes each frame while the caller works on the one before."""
        with self._open, ThreadPoolExecutor(1) as decoder:
            frame, self._first = self._first, None
            while frame is not None:
                coming = decoder.submit(next, self._decoded, None)
                yield frame
                frame = coming.result()

    def paced(self) -> Generator[Frame, None, None]:
        """The frames at their own pace, as a camera would give them."""
        began = time.perf_counter()
        for frame in self.frames():
            ahead = frame.t - (time.perf_counter() - began)
            time.sleep(max(ahead, 0))
            began -= min(ahead, 0)  # a slow computer slows the film; no play is skipped
            yield frame

    def _decode(self) -> Iterator[Frame]:
        start, latest = None, -1.0
        converter = av.video.reformatter.VideoReformatter()
        for image in self._images():
            if image.time is None:
                continue
            start = image.time if start is None else start
            if image.time - start > latest:
                latest = image.time - start
                picture = converter.reformat(image, format="bgr24").to_ndarray()
                yield Frame(latest, np.ascontiguousarray(np.rot90(picture, round(image.rotation / 90))))

    def _images(self) -> Iterator[av.VideoFrame]:
        try:
            for packet in self._container.demux(self._stream):
                try:
                    yield from packet.decode()
                except av.FFmpegError:
                    self.damaged = True
        except av.FFmpegError:
            self.damaged = True
