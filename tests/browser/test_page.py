"""`referee play` and its page in a real browser, with the networks watching the demo as a camera stream."""

import json
from urllib.parse import urlsplit

import cv2
import pytest
from playwright.sync_api import expect

from referee.media.choice import DEMO
from referee.media.frame import Frame
from referee.media.video import Video
from referee.storage.settings import Settings, remember
from simulation.stream import Stream, served
from tests.helpers.browsing import fits, pages_in, tab_to, type_into
from tests.helpers.command import running, until
from tests.helpers.evening import evening
from tests.helpers.filmed import FilmCamera
from tests.helpers.logs import counts_asked, log_of, of_type
from tests.helpers.samples import FOUL, ODD_NAME

pytestmark = pytest.mark.slow
NAMES = (ODD_NAME, "Al")


@pytest.fixture
def open_page(browser):
    yield from pages_in(browser)


@pytest.mark.real_time
def test_a_first_game_by_keyboard_alone(open_page, home, tmp_path):
    with (
        served(Stream(Video(DEMO, stop=FOUL["t"] + 1.5).frames(), until=0)) as stream,
        running("play", "--camera", stream.address, "--out", tmp_path, "--record", "--rules", "family") as (_, address),
    ):
        until(lambda: of_type(log_of(tmp_path), "tableau"))
        # The set-up now interrupts a round that has been dealt.
        page = open_page(address)
        keys = page.keyboard

        # The first launch opens on the set-up.
        expect(page.locator("#advice")).to_contain_text("I see all ten piles")
        expect(page.locator("#handles button")).to_have_count(10)
        fits(page, "set-up")
        type_into(page, "[name=player0]", NAMES[0])
        type_into(page, "[name=player1]", NAMES[1])
        tab_to(page, "#start")
        keys.press("Enter")
        expect(page.locator("#status")).to_have_text("Ready")
        expect(page.locator("#name0")).to_have_text(ODD_NAME)
        expect(page.locator("#privacy")).to_contain_text("Recording")
        expect(page.locator("#tableau0 .card:not(.empty)")).to_have_count(5)
        assert json.loads((home / "settings.json").read_text())["players"] == list(NAMES)

        # The count is really scheduled, and by one page only.
        second = open_page(address)
        second.click("h1")
        for tab in (second, page):
            tab.bring_to_front()
            tab.evaluate("spoken.length = 0")
        keys.press("Space")
        expect(page.locator("#status")).to_have_text("Counting")
        expect(second.locator("#call")).to_contain_text("One, two, three, spit!")
        page.wait_for_function("() => spoken.some((s) => s.running === 'running' && s.seconds > 2 && s.loud > 0.3)")
        assert second.evaluate("spoken") == []
        until(lambda: counts_asked(tmp_path))
        second.close()

        # A foul, its replay, and an overrule.
        stream.until = 99
        expect(page.locator("#call.foul")).to_contain_text(f"Stop! {NAMES[FOUL['player']]}, seven on an ace.")
        fits(page, "foul")
        until(lambda: stream.waiting)
        keys.press("r")
        expect(page.locator("#replay-dialog")).to_be_visible()
        expect(page.locator("#replay-why")).to_have_text("7♠ is not one rank above or below A♣.")
        keys.press("ArrowRight")
        frame = int(page.input_value("#scrub"))
        keys.press("ArrowLeft")
        assert int(page.input_value("#scrub")) == frame - 1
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
        expect(page.locator("#status")).to_have_text("Playing")
        assert page.locator("#play-screen b").count() == 0

        # The match is listed, with its report, and its video can be deleted.
        keys.press("n")
        expect(page.locator("#next-dialog")).to_be_visible()
        keys.press("Enter")
        expect(page.locator("#history li")).to_have_count(0)
        tab_to(page, "[href='#matches']")
        keys.press("Enter")
        past = page.locator("#past li").last
        expect(past).to_contain_text("Al")
        fits(page, "matches")
        report = open_page(past.locator("a").first.evaluate("(link) => link.href"))
        report.wait_for_function("() => document.querySelector('video').duration > 10")
        expect(report.get_by_role("button", name="Why?").first).to_be_visible()
        report.close()
        past.get_by_role("button", name="Delete the video").press("Enter")
        expect(past.get_by_role("button", name="Delete the video")).to_have_count(0)
        assert not list(tmp_path.glob("*.mp4"))


