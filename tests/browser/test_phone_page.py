"""The phone's page in Chromium, with the demo as its camera, on loopback. SCREENSHOTS names a folder for them."""

import os
from itertools import islice
from pathlib import Path

import cv2
import pytest
from playwright.sync_api import expect

from referee.media.choice import DEMO
from referee.media.video import Video
from simulation.phone import camera_flags
from tests.helpers.browsing import WATCH
from tests.helpers.chromium import chromium
from tests.helpers.command import until
from tests.helpers.logs import log_of, of_type
from tests.helpers.phoning import phone_of_a_session
from tests.helpers.written import Written

pytestmark = pytest.mark.slow
UPRIGHT, ON_ITS_SIDE = {"width": 360, "height": 640}, {"width": 740, "height": 320}
DRAW_AN_OUTLINE = """async (corners) => {
  (await import("./outlines.js")).drawOutlines([{ card: "10H", corners }]);
  return outlines.getContext("2d").getImageData(384, 500, 1, 1).data[3];
}"""
SET_LOCKED = """(locked) => {
  if (locked) document.querySelector("video").srcObject.getTracks().forEach((track) => track.stop());
  lock.released = true;
  Object.defineProperty(document, "hidden", { value: locked, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture(scope="module")
def table():
    return next(Video(DEMO).frames()).picture


@pytest.fixture(scope="module")
def filming_browser(tmp_path_factory):
    film = tmp_path_factory.mktemp("camera") / "table.mjpeg"
    with chromium(*camera_flags(islice(Video(DEMO).frames(), 10), film)) as launched:
        yield launched


@pytest.fixture
def new_phone(filming_browser):
    """Opens an address on a phone of its own, whose owner has tapped through the warning."""
    trouble, contexts = [], []

    def opened(address, permissions=("camera",), script="", **options):
        context = filming_browser.new_context(
            viewport=UPRIGHT,
            is_mobile=True,
            has_touch=True,
            ignore_https_errors=True,
            permissions=list(permissions),
            **options,
        )
        contexts.append(context)
        context.add_init_script(f"{WATCH} if (isSecureContext) {{ {script} }}")
        context.on("weberror", lambda error: trouble.append(error.error.stack))
        page = context.new_page()
        page.goto(address)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert trouble == []


def fits(page, name):
    """Checks that nothing spills out sideways, and that every button is big and in view, either way up."""
    for size in (ON_ITS_SIDE, UPRIGHT):
        page.set_viewport_size(size)
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"phone-{name}-{size['width']}.png"))
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
        for button in page.locator("button:visible").all():
            box = button.bounding_box()
            assert (box["height"] >= 44, box["y"] + box["height"] <= size["height"]) == (True, True), (name, size)


def speaks(phone):
    return phone.session.link.snapshot.voiced_by == "phone"


def fresh_frame(phone):
    since = phone.camera.now
    return until(lambda: (frame := phone.camera.next(0.1)) and frame.t > since and frame, poll=0)


def test_a_phone_pairs_films_speaks_and_presses(new_phone, table, networks, tmp_path):
    Written(players=("<b>Zoë</b>", "Bo")).lay("foul", 0, "9S", 0).save(tmp_path)
    with phone_of_a_session(networks, tmp_path) as phone:
        page = new_phone(phone.address)
        expect(page.get_by_text("Why did the browser warn me?")).to_be_visible()
        expect(page.locator("#send-video")).to_be_hidden()
        fits(page, "welcome")
        page.tap("#start")
        frame = fresh_frame(phone)
        assert frame.size == (1280, 720)
        assert cv2.absdiff(frame.picture, table).mean() < 12

        square = [[0.3, 0.65], [0.37, 0.65], [0.37, 0.82], [0.3, 0.82]]
        assert page.evaluate(DRAW_AN_OUTLINE, square) == 255
        expect(page.locator("#overrule")).to_have_text("Overrule <b>Zoë</b>'s 9♠ on 7♣")
        fits(page, "filming")

        until(lambda: speaks(phone))
        page.tap("#count")
        expect(page.locator("#call")).to_contain_text("One, two, three, spit!")
        assert until(lambda: page.evaluate("spoken.filter((sound) => sound.seconds > 1.8 && sound.loud > 0.3)"))
        page.uncheck("#speak")
        until(lambda: not speaks(phone))

        page.tap("#overrule")
        expect(page.locator("#overrule")).to_contain_text("Reinstate")
        page.tap("#pause")
        page.get_by_role("button", name="Play on").tap()
        expect(page.locator("#pause")).to_have_text("Pause")
    pressed = of_type(log_of(tmp_path), "count", "correction", "pause", "unpause")
    assert [event["type"] for event in pressed] == ["count", "correction", "pause", "unpause"]


def test_it_carries_on_after_lost_wifi_a_locked_screen_and_a_reload(new_phone, networks):
    with phone_of_a_session(networks) as phone:
        page = new_phone(phone.address)
        page.tap("#start")
        fresh_frame(phone)

        page.context.set_offline(True)
        expect(page.locator("#trouble")).to_contain_text("can't reach the computer")
        until(lambda: phone.camera.lost and not speaks(phone))
        fits(page, "cut-off")
        page.context.set_offline(False)
        fresh_frame(phone)
        expect(page.locator("#trouble")).to_be_empty()

        page.evaluate(SET_LOCKED, True)
        until(lambda: phone.camera.lost and not speaks(phone))
        page.evaluate(SET_LOCKED, False)
        fresh_frame(phone)
        assert page.evaluate("wakeLocks") == 2

        page.reload()
        until(lambda: phone.camera.lost)
        page.tap("#start")
        fresh_frame(phone)


def test_a_phone_that_cannot_join_is_told_why(new_phone, networks):
    with phone_of_a_session(networks) as phone:
        expect(new_phone(phone.address[:-2] + "/").locator("body")).to_contain_text("out of date")

        forbidden = new_phone(phone.address, permissions=())
        forbidden.tap("#start")
        expect(forbidden.locator("#trouble")).to_contain_text("The camera")
        assert not phone.view().paired

        first, second = new_phone(phone.address), new_phone(phone.address)
        first.tap("#start")
        until(lambda: phone.view().paired)
        second.tap("#start")
        expect(second.locator("#trouble")).to_contain_text("Another phone is the camera")
        fits(second, "second")
        fresh_frame(phone)

        phone.new_code()
        expect(first.locator("#trouble")).to_contain_text("out of date")
        assert first.evaluate("picture.srcObject.active") is False


def test_a_video_is_picked_and_sent(new_phone, networks):
    def on_video(name, chunks):
        return f"{name} has {sum(map(len, chunks))} bytes."

    with phone_of_a_session(networks, on_video=on_video) as phone:
        page = new_phone(phone.address)
        expect(page.locator("#send-video")).to_be_visible()
        page.set_input_files("#video-file", DEMO)
        expect(page.locator("#video-news")).to_have_text(f"{DEMO.name} has {DEMO.stat().st_size} bytes.")
        fits(page, "video")


COUNT_ASKING = """window.asked = [];
const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = (wanted) => (asked.push(wanted.video.deviceId?.exact), ask({ video: true }));"""
IOS_15 = """delete AbortSignal.timeout;
Object.defineProperty(navigator, "wakeLock", { value: undefined });
window.skipped = 0;
const now = performance.now.bind(performance);
performance.now = () => now() + skipped;"""
ANDROID = """const lens = (label) => ({ kind: "videoinput", deviceId: label, label });
navigator.mediaDevices.enumerateDevices = async () =>
  ["camera2 1, facing front", "camera2 2, facing back", "camera2 0, facing back"].map(lens);
