"""A video refereed through a phone's browser, which Chromium plays on loopback. `benchmark_live` prints the figures."""

import shutil
import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from playwright.sync_api import sync_playwright

from referee.base.arrays import Picture
from referee.base.players import SEATS
from referee.engine.pipeline import Pipeline
from referee.judge.events import Event, Landing
from referee.live import commands
from referee.live.cameras import no_camera
from referee.live.match import Storage
from referee.live.session import LiveSession
from referee.live.snapshot import Network
from referee.media.frame import Frame
from referee.media.video import Video
from referee.review.reviewing import reviewed
from referee.rules.house import Rules
from referee.speech.phrases import Say
from referee.storage.settings import Settings
from referee.vision.networks import Networks
from referee.web.phone.camera import PhoneCamera
from referee.web.phone.listener import Phone
from simulation.phone import camera_flags

LEAD_IN = 3  # seconds of the first frame, while the phone pairs
BLACK_TAIL = 3  # seconds, by which the film's end is known
LISTEN = """window.starts = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (when) {
  starts.push(Date.now() / 1000 + Math.max(when - this.context.currentTime, 0));
  start.call(this, when);
};"""


@dataclass
class Filmed:
    """Its times are on the wall clock, which the browser shares."""

    events: list[Event] = field(default_factory=list)
    frames: list[tuple[float, float, float]] = field(default_factory=list)  # the log's time, captured, watched
    fouls: list[tuple[float, float]] = field(default_factory=list)  # the log's time of the landing, called
    sounds: list[float] = field(default_factory=list)


def figures(video: Path, scratch: Path) -> Iterator[str]:
    filmed = through_a_phone(video, scratch)
    t, captured, watched = np.array(filmed.frames).T
    middle, worst = np.percentile(1000 * (watched - captured), (50, 95))
    yield f"phone, frames        {len(t) / (t[-1] - t[0]):.0f} a second watched"
    yield f"capture to sighting  {middle:.0f} ms in the median, and 95% within {worst:.0f} ms"
    heard = [
        min(sound for sound in filmed.sounds if sound > called) - np.interp(landed, t, captured)
        for landed, called in filmed.fouls
    ]
    yield f"landing to its sound {', '.join(f'{1000 * delay:.0f}' for delay in heard) or 'no foul, so no'} ms"
    yield f"landings by phone    {against_review(filmed.events, video)}"


def against_review(log: Iterable[Event], video: Path) -> str:
    """How many of the landings that a review of the video finds are in this log."""
    review = reviewed(Pipeline(Rules(), SEATS, Networks()), Video(video))
    wanted, got = _landings(event for _, events in review for event in events), _landings(log)
    return f"{(wanted & got).total()} of review's {wanted.total()}, and {(got - wanted).total()} others"


def through_a_phone(video: Path, scratch: Path) -> Filmed:
    filmed = Filmed()

    def tell(t: float | None, said: str) -> None:
        if said.startswith(Say.STOP):
            foul = next(line for line in reversed(session.match.judge.lines) if line.type == "foul")
            filmed.fouls.append((foul.t, time.time()))

    flags = ["--disable-background-networking", "--mute-audio", *camera_flags(_film(video), scratch / "film.mjpeg")]
    session = LiveSession(Settings(), Networks(), no_camera(), None, Storage(None), tell)
    session.cameras.open_phone = partial(Phone, session.link, None, networks=lambda: [Network("127.0.0.1", "Wi-Fi")])
    with closing(session), sync_playwright() as playwright:
        session.link.tell(commands.UsePhone())
        session.serve_commands()
        assert session.link.snapshot.phone
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page(
            viewport={"width": 740, "height": 360}, ignore_https_errors=True, permissions=["camera"]
        )
        page.add_init_script(LISTEN)
        page.goto(str(session.link.snapshot.phone.address))
        page_began = page.evaluate("Date.now() - performance.now()") / 1000
        referee = threading.Thread(target=_watch, args=(session, page_began, filmed), daemon=True)
        referee.start()
        page.click("#start")
        while referee.is_alive():
            page.wait_for_timeout(500)
        filmed.sounds = page.evaluate("starts")
        filmed.events = list(session.match.judge.lines)
    return filmed


def _film(video: Path) -> Iterator[Frame]:
    for frame in Video(video).frames():
        yield replace(frame, t=frame.t and frame.t + LEAD_IN)
    for later in (1, 1 + BLACK_TAIL):
        yield Frame(frame.t + LEAD_IN + later, np.zeros_like(frame.picture))


def _watch(session: LiveSession, page_began: float, filmed: Filmed) -> None:
    """Runs the session to the film's end. The phone's own time for each picture is noted as it comes in."""
    camera = session.cameras.source
    assert isinstance(camera, PhoneCamera)
    receive, deliver = camera.receive, camera.deliver
    captures: dict[int, float] = {}  # by the id of the picture
    latest = 0.0

    def noting_receive(jpeg: bytes, page: str, captured: float, screen_angle: int) -> None:
        nonlocal latest
        latest = page_began + captured
        receive(jpeg, page, captured, screen_angle)

    def noting_deliver(t: float, picture: Picture) -> None:
        captures[id(picture)] = latest
        deliver(t, picture)

    with patch.multiple(camera, receive=noting_receive, deliver=noting_deliver):
        while True:
            before = session.link.snapshot.frame
            session.step()
            if (frame := session.link.snapshot.frame) and frame is not before:
                if filmed.frames and frame.picture[::16, ::16].max() < 30:
                    return
                filmed.frames.append((frame.t, captures[id(frame.picture)], time.time()))


def _landings(events: Iterable[Event]) -> Counter[tuple[object, ...]]:
    return Counter((event.player, event.card, event.pile) for event in events if isinstance(event, Landing))
