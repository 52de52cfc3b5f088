"""The speed and memory of review, side by side with what it is measured against: `python -m tools.benchmark [VIDEO]`.

Linux only. The line for a stock YOLO needs the `train` extra.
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
from typing import NamedTuple

import av
import cv2

from referee.media.choice import DEMO
from referee.media.video import Video
from referee.vision.recogniser import Recogniser
from referee.vision.runtime import Network

CHECKOUT = Path(__file__).parents[1]
STOCK_SIZE = (640, 384)  # as Ultralytics pads a wide video
_EXPORT_STOCK = f"""import models.training, ultralytics
ultralytics.YOLO('yolo26n.yaml').export(format='onnx', simplify=False, imgsz={STOCK_SIZE[::-1]})"""
# A child inherits its parent's peak in getrusage, so each process reports its own from /proc.
_REVIEW = """import atexit, pathlib, re, referee.cli
atexit.register(lambda: print(re.search(r'VmHWM:\\s*(\\d+)', pathlib.Path('/proc/self/status').read_text())[1]))
referee.cli.main()"""


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float  # on all cores together


def _cost_of(work: Callable[[], object], times: int = 1) -> Cost:
    def once() -> Cost:
        began, used = time.perf_counter(), sum(os.times()[:4])  # with that of child processes
        work()
        return Cost(time.perf_counter() - began, sum(os.times()[:4]) - used)

    return Cost(*map(median, zip(*(once() for _ in range(times)), strict=True)))


def _decode(video: Path) -> int:
    with av.open(video) as container:
        container.streams.video[0].thread_type = "AUTO"
        return sum(frame.to_ndarray(format="bgr24").size > 0 for frame in container.decode(video=0))


def _python(code: str, *arguments: str, checkout: Path, scratch: Path) -> str:
    command, environment = [sys.executable, "-c", code, *arguments], os.environ | {"PYTHONPATH": str(checkout)}
    return subprocess.run(command, cwd=scratch, env=environment, capture_output=True, text=True, check=True).stdout


def _review(video: Path, checkout: Path = CHECKOUT) -> tuple[Cost, str]:
    """The cost of the whole command, and its peak memory."""
    with tempfile.TemporaryDirectory() as folder:
        arguments, printed = ("review", str(video.resolve()), "--log-only", "--out", "log"), []
        cost = _cost_of(lambda: printed.append(_python(_REVIEW, *arguments, checkout=checkout, scratch=Path(folder))))
    return cost, f"{int(printed[0].split()[-1]) / 1024:.0f} MB"


def _stock_yolo(video: Path, scratch: Path) -> Cost:
    """Only the network, on every frame. It is untrained, which makes it no quicker."""
    _python(_EXPORT_STOCK, checkout=CHECKOUT, scratch=scratch)
    stock = Network(scratch / "yolo26n.onnx", threads=len(os.sched_getaffinity(0)))
    return _cost_of(lambda: [stock([cv2.resize(f.picture, STOCK_SIZE)]).size for f in Video(video).frames()])


def repeated(video: Path, times: int, path: Path) -> Path:
    with av.open(video) as first, av.open(path, "w") as copy:
        source = first.streams.video[0]
        stream, length = copy.add_stream_from_template(source), source.duration or 0
        for turn in range(times):
            with av.open(video) as again:
                for packet in again.demux(video=0):
                    if packet.dts is not None and packet.pts is not None:
                        packet.pts += turn * length
                        packet.dts += turn * length
                        packet.stream = stream
                        copy.mux(packet)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path, nargs="?", default=DEMO)
    parser.add_argument("--repeats", type=int, default=0, help="also review the video joined to itself so many times")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="also review it with another version")
    parser.add_argument("--no-stock", action="store_true", help="leave out the stock YOLO, which takes longest")
    args = parser.parse_args()
    frames, decoding = _decode(args.video), _cost_of(lambda: _decode(args.video), times=3)

    def show(what: str, cost: Cost, memory: str = "", times: int = 1) -> None:
        clock, processor = (1000 * seconds / frames / times for seconds in cost)
        print(f"{what:24}{clock:8.2f}{cost.seconds / times / decoding.seconds:12.1f}{processor:14.2f}{memory:>9}")

    print(f"{f'each of {frames} frames':24}{'ms':>8}{'x decoding':>12}{'processor ms':>14}{'peak':>9}")
    show("decoding alone", decoding)
    show("review", *_review(args.video))
    if args.against:
        show("the other version", *_review(args.video, args.against.resolve()))
    with tempfile.TemporaryDirectory() as folder:
        if args.repeats:
            long = repeated(args.video, args.repeats, Path(folder, "long.mp4"))
            show(f"{args.repeats} times as long", *_review(long), times=args.repeats)
        if not args.no_stock and importlib.util.find_spec("ultralytics"):
            show("stock YOLO26n", _stock_yolo(args.video, Path(folder)))

    photo = cv2.resize(next(islice(Video(args.video).frames(), frames // 5, None)).picture, (1280, 960))
    recogniser, helping = Recogniser(threads=2), [sys.executable, "-m", "referee", "--help"]
    reading = _cost_of(lambda: recogniser.cards_in(photo), times=9)
    starting = _cost_of(lambda: subprocess.run(helping, capture_output=True), times=9)
    print(f"A 1280 x 960 photo takes {reading.seconds:.2f} s, and `referee --help` {starting.seconds:.2f} s.")


if __name__ == "__main__":
    main()
