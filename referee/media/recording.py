"""Writes frames as an MP4 that browsers play. It stays playable if the referee is cut off while writing it."""

import shutil
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from errno import ENOSPC
from fractions import Fraction
from pathlib import Path

import av

from referee.base.arrays import Picture
from referee.base.errors import InputError
from referee.media.background import Background
from referee.media.marking import shrunk

NAME = "video.mp4"
LONGEST_SIDE = 960
SPARE_BYTES = 5_000_000  # of the disk, left for the log
# A key frame each second and no frames out of order, so that stepping back is quick.
_FOR_STEPPING = {"crf": "27", "preset": "superfast", "tune": "zerolatency", "g": "30", "threads": "1"}
_COMPACT = {"crf": "28", "preset": "superfast", "threads": "1"}
_BUFFER_BYTES = 16
_TICK = Fraction(1, 90_000)
_BEGAN = "Spit referee, from second "


class Recording:
    def __init__(self, path: Path, patient: bool = True, compact: bool = False) -> None:
        """A `compact` one is for playing straight through, and is not playable until it is finished."""
        self.path, self._compact = path, compact
        self._background, self._open = Background(patient), ExitStack()
        self._stream: av.VideoStream | None = None
        self._began, self._latest = 0.0, -1

    def add(self, t: float, picture: Picture) -> None:
        """Raises InputError once writing has failed."""
        self._raise_failure()
        self._background.do(lambda: self._encode(t, picture))

    def finish(self) -> None:
        """Closes it, and raises InputError unless it is whole."""
        self.close()
        self._raise_failure()

    def close(self) -> None:
        self._background.close()
        try:
            with self._open:
                if stream := self._stream:
                    self._stream = None
                    self._container.mux(stream.encode())
        except (OSError, av.FFmpegError) as error:
            self._background.failure = self._background.failure or error

    def _raise_failure(self) -> None:
        if isinstance(failure := self._background.failure, OSError | av.FFmpegError):
            raise InputError(
                f"Cannot write {self.path} ({failure.strerror}): free some space, or choose another folder."
            )
        if failure:
            raise failure

    def _encode(self, t: float, picture: Picture) -> None:
        if shutil.disk_usage(self.path.parent).free < SPARE_BYTES:
            raise OSError(ENOSPC, f"the disk is down to the {SPARE_BYTES // 10**6} MB that are kept free for the log")
        picture = shrunk(picture, LONGEST_SIDE)
        stream = self._stream or self._start(t, picture)
        frame = av.VideoFrame.from_ndarray(picture, format="bgr24")
        frame = frame.reformat(stream.codec_context.width, stream.codec_context.height, "yuv420p", threads=1)
        self._latest = max(round((t - self._began) / _TICK), self._latest + 1)
        frame.pts, frame.time_base = self._latest, _TICK
        self._container.mux(stream.encode(frame))

    def _start(self, t: float, picture: Picture) -> av.VideoStream:
        # With no buffer at all, a write that a full disk cuts short would raise no error.
        file = self._open.enter_context(self.path.open("xb", buffering=_BUFFER_BYTES))
        options = {} if self._compact else {"movflags": "hybrid_fragmented+frag_keyframe", "flush_packets": "1"}
        self._container = self._open.enter_context(av.open(file, "w", "mp4", container_options=options))
        self._container.metadata["comment"], self._began = f"{_BEGAN}{t:.3f}", t
        stream = self._container.add_stream("libx264", 30, dict(_COMPACT if self._compact else _FOR_STEPPING))
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        (codec.height, codec.width), codec.pix_fmt = picture.shape[:2], "yuv420p"
        stream.codec_context.time_base, self._stream = _TICK, stream
        return stream


def recordings_in(folder: Path) -> list[tuple[float, Path]]:
    """The referee's own recordings, in order, each with the log's time at which it begins."""
    return written_by_us(folder.glob("video*.mp4"))


def written_by_us(paths: Iterable[Path]) -> list[tuple[float, Path]]:
    found = []
    for path in paths:
        with suppress(OSError, av.FFmpegError, ValueError), path.open("rb") as file, av.open(file, "r", "mp4") as video:
            if (comment := video.metadata.get("comment", "")).startswith(_BEGAN):
                found.append((float(comment.removeprefix(_BEGAN)), path))
    return sorted(found)
