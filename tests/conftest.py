import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import cache
from itertools import takewhile
from pathlib import Path

import av
import numpy as np
import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from referee.judge.plain_events import from_plain
from referee.judge.rejudging import rejudged
from referee.simulation.drawing.renderer import can_draw
from referee.simulation.printing import printed
from referee.sources.choice import DEMO
from referee.vision.networks import Networks

ROOT = Path(__file__).parents[1]
PHOTOS = ROOT / "fixtures" / "photos"
SHARED = ROOT.parent / "shared"
DEMO_TRUTH = json.loads((ROOT / "fixtures" / "demo-round.json").read_text())["events"]
FOUL = next(event for event in DEMO_TRUTH if event["type"] == "foul")
SLAP = next(event for event in DEMO_TRUTH if event["type"] == "slap")
ODD_NAME = '<b>Zoë & "Bo"</b>'
COMMAND = [sys.executable, "-m", "referee"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=25)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Logs, settings, learned decks and cached speech must not land in the developer's own folders."""
    monkeypatch.setenv("SPIT_REFEREE_HOME", str(folder := tmp_path_factory.mktemp("home")))
    return folder


@pytest.fixture
def browser():
    with chromium() as launched:
        yield launched


@contextmanager
def chromium(*flags):
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    need(path, "no browser: install chromium")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--mute-audio"]
        yield playwright.chromium.launch(executable_path=path, args=[*quiet, *flags])


@pytest.fixture(scope="session")
def review(tmp_path_factory):
    """The folder of a full review of the demo."""
    out = tmp_path_factory.mktemp("review")
    run = referee("review", DEMO, "--out", out, "--players", ODD_NAME, "=Al", "--clips", "--trace")
    assert run.returncode == 0, run.stderr
    return out


@pytest.fixture
def reviewed_copy(review, tmp_path):
    """The review's log, trace and video, to do with as a test likes."""
    (folder := tmp_path / "match").mkdir()
    for name in ("events.jsonl", "trace.jsonl", "video.mp4"):
        shutil.copy(review / name, folder)
    return folder


@pytest.fixture(scope="session")
def networks():
    return Networks(threads=2)


@pytest.fixture
def egl():
    need(can_draw(), "no EGL driver to draw people with: install libegl1, libgl1 and libgl1-mesa-dri")


@cache
def plain_deck():
    """A deck that needs no installed art or fonts."""
    return printed(np.random.default_rng(2))


def start_of_the_demo(path, seconds):
    """Its very frames, since they are not encoded again."""
    with av.open(DEMO) as whole, av.open(path, "w") as part:
        stream = part.add_stream_from_template(whole.streams.video[0])
        for packet in takewhile(lambda packet: packet.dts * packet.time_base < seconds, whole.demux(video=0)):
            packet.stream = stream
            part.mux(packet)
    return path


def referee(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=600, **options)


@contextmanager
def running(*arguments, **options):
    """Yields the process and the address of its page."""
    command = [*COMMAND, *map(str, arguments), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, encoding="utf-8", **options) as process:
        try:
            yield process, next(found[1] for line in process.stdout if (found := re.search(r"page is at (\S+)", line)))
        finally:
            process.kill()


def until(condition, seconds=120, poll=0.05):
    """Waits for something to come true, and returns it."""
    deadline = time.monotonic() + seconds
    while not (answer := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(poll)
    return answer


def log_of(folder):
    path = folder / "events.jsonl"
    return lines_of(path.read_text().rpartition("\n")[0]) if path.exists() else []


def state_of(log):
    """Of a log of plain events."""
    return rejudged(list(map(from_plain, log))).state


def of_type(events, *kinds):
    return [event for event in events if event["type"] in kinds]


def counts_asked(folder):
    return [event for event in of_type(log_of(folder), "count") if event["reason"] == "asked"]


def lines_of(text):
    return [json.loads(line) for line in text.splitlines()]


def plays(events):
    kinds = ("spit", "play", "late", "foul", "take_back")
    return [(e["type"], e["player"], e["card"], e["pile"]) for e in events if e["type"] in kinds]


def refused(run, *words):
    """Checks for one plain sentence that has these words in it."""
    assert run.returncode == 1, run.stderr
    assert len(run.stderr.strip().splitlines()) == 1, run.stderr
    for word in words:
        assert word in run.stderr


def need(present, why):
    """Skips without something optional, except in CI, which installs it all."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(why)