MediaStreamTrack.prototype.getSettings = () => ({ deviceId: asked.at(-1) ?? "camera2 2, facing back" });"""


def test_an_old_iphone_pairs_and_keeps_its_camera_and_gives_up_the_voice_while_its_sound_is_frozen(new_phone, networks):
    with phone_of_a_session(networks) as phone:
        page = new_phone(phone.address, script=COUNT_ASKING + IOS_15, user_agent="Mozilla/5.0 (iPhone; iPhone OS 15_8)")
        page.tap("#start")
        fresh_frame(phone)
        until(lambda: speaks(phone))
        expect(page.locator("#trouble")).to_be_empty()

        # Locked for a minute, as WebKit has it: the track is only muted, and the sound's clock stops.
        page.evaluate("""() => {
          const video = document.querySelector("video");
          video.pause();
          Object.defineProperty(BaseAudioContext.prototype, "currentTime", { get: () => 1, configurable: true });
          skipped += 60000;
          document.dispatchEvent(new Event("visibilitychange"));
        }""")
        until(lambda: not speaks(phone))
        fresh_frame(phone)
        assert page.evaluate("asked.length") == 1


def test_an_android_phone_films_with_its_main_lens_and_can_be_switched(new_phone, networks):
    with phone_of_a_session(networks) as phone:
        page = new_phone(phone.address, script=COUNT_ASKING + ANDROID)
        page.tap("#start")
        fresh_frame(phone)
        assert page.evaluate("asked.at(-1)") == "camera2 0, facing back"
        fits(page, "lenses")
        page.tap("#lens")
        until(lambda: page.evaluate("asked.length") == 3)
        fresh_frame(phone)
        assert page.evaluate("localStorage.lens") == "camera2 2, facing back"
