"""The report of the bundled round, opened from disk in a real browser."""

import csv
import shutil

import av
import pytest
from conftest import FOUL, ODD_NAME, SLAP, log_of, of_type, referee
from playwright.sync_api import expect
from referee.report.story import moments
from scene import Scene

from referee.report.figures import Figures
from referee.report.files import delete_footage
from referee.sources.choice import DEMO
from referee.sources.video import Video

TIME = "document.querySelector('video').currentTime"


@pytest.fixture
def page(browser, review):
    page, trouble = browser.new_context(offline=True).new_page(), []
    page.on("pageerror", trouble.append)
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on(
        "request", lambda request: request.url.startswith((review.as_uri(), "data:")) or trouble.append(request.url)
    )
    page.goto((review / "report.html").as_uri())
    yield page
    assert trouble == []


def test_it_tells_the_story_with_names_as_text(page):
    expect(page.locator("h1")).to_have_text(f"{ODD_NAME} leads after 1 round")
    expect(page.locator("#calls .foul")).to_contain_text("7♠ is not one rank above or below A♣.")
    expect(page.locator("#figures")).to_contain_text("Usual reaction")
    assert page.locator("b").count() == page.locator(".warning:visible").count() == 0
    assert page.locator("#chart .line").count() == 2
    assert page.evaluate("[...document.querySelectorAll('#calls img')].map((i) => i.naturalWidth > 200)") == [True] * 5
    page.uncheck("#plays")
    assert page.locator("#timeline li:visible").count() == 4
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 380


def test_an_event_seeks_the_video_which_steps_and_slows(page):
    page.click("#calls .slap [data-still]")
    page.wait_for_function("() => document.querySelector('video').readyState >= 2")
    at = page.evaluate(TIME)
    assert at == pytest.approx(SLAP["t"], abs=0.3)
    page.keyboard.press(".")
    assert page.evaluate(TIME) == pytest.approx(at + 1 / 30, abs=0.005)
    page.keyboard.press("s")
    page.click("#timeline .foul button")
    assert page.evaluate(TIME) == pytest.approx(FOUL["t"] - 0.5, abs=0.8)
    assert page.evaluate("document.querySelector('video').playbackRate") == 0.25


def test_the_spreadsheet_has_every_event_and_runs_no_name(review):
    with (review / "events.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == len(log_of(review))
    assert {row["name"] for row in rows} == {"", ODD_NAME, "'=Al"}
    assert not any(cell.startswith("=") for row in rows for cell in row.values())


def test_the_annotated_video_and_the_clips(review):
    blue, _, red = next(Video(review / "annotated.mp4", FOUL["t"] + 1).frames()).picture[4, -20]
    assert red > 3 * blue  # the band that names a foul
    clips = sorted((review / "clips").iterdir())
    assert [clip.name for clip in clips] == ["00m13s-foul.mp4", "00m55s-slap.mp4"]
    assert [Video(clip).seconds for clip in clips] == pytest.approx([4, 4], abs=0.2)


def test_a_bare_log_gets_its_frames_from_the_video(review, tmp_path):
    lines = (review / "events.jsonl").read_text().splitlines(keepends=True)
    (tmp_path / "events.jsonl").write_text("".join(lines[: of_type(log_of(review), "play_on")[0]["id"]]))
    run = referee("report", tmp_path, "--video", DEMO, "--clips")
    assert "partial" in run.stdout
    assert (tmp_path / "report.html").read_text("utf-8").count("data:image/jpeg") == 3
    with av.open(tmp_path / "video.mp4") as video:
        assert video.streams.video[0].codec_context.name == "h264"


def test_deleting_the_footage_leaves_other_peoples_files(review, tmp_path):
    shutil.copytree(review, tmp_path, dirs_exist_ok=True)
    shutil.copy(DEMO, tmp_path / "clips" / "birthday.mp4")
    delete_footage(tmp_path)
    assert {path.name for path in tmp_path.rglob("*.*")} == {
        "birthday.mp4",
        "events.jsonl",
        "events.csv",
        "trace.jsonl",
    }


def test_reactions_and_missed_plays():
    scene = Scene(red="JD JC 10H 10S 7H")
    log = scene.wait(2).run(scene.blue.play(0, 0)).run(scene.red.play(4, 0)).wait(4).run(scene.spit()).log()
    figures, (first, second) = Figures(log), of_type(log, "play")
    assert [moment.text.split(",")[0] for moment in figures.missed] == ["Blue could have played 6♠ on 7♥"]
    assert figures.table()["Quickest reaction"][1] == f"{second['t'] - first['t']:.2f} s"


def test_unseen_stretches_are_on_the_timeline():
    scene = Scene()
    log = scene.log(
        wait=5, spoil=lambda seen: seen if not 0 < seen.t - scene.began < 3 else type(seen)(seen.t, [], seen.arms)
    )
    (unseen,) = (moment for moment in moments(log, ("A", "B")) if moment.group == "unseen")
    assert unseen.until - unseen.t == pytest.approx(3, abs=0.2)
