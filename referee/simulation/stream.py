"""Serves frames as an MJPEG stream on loopback, as a phone's camera app does."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from referee.record.marking import as_jpeg
from referee.sources.frame import Frame


@contextmanager
def streamed(frames: Iterable[Frame]) -> Iterator[str]:
    """Yields the stream's address. Each viewer sees it from the start."""
    jpegs = [(frame.t, as_jpeg(frame.picture)) for frame in frames]  # beforehand, to leave the cores to the viewer

    class Stream(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            began = time.perf_counter()
            with suppress(OSError):
                for t, jpeg in jpegs:
                    time.sleep(max(began + t - time.perf_counter(), 0))
                    head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
                    self.wfile.write(head.encode() + jpeg + b"\r\n")

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Stream) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/video"
        finally:
            server.shutdown()
