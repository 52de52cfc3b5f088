"""`referee play` on a simulated round served as an MJPEG stream, watched in a real browser."""

import http.client
import re
import shutil
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from conftest import COMMAND, DEMO_TRUTH, lines_of, need, plays
from playwright.sync_api import expect, sync_playwright

from referee.cli.play import DEMO
from referee.simulation.stream import streamed
from referee.sources.video import Video

ODD_NAME = '<b>Zoë & "Bo"</b>'
FOUL = next(event for event in DEMO_TRUTH if event["type"] == "foul")


@contextmanager
def running(*arguments):
    command = [*COMMAND, *map(str, arguments), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, encoding="utf-8") as process:
        try:
            yield process, next(found[0] for line in process.stdout if (found := re.search(r"http://\S+", line)))
        finally:
            process.kill()


def test_a_stream_is_refereed_as_a_webcam_would_be(tmp_path):
    with (
        streamed(Video(DEMO).frames()) as address,
        running("play", "--camera", address, "--out", tmp_path) as (process, _),
    ):
        printed = process.communicate(timeout=300)[0]
    log = lines_of((tmp_path / "events.jsonl").read_text())
    true, said = plays(DEMO_TRUTH), plays(log)
    # A busy machine drops frames, so this allows for a few cards that were never seen.
    assert len(set(true) & set(said)) >= 0.9 * len(set(true))
    assert {play for play in said if play[0] == "foul"} <= set(true)
    assert "One, two, three, spit!" in printed
    assert "was first" in printed


def test_only_the_printed_address_opens_anything():
    with running("demo") as (_, address):
        page = urlsplit(address)

        def status(path, method="GET", **headers):
            connection = http.client.HTTPConnection("127.0.0.1", page.port, timeout=30)
            connection.request(method, path, headers=headers)
            return connection.getresponse().status

        assert status(page.path) == status(page.path + "state/0") == 200
        assert {status(path) for path in ("/", "/picture.jpg", "/guess/picture.jpg", "/guess/state/0")} == {403}
        assert status(page.path, Host="elsewhere.example") == 403
        assert status(page.path + "count", "POST", Origin="http://elsewhere.example") == 403
        assert status(page.path + "count") in (404, 405)


@pytest.fixture
def browser():
    path = shutil.which("chromium") or shutil.which("google-chrome")
    need(path, "no browser: install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking", "--mute-audio"])


def test_the_page_shows_the_table_and_speaks_the_calls(browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.add_init_script(
        """window.spoken = [];
        const start = AudioBufferSourceNode.prototype.start;
        AudioBufferSourceNode.prototype.start = function (...when) {
          spoken.push(this.buffer.duration);
          start.apply(this, when);
        };"""
    )
    expect.set_options(timeout=120_000)
    with running("play", "--camera", DEMO, "--players", ODD_NAME, "Al") as (_, address):
        page.goto(address)
        page.click("h1")  # a browser makes no sound before a click
        expect(page.locator("#name0")).to_have_text(ODD_NAME)
        expect(page.locator("#tableau0 .card:not(.empty)")).to_have_count(5)
        expect(page.locator("#calls")).to_contain_text("One, two, three, spit!")
        expect(page.locator("#calls .foul").last).to_contain_text(f"Stop. {(ODD_NAME, 'Al')[FOUL['player']]},")
        counts = page.locator("#calls .count").count()
        page.keyboard.press("Space")
        expect(page.locator("#calls .count")).to_have_count(counts + 1)
        assert page.evaluate("document.getElementById('picture').naturalWidth") == 1280
        assert max(page.evaluate("spoken")) > 1.5
        assert page.locator("b").count() == 0
        page.reload()
        expect(page.locator("#calls .foul").last).to_be_visible()
    assert errors == []
