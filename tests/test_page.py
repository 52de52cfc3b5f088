"""The page in a real browser, on a simulated round served as a camera stream. SCREENSHOTS names a folder for them."""

import json
import os
from pathlib import Path

import cv2
import pytest
from conftest import DEMO_TRUTH, FOUL, ODD_NAME, SLAP, log_of, of_type, running, until
from playwright.sync_api import expect

from referee.simulation.stream import Stream, served
from referee.sources.choice import DEMO
from referee.sources.frame import Frame
from referee.sources.video import Video

NAMES = (ODD_NAME, "Al")
LISTEN = """window.spoken = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (...when) {
  const loud = Math.max(...this.buffer.getChannelData(0).slice(0, 60000));
  spoken.push({ seconds: this.buffer.duration, running: this.context.state, loud });
  start.apply(this, when);
};"""
expect.set_options(timeout=90_000)


@pytest.fixture
def open_page(browser):
    trouble, context = [], browser.new_context(viewport={"width": 1366, "height": 768})
    context.add_init_script(LISTEN)
    context.on("weberror", lambda error: trouble.append(error.error.stack))
    context.on(
        "request", lambda request: request.url.startswith(("http://127.0.0.1:", "blob:")) or trouble.append(request)
    )

    def opened(address):
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(address)
        return page

    yield opened
    assert trouble == []


def fits(page, name):
    """Checks that nothing spills out sideways, in a narrow window and a wide one."""
    for width in (380, 1366):
        page.set_viewport_size({"width": width, "height": 768})
        spills = "[...document.querySelectorAll('html, dialog')].some((e) => e.scrollWidth > e.clientWidth)"
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(
                path=Path(folder, f"{name}-{width}.png"), full_page=not page.locator("dialog[open]").count()
            )
        assert not page.evaluate(spills), (name, width)


def tab_to(page, selector):
    for _ in range(60):
        if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"{selector} cannot be reached by keyboard")


def type_into(page, selector, text):
    tab_to(page, selector)
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text)


def test_an_evening_by_keyboard_alone(open_page, home, tmp_path):
    with (
        served(Stream(Video(DEMO).frames(), until=0)) as stream,
        running("play", "--camera", stream.address, "--out", tmp_path, "--record", "--rules", "family") as (_, address),
    ):
        page = open_page(address)
        keys = page.keyboard

        # The first launch opens on the set-up.
        expect(page.locator("#advice")).to_contain_text("I see all ten piles")
        expect(page.locator("#handles button")).to_have_count(10)
        type_into(page, "[name=player0]", NAMES[0])
        type_into(page, "[name=player1]", NAMES[1])
        tab_to(page, "[name=shuffle], [name=wrap]")
        fits(page, "set-up")
        tab_to(page, "#start")
        keys.press("Enter")
        expect(page.locator("#name0")).to_have_text(ODD_NAME)
        expect(page.locator("#privacy")).to_contain_text("Recording")
        expect(page.locator("#tableau0 .card:not(.empty)")).to_have_count(5)
        assert json.loads((home / "settings.json").read_text())["players"] == list(NAMES)

        # The count is really scheduled, and by one page only.
        second = open_page(address)
        second.keyboard.press("Shift")
        second.click("h1")
        for tab in (second, page):
            tab.bring_to_front()
            tab.evaluate("spoken.length = 0")
        counts = len(of_type(log_of(tmp_path), "count"))
        keys.press("Space")
        expect(page.locator("#status")).to_have_text("Counting")
        expect(second.locator("#call")).to_have_text("One, two, three, spit!")
        sounds = until(lambda: page.evaluate("spoken"))
        assert (sounds[0]["running"], sounds[0]["seconds"] > 2, sounds[0]["loud"] > 0.3) == ("running", True, True)
        assert second.evaluate("spoken") == []
        assert "asked" in [event["reason"] for event in of_type(log_of(tmp_path), "count")[counts:]]
        second.close()

        # A foul, its replay, and an overrule.
        stream.until = FOUL["t"] + 1.5
        expect(page.locator("#call.foul")).to_contain_text(f"Stop. {NAMES[FOUL['player']]}, seven on an ace.")
        fits(page, "foul")
        until(lambda: stream.waiting)
        keys.press("r")
        expect(page.locator("#replay-why")).to_have_text("7♠ is not one rank above or below A♣.")
        keys.press("ArrowRight")
        frame = int(page.input_value("#scrub"))
        keys.press("ArrowRight")
        assert int(page.input_value("#scrub")) == frame + 1
        fits(page, "replay")
        keys.press("o")
        expect(page.locator("#history")).to_contain_text("plays 7♠ on A♣. (corrected)")
        (foul,), (correction,) = (of_type(log_of(tmp_path), kind) for kind in ("foul", "correction"))
        assert (correction["target"], correction["changes"]) == (foul["id"], {"overruled": True})
        page.reload()
        expect(page.locator("#history")).to_contain_text("(corrected)")

        # A pause, which costs nothing.
        keys.press("p")
        expect(page.locator("#status")).to_have_text("Paused")
        keys.press("p")
        expect(page.locator("#status")).to_have_text("Watching")

        # The slap, its two arrivals, and the result.
        stream.until = 99
        expect(page.locator("#call.result")).to_contain_text(f"{NAMES[SLAP['player']]} was first.")
        expect(page.locator("#rounds tr")).to_have_count(2)
        fits(page, "result")
        held = page.inner_text("#held0")
        keys.press("r")
        expect(page.locator("#arrivals canvas")).to_have_count(2)
        fits(page, "slap")
        keys.press("o")
        expect(page.locator("#held0")).not_to_have_text(held)
        assert abs(int(held.lstrip("~")) - DEMO_TRUTH[-1]["cards"][0]) <= 1

        # Corrected counts can end the match.
        keys.press("c")
        type_into(page, "#fix-count [name=first]", "0")
        fits(page, "correct")
        keys.press("Enter")
        expect(page.locator("#verdict")).to_have_text(f"{ODD_NAME} wins the match")
        fits(page, "winner")
        assert page.locator("#play-screen b").count() == 0

        # It is listed, with its report, and its video can be deleted.
        keys.press("n")
        expect(page.locator("#held0")).to_have_text("26")
        tab_to(page, "[href='#matches']")
        keys.press("Enter")
        past = page.locator("#past li", has_text="wins the match")
        expect(past).to_have_count(1)
        fits(page, "matches")
        report = open_page(past.locator("a").evaluate("(link) => link.href"))
        expect(report.locator("h1")).to_have_text(f"{ODD_NAME} wins the match")
        expect(report.locator("#calls img")).to_have_count(2)
        report.wait_for_function("() => document.querySelector('video').duration > 50")
        report.close()
        past.locator("button").press("Enter")
        expect(past.locator("button")).to_have_count(0)
        assert not list(tmp_path.glob("*.mp4"))


