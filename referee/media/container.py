"""Opens a video file, and finds the track that holds the film."""

from collections import Counter
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import av
from av.container import InputContainer

from referee.base.errors import InputError
from referee.media.frame import open_file

# Naming these keeps out playlists, which would have FFmpeg open other files or the network.
CONTAINERS = "mov,mp4,matroska,webm,avi,mpegts,mpeg,asf,flv,ogg"
_RAW_STARTS, _RAW_SUFFIXES = (b"\0\0\0\1", b"\0\0\1"), (".h264", ".264", ".h265", ".265", ".hevc")
EARLIEST_YEAR = 2001  # a camera whose clock was never set says 1904, 1970 or 2000
PACKETS_TO_COUNT = 120  # enough to tell a film from a still
# A title that is not UTF-8 stops PyAV 18 unless it is told otherwise. PyAV 19 copes, and has no such argument.
_ANY_METADATA: dict[str, Any] = {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}


def not_a_video(path: Path) -> InputError:
    return InputError(f"{path} is not a video that can be played: give a whole MP4, MOV, MKV or WebM file.")


def open_track(path: Path, stack: ExitStack) -> tuple[InputContainer, av.VideoStream]:
    """The file and its film, which stay open until `stack` closes."""
    file = stack.enter_context(open_file(path, "video"))
    opening = file.read(8)
    if opening.startswith(_RAW_STARTS) and path.suffix.lower() in _RAW_SUFFIXES:
        cure = "put it in an MP4 at its true rate, as with `ffmpeg -r 30 -i FILE -c copy game.mp4`"
        raise InputError(f"{path} is a raw stream, which does not say when its frames were taken: {cure}.")
    is_mp4 = opening[4:] == b"ftyp" and path.suffix.lower() in (".mp4", ".mov", ".m4v")
    try:
        container = stack.enter_context(_from_the_start(file))
        tracks = [track for track in container.streams.video if track.codec_context is not None]
        if not tracks:
            raise not_a_video(path)
        if len(tracks) == 1:
            return container, tracks[0]
        index = _moving_track(container, tracks).index
        container = stack.enter_context(_from_the_start(file))
        return container, next(track for track in container.streams.video if track.index == index)
    except (av.FFmpegError, OSError):
        cut = InputError(f"{path} is cut short, and has lost the index at its end: copy the whole video again.")
        raise cut if is_mp4 else not_a_video(path) from None


def may_be_joined(container: InputContainer) -> bool:
    """Whether files of this kind, like MPEG-TS, can be laid end to end, so that their timestamps start again."""
    return av.format.Flags.ts_discont in av.format.Flags(container.format.flags)


def when_filmed(container: InputContainer, path: Path) -> datetime:
    """By the camera's own tag, or else by the file's date."""
    for tag in ("com.apple.quicktime.creationdate", "creation_time"):
        with suppress(KeyError, ValueError):
            tagged = datetime.fromisoformat(container.metadata[tag])
            if EARLIEST_YEAR <= tagged.year <= datetime.now().year:
                return tagged.astimezone().replace(microsecond=0)
    return datetime.fromtimestamp(max(int(path.stat().st_mtime), 0), UTC).astimezone()


def _from_the_start(file: BinaryIO) -> InputContainer:
    file.seek(0)
    container: InputContainer = av.open(file, "r", options={"format_whitelist": CONTAINERS}, **_ANY_METADATA)
    return container


def _moving_track(container: InputContainer, tracks: list[av.VideoStream]) -> av.VideoStream:
    """The largest track that is no cover picture. FFmpeg's own choice is any that is marked as the default."""
    packets: Counter[int] = Counter()
    with suppress(av.FFmpegError):
        packets.update(packet.stream.index for packet in islice(container.demux(tracks), PACKETS_TO_COUNT))
    most = max(packets.values(), default=0)
    moving = [track for track in tracks if packets[track.index] >= most / 2]
    return max(moving, key=lambda track: track.codec_context.width * track.codec_context.height)
