"""Makes Chromium a phone whose camera shows a film."""

from collections.abc import Iterable
from pathlib import Path

from referee.media.frame import Frame
from referee.media.marking import as_jpeg

FRAME_RATE = 30  # at which Chromium plays the file, over and over


def camera_flags(frames: Iterable[Frame], path: Path) -> list[str]:
    """Writes the frames to a `.mjpeg` file, and returns Chromium's flags for it. A gap in them is filled by a still."""
    written, jpeg = 0, b""
    with path.open("wb") as file:
        for frame in frames:
            held = max(round(frame.t * FRAME_RATE) - written, 0) if jpeg else 0
            file.write(jpeg * held + (jpeg := as_jpeg(frame.picture)))
            written += held + 1
    return ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={path}"]
