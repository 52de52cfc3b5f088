"""A camera's address, read with PyAV. Some of OpenCV's wheels have no FFmpeg, and could open none."""

import re

import av

from referee.base.arrays import Picture

TIMEOUT = 4.0  # seconds, to open and for each read
_OPTIONS = {
    "protocol_whitelist": "http,https,tcp,tls,udp,rtp,rtmp,crypto",  # so that a playlist can name no file
    "rtsp_flags": "prefer_tcp",
    "analyzeduration": "100000",  # microseconds; all that it looks at would otherwise come late, in a burst
    "fpsprobesize": "0",
}


class Stream:
    """Raises av.FFmpegError or IndexError if the address gives no video."""

    def __init__(self, address: str) -> None:
        self.sent_at = 0.0  # the latest picture's time, on the sender's clock
        self._container = av.open(address, options=_OPTIONS, timeout=TIMEOUT)
        try:
            track = self._container.streams.video[0]
        except IndexError:
            self._container.close()
            raise
        track.codec_context.thread_count = 1  # each further thread holds back a frame
        self._packets, self.is_open = self._container.demux(track), True

    def picture(self) -> Picture | None:
        """None for a damaged frame. A stream that has ended or stalled is no longer open."""
        try:
            for packet in self._packets:
                for image in packet.decode():
                    assert isinstance(image, av.VideoFrame)
                    self.sent_at = image.time or 0.0
                    return image.to_ndarray(format="bgr24")
        except (av.FFmpegError, OSError):
            return None
        self.is_open = False
        return None

    def release(self) -> None:
        self._container.close()


def addresses_to_try(typed: str) -> list[str]:
    """A phone's app shows the address of its own web page, and streams at /video beneath it."""
    is_bare = re.fullmatch(r"https?://[^/?]+/?", typed, re.IGNORECASE)
    return [typed, typed.rstrip("/") + "/video"] if is_bare else [typed]
