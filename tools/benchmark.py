"""The speed and memory of review, in one run: `python -m tools.benchmark [VIDEO] [--repeats 10]`. Linux only.

The line for stock YOLO26n needs the `train` extra.
"""

import argparse
import importlib.util
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from statistics import median

import av
import cv2

from referee.media.choice import DEMO
from referee.media.video import Video
from referee.vision.recogniser import Recogniser
from referee.vision.runtime import Network

_STOCK = "import models.training, ultralytics; ultralytics.YOLO('yolo26n.yaml').export(format='onnx', simplify=False)"
# A child inherits its parent's peak in getrusage, so each process reports its own from /proc.
_REVIEW = """import atexit, pathlib, re, referee.cli
atexit.register(lambda: print(re.search(r'VmHWM:\\s*(\\d+)', pathlib.Path('/proc/self/status').read_text())[1]))
referee.cli.main()"""


def _seconds(work: Callable[[], object], times: int) -> float:
    def once() -> float:
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return median(once() for _ in range(times))


def _decode(video: Path) -> int:
    with av.open(video) as container:
        container.streams.video[0].thread_type = "AUTO"
        return sum(frame.to_ndarray(format="bgr24").size > 0 for frame in container.decode(video=0))


def _review(video: Path, scratch: Path) -> tuple[float, float]:
    """Seconds and peak megabytes of the whole command."""
    began = time.perf_counter()
    command = [sys.executable, "-c", _REVIEW, "review", str(video), "--log-only", "--out", str(scratch)]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return time.perf_counter() - began, int(printed.split()[-1]) / 1024


def repeated(video: Path, times: int, path: Path) -> Path:
    with av.open(video) as first, av.open(path, "w") as copy:
        source = first.streams.video[0]
        stream, length = copy.add_stream_from_template(source), source.duration or 0
        for turn in range(times):
            with av.open(video) as again:
                for packet in again.demux(video=0):
                    if packet.dts is not None and packet.pts is not None:
                        packet.pts, packet.dts, packet.stream = (
                            packet.pts + turn * length,
                            packet.dts + turn * length,
                            stream,
                        )
                        copy.mux(packet)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path, nargs="?", default=DEMO)
    parser.add_argument("--repeats", type=int, default=0, help="also review the video joined to itself so many times")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch, frames = Path(folder), _decode(args.video)
        decoding = _seconds(lambda: _decode(args.video), 3)
        print(f"decoding alone      {decoding / frames * 1000:6.2f} ms a frame, {frames} frames")
        took, peak = _review(args.video, scratch)
        print(f"review              {took / frames * 1e3:6.2f} ms a frame, {took / decoding:.2f} x that, {peak:.0f} MB")
        if args.repeats:
            took, peak = _review(repeated(args.video, args.repeats, scratch / "long.mp4"), scratch)
            print(f"{args.repeats:2} times as long    {took / (frames * args.repeats) * 1e3:6.2f} ms, {peak:.0f} MB")
        photo = cv2.resize(next(islice(Video(args.video).frames(), frames // 5, None)).picture, (1280, 960))
        if importlib.util.find_spec("ultralytics"):
            root = {"PYTHONPATH": str(Path(__file__).parents[1])}
            subprocess.run(
                [sys.executable, "-c", _STOCK], cwd=scratch, env=os.environ | root, capture_output=True, check=True
            )
            stock, square = Network(scratch / "yolo26n.onnx", threads=2), cv2.resize(photo, (640, 640))
            print(f"stock YOLO26n, 640  {_seconds(lambda: stock([square]), 40) * 1000:6.2f} ms a frame")
        recogniser = Recogniser(threads=2)
        print(f"a 1280 x 960 photo  {_seconds(lambda: recogniser.cards_in(photo), 9) * 1000:6.0f} ms")
        helping = [sys.executable, "-m", "referee", "--help"]
        print(f"referee --help      {_seconds(lambda: subprocess.run(helping, capture_output=True), 9) * 1000:6.0f} ms")


if __name__ == "__main__":
    main()
