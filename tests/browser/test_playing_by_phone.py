"""`referee play` with a phone: Chromium with the demo as its camera. Loopback stands in for the home network."""

import re
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from referee.media.choice import DEMO
from referee.media.video import Video
from referee.storage.settings import Settings, remember, remembered
from referee.web.phone import advice
from simulation.phone import camera_flags
from simulation.stream import Stream, served
from tests.helpers import command as commands
from tests.helpers.browsing import WATCH, fits, pages_in
from tests.helpers.chromium import chromium
from tests.helpers.command import referee, running, until
from tests.helpers.evening import SimulatedCamera, evening
from tests.helpers.logs import counts_asked, log_of, of_type, plays
from tests.helpers.samples import DEMO_TRUTH, FOUL

pytestmark = pytest.mark.slow
AT_HOME = """from referee import cli
from referee.live.snapshot import Network
from referee.web.phone import network
network.home_networks = lambda: [Network("127.0.0.1", "Wi-Fi")]
cli.main()"""
LOOPBACK = "0100007F"  # as /proc writes it
LULL, CUT_OFF = 7.0, 5.0  # the second of the demo at which the Wi-Fi is lost, and for how long
STILLS = {0: 4, LULL: 14, FOUL["t"] + 1.5: 15}  # where the film waits, and for how many seconds
OVERSIZED = """async () => {
  const { send } = await import("./shared/common.js");
  return send("frame?page=a&captured=1&angle=0", new Uint8Array(1_000_001), 0).catch((error) => error.status);
}"""


@pytest.fixture
def at_home(monkeypatch):
    monkeypatch.setattr(commands, "COMMAND", [sys.executable, "-c", AT_HOME])


@pytest.fixture
def open_page(browser):
    yield from pages_in(browser)


def with_stills(frames):
    for frame in frames:
        yield replace(frame, t=frame.t + sum(seconds for t, seconds in STILLS.items() if frame.t > t))


def listening(process):
    """The addresses of a process's listening sockets."""
    sockets = set()
    for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
        with suppress(OSError):
            sockets.add(str(descriptor.readlink()))
    tables = [path.read_text() for path in Path(f"/proc/{process.pid}/net").glob("tcp*")]
    rows = [line.split() for table in tables for line in table.splitlines()[1:]]
    return [row[1].split(":")[0] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in sockets]


def scanned(page):
    expect(page.locator("#phone-code")).to_be_visible()
    until(lambda: page.locator("#phone-code").evaluate("(code) => code.complete"))
    picture = cv2.imdecode(np.frombuffer(page.locator("#phone-code").screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
    return cv2.QRCodeDetectorAruco().detectAndDecode(picture)[0]


def phone_at(browser, address):
    """Its owner has tapped through the warning."""
    screen = {"width": 740, "height": 360}
    context = browser.new_context(viewport=screen, has_touch=True, ignore_https_errors=True, permissions=["camera"])
    context.add_init_script(WATCH)
    (page := context.new_page()).goto(address)
    return page


@pytest.mark.real_time
@pytest.mark.skipif(sys.platform != "linux", reason="it reads which ports are open from /proc")
def test_a_phone_scans_the_code_and_a_round_is_refereed_from_it_through_lost_wifi(at_home, tmp_path):
    def landed(card):
        return any(play[2] == card for play in plays(log_of(out)))

    out = tmp_path / "match"
    remember(Settings(phone=True))
    flags = camera_flags(with_stills(Video(DEMO, stop=max(STILLS) + 0.1).frames()), tmp_path / "film.mjpeg")
    with chromium(*flags) as browser, running("play", "--out", out) as (process, address):
        page = browser.new_page()
        page.goto(address)
        expect(page.locator("#status")).to_have_text("Choose a camera")
        assert listening(process) == [LOOPBACK]
        page.get_by_role("button", name="Use a phone").click()
        code = scanned(page)
        assert len(listening(process)) == 2
        page.goto("about:blank")  # the phone is enough, and the cores are needed

        phone = phone_at(browser, code)
        phone.tap("#start")
        until(lambda: landed("6D") or landed("QH"))
        phone.context.set_offline(True)
        phone.wait_for_timeout(1000 * CUT_OFF)
        until(lambda: of_type(log_of(out), "camera_lost"))
        phone.context.set_offline(False)

        expect(phone.locator("#call")).to_contain_text("Red, seven on an ace. Take it back.")
        phone.wait_for_function("() => spoken.some((sound) => sound.running === 'running' && sound.loud > 0.3)")
        phone.get_by_role("button", name="Overrule Red's 7♠ on A♣").tap()
        expect(phone.locator("#overrule")).to_have_text("Reinstate Red's 7♠ on A♣")
        phone.tap("#count")
        until(lambda: counts_asked(out))
        phone.tap("#pause")
        expect(phone.locator("#state")).to_have_text("Paused")

        assert phone.evaluate(OVERSIZED) == 413
        expect(phone_at(browser, code[:-3] + "/").locator("body")).to_contain_text("out of date")
        second = phone_at(browser, code)
        second.tap("#start")
        expect(second.locator("#trouble")).to_contain_text("Another phone is the camera")
        phone.close()

        # Choosing another camera closes the port.
        with served(Stream(Video(DEMO, stop=0.1).frames())) as stream:
            page.goto(address + "#set-up")
            page.fill("#address", stream.address)
            page.click("#use-stream")
            until(lambda: listening(process) == [LOOPBACK] and not remembered().phone)
    log = log_of(out)
    true = set(plays([event for event in DEMO_TRUTH if event["t"] <= FOUL["t"]]))
    assert len(true - set(plays(log))) <= 1  # a busy machine drops frames
    assert [foul["card"] for foul in of_type(log, "foul")] == [FOUL["card"]]
    assert [line["changes"] for line in of_type(log, "correction")] == [{"overruled": True}]
    assert of_type(log, "camera_back")


def test_the_page_explains_the_warning_and_helps_when_no_phone_arrives(open_page, networks, tmp_path, monkeypatch):
    with evening(SimulatedCamera(), networks, tmp_path) as (_, address):
        monkeypatch.setattr(advice, "PATIENCE", 1000)
        page = open_page(address + "#set-up")
        page.get_by_role("button", name="Use a phone").click()
        expect(page.locator("#pairing")).to_contain_text("this computer made its own certificate")
        expect(page.locator("#phone-advice")).to_be_hidden()
        fits(page, "pairing")
        monkeypatch.setattr(advice, "PATIENCE", 0)
        page.click("[href='#play']")
        expect(page.locator("#phone-advice")).to_contain_text("No phone has arrived")
        expect(page.locator("#status")).to_have_text("Waiting for the phone")
        fits(page, "no-phone")
    assert (remembered().phone, of_type(log_of(tmp_path), "camera_lost")) == (True, [])


def test_with_no_page_the_code_is_printed(at_home):
    command = [*commands.COMMAND, "play", "--phone", "--no-page"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, encoding="utf-8") as process:
        try:
            printed = "".join(iter(process.stdout.readline, advice.STEPS[-1] + "\n"))
        finally:
            process.terminate()
    address = urlsplit(re.search(r"phone's page is at (\S+)", printed)[1])
    assert (address.scheme, address.hostname, printed.count("█") > 100) == ("https", "127.0.0.1", True)
    assert process.returncode == 0
    assert referee("play", "--phone", "--camera", 0).returncode == 2
