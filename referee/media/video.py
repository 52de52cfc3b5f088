"""Reads a video file by its timestamps."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import chain
from pathlib import Path

import av

from referee.base.arrays import Picture
from referee.base.errors import InputError
from referee.media.clocks import evened
from referee.media.container import may_be_joined, not_a_video, open_track, when_filmed
from referee.media.frame import Frame, changed_share, much_changed
from referee.media.pictures import Pictures

VIDEO_SUFFIXES = ".mp4 .mov .m4v .mkv .webm .avi .ts .mts .m2ts .mpg .wmv .flv .ogv".split()
MAX_PIXELS = 4096 * 2304
MAX_HOURS = 4
SLOWEST_RATE, USUAL_RATE, FASTEST = 10, 30, 125  # frames a second
AHEAD = 6  # frames
GAP = 0.75  # seconds with no frame, in which a card could be played
SLOW_MOTION_RATE = 100  # frames a second. Android tags its ordinary videos too, at 30 or 60.
CLOCK_RESTART = 0.25  # seconds back, beyond which a timestamp begins another recording and is not just out of order
JOIN_CHANGE = 3  # times the change between the frames before it, beyond which a join has left something out


class Video:
    """Opening checks that the file holds a video; `frames` reads it once.

    `start`, `stop`, `seconds` and `reached` are as a player shows them. A frame's time is as it passed at the table,
    which differs by `speed`: how many times the video has been slowed down. `speed_assumed` is true if the file's own
    tag was taken for that, which the user should be told.
    """

    def __init__(self, path: Path, start: float = 0, stop: float | None = None, speed: float | None = None) -> None:
        with ExitStack() as stack:
            self._container, self._stream = open_track(path, stack)
            self.path, self.filmed = path, when_filmed(self._container, path)
            self._may_be_joined, claimed = may_be_joined(self._container), self._length()
            self.seconds = None if self._may_be_joined else claimed  # which is then only the last part's length
            self.speed = speed or self._slowed()
            self.speed_assumed = not speed and self.speed != 1
            self._check(path, start, stop, claimed)
            self._stream.codec_context.thread_type = "AUTO"
            self.reached, self.stop, self._read_out, self._broken = start, stop, False, False
            self._decoded = self._decode(start)
            self._first = next(self._decoded, None)
            if self._first is None:
                too_late = InputError(f"{path} has no picture there: choose an earlier --from.")
                raise too_late if start else not_a_video(path)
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
        """How many times an Android phone has slowed the video down."""
        with suppress(KeyError, ValueError):
            filmed_at = float(self._container.metadata["com.android.capture.fps"])
            times = filmed_at / float(self._stream.average_rate or USUAL_RATE)
            return round(times) if filmed_at >= SLOW_MOTION_RATE and 1.5 < times < 40 else 1
        return 1

    def _check(self, path: Path, start: float, stop: float | None, claimed: float | None) -> None:
        if self._stream.codec_context.width * self._stream.codec_context.height > MAX_PIXELS:
            raise InputError(f"{path} is larger than 4K: export it at 1080p.")
        if self.seconds and start >= self.seconds:
            raise InputError(f"{path} is only {self.seconds:.0f} s long: choose an earlier --from.")
        if claimed and min(stop or claimed, claimed) - start > MAX_HOURS * 3600:
            raise InputError(f"{path} is over {MAX_HOURS} hours long: choose a part with --from and --to.")

    def _decode(self, start: float) -> Iterator[Frame]:
        pictures, joined = Pictures(self._stream), False
        latest: deque[Frame] = deque(maxlen=2)
        period = 1 / max(float(self._stream.average_rate or self._stream.guessed_rate or USUAL_RATE), SLOWEST_RATE)
        for at, (image, after_join) in evened(self._timed_images(start), period):
            if at > (start + MAX_HOURS * 3600 if self.stop is None else self.stop):
                return
            t, joined = at / self.speed, joined or after_join
            if at < start or (latest and t - latest[-1].t < 1 / FASTEST):
                continue
            picture, self.reached = pictures.of(image), at
            latest.append(Frame(t, picture, _missed(latest, t, picture, joined)))
            joined = False
            yield latest[-1]
        self._read_out = True

    def _timed_images(self, start: float) -> Iterator[tuple[float, tuple[av.VideoFrame, bool]]]:
        """Each image with its seconds into the video, and whether it begins a recording that was joined on."""
        images = self._images()
        opening = next((image for image in images if image.time is not None), None)
        if opening is None:
            return
        origin, previous = opening.time, 0.0
        if start > 5 and not self._may_be_joined:
            with suppress(av.FFmpegError):
                self._container.seek(int((origin + start - 1) * av.time_base))
                images = self._images()
        for image in chain([opening], images):
            if image.time is None:
                continue
            after_join = self._may_be_joined and image.time - origin < previous - CLOCK_RESTART
            if after_join:
                origin = image.time - previous - 1 / float(self._stream.guessed_rate or USUAL_RATE)
            previous = image.time - origin
            yield previous, (image, after_join)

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


def _missed(latest: Sequence[Frame], t: float, picture: Picture, after_join: bool) -> bool:
    """Whether something happened between the latest frames and this one."""
    if not latest:
        return False
    last = latest[-1]
    if after_join:  # the timestamps cannot say whether the camera ran on, but the pictures can
        jumped = changed_share(last.picture, picture) > JOIN_CHANGE * changed_share(latest[0].picture, last.picture)
        return jumped and much_changed(last.picture, picture)
    return t - last.t > GAP and much_changed(last.picture, picture)


def seconds_in(text: str) -> float:
    """Reads 90, 1:30 or 0:01:30."""
    parts = [float(part) for part in text.split(":")]
    if len(parts) > 3 or not all(0 <= part < 1e7 for part in parts):
        raise ValueError(text)
    return float(sum(part * 60**power for power, part in enumerate(reversed(parts))))
