"""Reads a video file by its timestamps."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import chain
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from referee.arrays import Picture
from referee.errors import InputError
from referee.sources import hdr
from referee.sources.frame import Frame, much_changed, open_file

MAX_PIXELS = 4096 * 2304
MAX_HOURS = 4
LONGEST_SIDE = 1920  # more pixels than this read no better
FASTEST = 125  # frames a second
AHEAD = 6  # frames
GAP = 0.75  # seconds with no frame, in which a card could be played
# Naming these keeps out playlists, which would have FFmpeg open other files or the network.
CONTAINERS = "mov,mp4,matroska,webm,avi,mpegts,mpeg,asf,flv,ogg"
# A title that is not UTF-8 stops PyAV 18 unless it is told otherwise. PyAV 19 copes, and has no such argument.
_ANY_METADATA: dict[str, Any] = {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}
_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


class Video:
    """Opening checks that the file holds a video; `frames` reads it once.

    `start`, `stop`, `seconds` and `reached` are as a player shows them. A frame's time is as it passed at the table,
    which differs by `speed`: how many times the video has been slowed down.
    """

    def __init__(self, path: Path, start: float = 0, stop: float | None = None, speed: float | None = None) -> None:
        unusable = InputError(f"{path} is not a video that can be played: give a whole MP4, MOV, MKV or WebM file.")
        with ExitStack() as stack:
            file = stack.enter_context(open_file(path, "video"))
            is_mp4 = file.read(8)[4:] == b"ftyp" and path.suffix.lower() in (".mp4", ".mov", ".m4v")
            file.seek(0)
            try:
                options = {"format_whitelist": CONTAINERS}
                self._container = stack.enter_context(av.open(file, "r", options=options, **_ANY_METADATA))
                self._stream = self._container.streams.video[0]
                if self._stream.codec_context is None:
                    raise unusable
            except IndexError:
                raise unusable from None
            except (av.FFmpegError, OSError):
                cut = InputError(f"{path} is cut short, and has lost the index at its end: copy the whole video again.")
                raise cut if is_mp4 else unusable from None
            self.seconds = self._length()
            self.speed = speed or self._slowed()
            self._check(path, start, stop)
            self._stream.thread_type = "AUTO"
            self.reached, self.stop, self._read_out, self._broken = start, stop, False, False
            self._decoded = self._decode(start)
            self._first = next(self._decoded, None)
            if self._first is None:
                raise InputError(f"{path} has no picture there: choose an earlier --from.") if start else unusable
            self._open = stack.pop_all()

    @property
    def cut_short(self) -> bool:
        """Whether the pictures ran out before the file said they would."""
        return self._read_out and (self._broken if self.seconds is None else self.reached < self.seconds - 1)

    def frames(self, prepare: Callable[[Frame], None] = lambda _: None) -> Generator[Frame, None, None]:
        """Decodes frames, and calls `prepare` on them, while the caller works on earlier ones."""

        def decode() -> Frame | None:
            if frame := next(self._decoded, None):
                prepare(frame)
            return frame

        with self._open, ThreadPoolExecutor(1) as decoder:
            frame, self._first = self._first, None
            coming = deque(decoder.submit(decode) for _ in range(AHEAD))
            while frame is not None:
                yield frame
                coming.append(decoder.submit(decode))
                frame = coming.popleft().result()

    def close(self) -> None:
        """Only needed if the frames are never read."""
        self._open.close()

    def paced(self) -> Generator[Frame, None, None]:
        """The frames at their own pace, as a camera would give them."""
        began = time.perf_counter()
        for frame in self.frames():
            ahead = frame.t - (time.perf_counter() - began)
            time.sleep(min(max(ahead, 0), GAP))
            if not 0 <= ahead <= GAP:  # a slow computer slows the film, and no play is skipped; a gap is hurried over
                began = time.perf_counter() - frame.t
            yield frame

    def _length(self) -> float | None:
        """The sound may go on for longer than the pictures."""
        stream = self._stream
        if stream.duration and stream.time_base:
            return float(stream.duration * stream.time_base)
        with suppress(KeyError, ValueError):
            return seconds_in(stream.metadata["DURATION"])
        return self._container.duration / av.time_base if self._container.duration else None

    def _slowed(self) -> float:
        with suppress(KeyError, ValueError):
            times = float(self._container.metadata["com.android.capture.fps"]) / float(self._stream.average_rate or 30)
            return round(times) if 1.5 < times < 40 else 1
        return 1

    def _check(self, path: Path, start: float, stop: float | None) -> None:
        if self._stream.width * self._stream.height > MAX_PIXELS:
            raise InputError(f"{path} is larger than 4K: export it at 1080p.")
        if self.seconds and start >= self.seconds:
            raise InputError(f"{path} is only {self.seconds:.0f} s long: choose an earlier --from.")
        if self.seconds and min(stop or self.seconds, self.seconds) - start > MAX_HOURS * 3600:
            raise InputError(f"{path} is over {MAX_HOURS} hours long: choose a part with --from and --to.")

    def _decode(self, start: float) -> Iterator[Frame]:
        images = self._images()
        opening = next((image for image in images if image.time is not None), None)
        if opening is None:
            return
        first, converter, last = opening.time, VideoReformatter(), None
        if start > 5:
            with suppress(av.FFmpegError):
                self._container.seek(int((first + start - 1) * av.time_base))
                images = self._images()
        for image in chain([opening], images):
            at = -1 if image.time is None else image.time - first
            if at > (start + MAX_HOURS * 3600 if self.stop is None else self.stop):
                return
            if at < start or (last and at / self.speed - last.t < 1 / FASTEST):
                continue
            t, picture, self.reached = at / self.speed, self._picture(converter, image), at
            last = Frame(t, picture, last is not None and t - last.t > GAP and much_changed(last.picture, picture))
            yield last
        self._read_out = True

    def _picture(self, converter: VideoReformatter, image: av.VideoFrame) -> Picture:
        wide = image.width * float(self._stream.sample_aspect_ratio or 1)
        scale = min(1, LONGEST_SIDE / max(wide, image.height))
        size = (max(round(wide * scale), 1), max(round(image.height * scale), 1))
        picture = converter.reformat(
            image, *size, "bgr24", interpolation="AREA" if scale < 1 else None, threads=1
        ).to_ndarray()
        picture = hdr.ordinary(picture, image.color_trc)
        turns = round(image.rotation / 90) % 4
        return cv2.rotate(picture, _TURNS[turns]) if turns else np.ascontiguousarray(picture)

    def _images(self) -> Iterator[av.VideoFrame]:
        """After damage the pictures are smeared until the next key frame, and could show a card that is not there."""
        smeared = False
        try:
            for packet in self._container.demux(self._stream):
                try:
                    images = packet.decode()
                except av.FFmpegError:
                    images, smeared, self._broken = [], True, True
                for image in images:
                    smeared = image.is_corrupt or (smeared and not image.key_frame)
                    if not smeared:
                        yield image
        except av.FFmpegError:
            self._broken = True


def seconds_in(text: str) -> float:
    """Reads 90, 1:30 or 0:01:30."""
    parts = [float(part) for part in text.split(":")]
    if len(parts) > 3 or not all(0 <= part < 1e7 for part in parts):
        raise ValueError(text)
    return float(sum(part * 60**power for power, part in enumerate(reversed(parts))))
