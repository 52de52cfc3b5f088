"""Live play on a slow computer: `python -m tools.benchmark_slow_computer [VIDEO] [--share 0.5]`. Linux only.

The real command is held to a share of one core. The camera's stream is served from the others, at the video's own pace.
"""

import argparse
import math
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from referee.base.players import SEATS
from referee.engine.pipeline import Pipeline
from referee.media.choice import DEMO
from referee.media.video import Video
from referee.review.reviewing import reviewed
from referee.rules.house import Rules
from referee.speech.phrases import Say
from referee.storage.logfile import read_log
from referee.vision.networks import Networks
from simulation.stream import Stream, served
from tools.benchmark_phone import against_review

TURN = 0.02  # seconds, of which the command runs for its share and is stopped for the rest
LAST_CALLS = 4.0  # seconds after the video's end


def _hold_back(process: "subprocess.Popen[str]", share: float, stream: Stream) -> None:
    ends = math.inf
    while time.perf_counter() < ends:
        time.sleep(TURN * share)
        process.send_signal(signal.SIGSTOP)
        time.sleep(TURN * (1 - share))
        process.send_signal(signal.SIGCONT)
        ends = min(ends, time.perf_counter() + LAST_CALLS) if stream.waiting else ends


def _whistles(printed: Iterable[str], stream: Stream) -> list[float]:
    """How far the video had really got as each foul was called."""
    return [stream.t for line in printed if Say.STOP in line]


def _play(video: Path, share: float, out: Path) -> list[float]:
    with served(Stream(Video(video).frames(), until=0)) as stream, ThreadPoolExecutor(1) as listener:
        on_one_core = ["taskset", "--cpu-list", str(max(os.sched_getaffinity(0))), sys.executable, "-u", "-m"]
        command = [*on_one_core, "referee", "play", "--camera", stream.address, "--no-page", "--out", str(out)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            assert process.stdout
            process.stdout.readline()  # it is watching
            whistles = listener.submit(_whistles, process.stdout, stream)
            stream.until = math.inf
            _hold_back(process, share, stream)
            process.send_signal(signal.SIGINT)
            return whistles.result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path, nargs="?", default=DEMO)
    parser.add_argument("--share", type=float, default=0.5, help="of one core")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as os.environ["SPIT_REFEREE_HOME"]:
        out = Path(os.environ["SPIT_REFEREE_HOME"], "match")
        whistles = _play(args.video, args.share, out)
        print(f"landings: {against_review(read_log(out).events, args.video)}")
    review = reviewed(Pipeline(Rules(), SEATS, Networks()), Video(args.video))
    for landed in (event.t for _, events in review for event in events if event.type == "foul"):
        called = next((t for t in whistles if t > landed), None)
        print(f"the foul at {landed:.1f} s:", f"called after {called - landed:.2f} s" if called else "not called")


if __name__ == "__main__":
    main()
