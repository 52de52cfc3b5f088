"""Serves frames as an MJPEG stream on loopback, as a phone's camera app does."""

import math
import threading
import time
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from referee.media.frame import Frame
from referee.media.marking import as_jpeg

PERIOD = 1 / 30


class Stream:
    """The game waits at second `until`, or at its end, while its picture is still sent. `stalled` sends nothing."""

    def __init__(self, frames: Iterable[Frame], until: float = math.inf) -> None:
        self.address, self.until, self.stalled, self.closed = "", until, False, False
        # Encoded beforehand, to leave the cores to the viewer.
        self._times, self._jpegs = zip(*((frame.t, as_jpeg(frame.picture)) for frame in frames), strict=True)
        self.t = self._times[0]

    @property
    def waiting(self) -> bool:
        return bool(self.t >= min(self.until, self._times[-1]))

    def jpegs(self) -> Iterator[bytes]:
        due = time.perf_counter()
        while not self.closed:
            time.sleep(max((due := due + PERIOD) - time.perf_counter(), 0))
            if not self.stalled:
                yield self._jpegs[bisect_right(self._times, self.t + PERIOD / 2) - 1]
                self.t += PERIOD * (not self.waiting)


@contextmanager
def served(stream: Stream) -> Iterator[Stream]:
    class Viewer(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            with suppress(OSError):
                self.end_headers()
                for jpeg in stream.jpegs():
                    head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
                    self.wfile.write(head.encode() + jpeg + b"\r\n")

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Viewer) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        stream.address = f"http://127.0.0.1:{server.server_port}/video"
        try:
            yield stream
        finally:
            stream.closed = True
            server.shutdown()
