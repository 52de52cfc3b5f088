"""The speed and memory of live play: `python -m tools.benchmark_live [VIDEO] [--minutes 60]`. Linux, with Chromium."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path

import cv2
from playwright.sync_api import Page, sync_playwright

from referee.live.match import Storage
from referee.live.session import LiveSession
from referee.media.camera import Camera
from referee.media.choice import DEMO
from referee.media.devices import device_for
from referee.media.playback import Playback
from referee.media.video import Video
from referee.speech.phrases import Say
from referee.storage.archive import Archive
from referee.storage.settings import Settings
from referee.vision.networks import Networks
from referee.web.app import Site
from referee.web.records import Records
from referee.web.server import serving
from simulation.stream import Stream, served
from tools import benchmark_phone
from tools.benchmark import repeated


def _session(
    source: Camera | Playback, tell: Callable[[float | None, str], None] = lambda *_: None
) -> closing[LiveSession]:
    return closing(LiveSession(Settings(), Networks(), source, None, Storage(Archive(None)), tell))


@contextmanager
def _page() -> Iterator[Page]:
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--mute-audio"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_page()
        page.add_init_script(benchmark_phone.LISTEN)
        yield page


def _dropped(video: Path) -> str:
    frames = (replace(f, picture=cv2.resize(f.picture, (1920, 1080))) for f in Video(video, stop=60).frames())
    with served(Stream(frames)) as stream, _session(camera := Camera(device_for(stream.address))) as session:
        while not stream.waiting:
            session.step()
        return f"{camera.dropped} of {round(stream.t * 30)} frames dropped"


def _launch(page: Page) -> float:
    """From starting the command to a picture on a page, in a browser that is already running."""
    with served(Stream(Video(DEMO, stop=1).frames())) as stream:
        began = time.perf_counter()
        command = [sys.executable, "-m", "referee", "play", "--camera", stream.address, "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            page.goto(next(found[0] for line in process.stdout or () if (found := re.search(r"http://\S+", line))))
            page.wait_for_function("() => [...document.querySelectorAll('canvas')].some((c) => c.width > 300)")
            took = time.perf_counter() - began
            process.terminate()
    return took


def _foul_to_sound(page: Page, video: Path) -> list[float]:
    """From the arrival of each frame that decides a foul to the page starting its sound."""
    arrivals: list[float] = []

    def tell(t: float | None, said: str) -> None:
        if t is not None and said.startswith(Say.STOP):
            arrivals.append(time.time() - (session.cameras.now - t))

    with (
        served(Stream(Video(video, stop=60).frames(), until=0)) as stream,
        _session(Camera(device_for(stream.address)), tell) as session,
        closing(Records(session.link, networks := Networks(), None)) as records,
        serving(Site(session.link, networks, records, session.cameras.open_webcam, False), 0) as address,
    ):
        referee = threading.Thread(target=session.run)
        referee.start()
        page.goto(address)
        page.click("h1")
        stream.until = 60
        while not stream.waiting:
            page.wait_for_timeout(500)
        session.stopping.set()
        referee.join()
    starts = page.evaluate("starts")
    return [min(start - arrival for start in starts if start > arrival) for arrival in arrivals]


def _webcam(video: Path) -> Iterator[str]:
    yield f"1080p MJPEG, 30 fps  {_dropped(video)}"
    with _page() as page:
        yield f"launch to picture    {_launch(page):.2f} s"
        delays = ", ".join(f"{1000 * delay:.0f}" for delay in _foul_to_sound(page, video))
    yield f"foul to its sound    {delays} ms"


def _memory(video: Path, minutes: int, scratch: Path) -> Iterator[str]:
    """The video over and over, as fast as it can be refereed."""
    film = Playback(repeated(video, int(60 * minutes / (Video(video).seconds or 1)) + 1, scratch / "session.mp4"))
    film.hurried = True
    with _session(film) as session:
        for minute in range(minutes // 6, minutes + 1, minutes // 6):
            while film.now < 60 * minute and not film.ended:
                session.step()
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            yield f"after {minute:2} minutes    {pages * os.sysconf('SC_PAGE_SIZE') / 2**20:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path, nargs="?", default=DEMO)
    parser.add_argument("--minutes", type=int, help="instead, follow the memory over so much play: 6 or more")
    parser.add_argument("--phone", action="store_true", help="measure only the phone")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as os.environ["SPIT_REFEREE_HOME"]:
        scratch = Path(os.environ["SPIT_REFEREE_HOME"])
        if args.minutes:
            lines = _memory(args.video, max(args.minutes, 6), scratch)
        else:
            lines = chain([] if args.phone else _webcam(args.video), benchmark_phone.figures(args.video, scratch))
        for line in lines:
            print(line, flush=True)


if __name__ == "__main__":
    main()