def test_a_camera_that_stalls_and_returns(open_page, networks, tmp_path):
    stream = FilmCamera(Video(DEMO, stop=13).frames())
    stream.until = 7
    with evening(stream, networks, tmp_path) as (_, address):
        page = open_page(address + "#play")
        until(lambda: stream.frame.t >= 7 and of_type(log_of(tmp_path), "play"))
        stream.stalled = True
        expect(page.locator("#status")).to_have_text("Camera lost")
        fits(page, "lost")
        page.keyboard.press("r")  # replays and counts go on without it
        expect(page.locator("#replay-text")).to_have_text("The last few seconds")
        expect(page.locator("#replay-text")).to_be_visible()
        page.keyboard.press("Escape")
        expect(page.locator("#replay-text")).to_be_hidden()
        page.keyboard.press("Space")
        until(lambda: counts_asked(tmp_path))
        stream.stalled = False
        expect(page.locator("#status")).to_have_text("Playing")
        stream.until = 13
        until(lambda: len(of_type(log_of(tmp_path), "play")) >= 5)
    assert not of_type(log_of(tmp_path), "foul")


def test_a_mirrored_feed_is_put_right_and_dragged_piles_are_remembered(open_page, home):
    def calibration():
        path = home / "settings.json"
        return path.exists() and json.loads(path.read_text())["calibration"]

    mirrored = (Frame(frame.t, cv2.flip(frame.picture, 1)) for frame in Video(DEMO, stop=0.5).frames())
    with served(Stream(mirrored)) as stream, running("play", "--camera", stream.address) as (_, address):
        page = open_page(address)
        expect(page.locator("#advice")).to_contain_text("mirror image")
        box = page.locator("#pile00").bounding_box()
        page.mouse.move(box["x"] + 22, box["y"] + 22)
        page.mouse.down()
        page.mouse.move(box["x"] + 2, box["y"] + 22)
        page.mouse.up()
        page.locator("#pile14").press("ArrowRight")
        piles = until(calibration)["piles"]
        picture = page.locator("#aim").bounding_box()
        assert picture["x"] + (1 - piles[0][0][0]) * picture["width"] == pytest.approx(box["x"] + 2, abs=2)
        page.click("#find")
        until(lambda: calibration() is None)


def test_with_no_camera_one_is_invited_and_a_bare_address_works_and_a_restart_is_explained(open_page, tmp_path):
    remember(Settings(camera="Not plugged in"))
    with served(Stream(Video(DEMO, stop=0.2).frames())) as stream, running("play", "--out", tmp_path) as (_, address):
        page = open_page(address)
        expect(page.locator("#status")).to_have_text("Choose a camera")
        expect(page.get_by_role("button", name="Use a phone")).to_be_visible()
        expect(page.locator("#awaited")).to_contain_text("Not plugged in: Plug it in")
        fits(page, "no-camera")
        page.click("#choose-camera")
        fits(page, "no-camera-set-up")
        page.fill("#address", urlsplit(stream.address).netloc)
        page.click("#use-stream")
        expect(page.locator("#advice")).to_contain_text("I see all ten piles")
        expect(page.locator("#no-picture")).to_be_hidden()
    assert not of_type(log_of(tmp_path), "camera_lost", "camera_back")

    expect(page.locator("#gone")).to_contain_text("The referee has stopped")
    expect(page.get_by_text("start it again with referee play")).to_be_visible()
    fits(page, "stopped")
    remember(Settings(camera="Not plugged in"))
    with running("play", "--port", urlsplit(address).port):
        expect(page.locator("#gone-title")).to_have_text("The referee has a new address")
        expect(page.get_by_text("use the address that it prints")).to_be_visible()