def test_a_camera_that_stalls_and_returns(open_page, tmp_path):
    with (
        served(Stream(Video(DEMO, stop=13).frames(), until=7)) as stream,
        running("play", "--camera", stream.address, "--out", tmp_path) as (_, address),
    ):
        page = open_page(address + "#play")
        until(lambda: stream.waiting and of_type(log_of(tmp_path), "play"))
        stream.stalled = True
        expect(page.locator("#status")).to_have_text("Camera lost")
        fits(page, "lost")
        page.keyboard.press("r")  # replays and counts go on without it
        expect(page.locator("#replay-text")).to_have_text("The last few seconds")
        expect(page.locator("#replay-text")).to_be_visible()
        page.keyboard.press("Escape")
        expect(page.locator("#replay-text")).to_be_hidden()
        page.keyboard.press("Space")
        until(lambda: "asked" in [event["reason"] for event in of_type(log_of(tmp_path), "count")])
        page.wait_for_timeout(4000)  # until the connection itself has been given up
        stream.stalled = False
        expect(page.locator("#status")).to_have_text("Watching")
        stream.until = 13
        until(lambda: len(of_type(log_of(tmp_path), "play")) >= 5)
    assert not of_type(log_of(tmp_path), "foul")


def test_a_mirrored_feed_is_put_right_and_dragged_piles_are_remembered(open_page, home):
    mirrored = (Frame(frame.t, cv2.flip(frame.picture, 1)) for frame in Video(DEMO, stop=0.5).frames())
    with served(Stream(mirrored)) as stream, running("play", "--camera", stream.address) as (_, address):
        page = open_page(address)
        expect(page.locator("#advice")).to_contain_text("mirror image")
        box = page.locator("#pile00").bounding_box()
        page.mouse.move(box["x"] + 15, box["y"] + 15)
        page.mouse.down()
        page.mouse.move(box["x"] - 5, box["y"] + 15)
        page.mouse.up()
        page.locator("#pile14").press("ArrowRight")
        piles = until(
            lambda: (
                (home / "settings.json").exists() and json.loads((home / "settings.json").read_text())["calibration"]
            )
        )
        picture = page.locator("#aim").bounding_box()
        assert picture["x"] + (1 - piles["piles"][0][0][0]) * picture["width"] == pytest.approx(box["x"] - 5, abs=2)
        page.click("#find")
        until(lambda: json.loads((home / "settings.json").read_text())["calibration"] is None)
