"""What the report says and shows: of logs written by hand, and of the bundled round in a real browser."""

import csv
import io
import shutil

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from referee.judge import events
from referee.judge.changes import Changes
from referee.judge.plain_events import from_plain
from referee.media.choice import DEMO
from referee.media.video import Video
from referee.review.logged_match import read_match
from referee.review.report import page as report
from referee.review.report.figures import Figures
from referee.review.report.footage import Footage
from referee.review.report.spreadsheet import events_csv
from referee.review.report.stills import still
from referee.review.report.timeline import moments, rounds
from referee.storage.correcting import correct_log
from referee.storage.logfile import LogFile
from referee.storage.match_files import delete_footage
from referee.vision.photos import uncovered_cards
from tests.helpers.command import referee
from tests.helpers.logs import log_of, of_type
from tests.helpers.samples import FOUL, ODD_NAME, ROOT, SLAP
from tests.helpers.scene import Scene
from tests.helpers.written import Written, a_round

TIME = "document.querySelector('#player video').currentTime"


def rows_of(folder):
    return list(csv.DictReader(io.StringIO(events_csv(read_match(folder)).decode("utf-8-sig"))))


def opened(browser, path, **options):
    """The page, and a list of its errors and of whatever it asks for outside its own folder."""
    page, trouble = browser.new_context(offline=True, **options).new_page(), []
    page.on("pageerror", trouble.append)
    page.on("request", lambda sent: sent.url.startswith((path.parent.as_uri(), "data:")) or trouble.append(sent.url))
    page.goto(path.as_uri())
    return page, trouble


@pytest.mark.slow
def test_beside_its_video_it_tells_the_story_and_seeks_steps_and_slows(browser, review):
    page, trouble = opened(browser, review / "report.html")
    expect(page.locator("h1")).to_have_text(f"{ODD_NAME} leads after 1 round")
    expect(page.locator("#calls .foul")).to_contain_text("7♠ is not one rank above or below A♣.")
    assert page.locator("b").count() == page.locator(".warning").count() == 0
    assert page.locator("#chart .line").count() == 2
    expect(page.locator("#timeline li.play").first).to_be_hidden()
    page.check("#plays")
    expect(page.locator("#timeline li.play").first).to_be_visible()

    expect(page.locator("#player")).to_be_visible()
    page.keyboard.press("s")
    page.click("#calls .slap .seek")
    page.keyboard.press(",")
    at = page.evaluate(TIME)
    assert at == pytest.approx(SLAP["t"] - 0.5, abs=1)
    page.keyboard.press(".")
    assert page.evaluate(TIME) == pytest.approx(at + 1 / 30, abs=0.005)
    assert page.evaluate("document.querySelector('#player video').playbackRate") == 0.25
    assert trouble == []


@pytest.mark.slow
@pytest.mark.parametrize("scripts_run", [True, False])
def test_alone_on_a_phone_it_is_complete(browser, review, tmp_path, scripts_run):
    shutil.copy(review / "report.html", tmp_path)
    phone = {"viewport": {"width": 390, "height": 800}, "java_script_enabled": scripts_run}
    page, trouble = opened(browser, tmp_path / "report.html", **phone)
    expect(page.locator("header")).to_contain_text(f"{read_match(review).played:%B %Y} · family rules")
    expect(page.locator("#player")).to_be_hidden()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    frame = page.locator("#calls .foul img").first
    assert 160 < frame.bounding_box()["width"] < 200
    frame.click()
    assert frame.bounding_box()["width"] == 390
    frame.click()
    assert frame.bounding_box()["width"] < 200
    if scripts_run:
        for button in page.locator("#calls .slower").all():
            button.click()
        clips = "[...document.querySelectorAll('#calls video')]"
        page.wait_for_function(f"() => {clips}.every((clip) => clip.currentTime > 0)")
        assert page.evaluate(f"{clips}.map((clip) => clip.duration)") == pytest.approx([3, 3], abs=0.2)
    assert trouble == []


def entry_for(kind, match):
    return next(entry for entry in report.entries_of(match) if entry.moment.type == kind)


@pytest.mark.slow
def test_before_shows_the_card_underneath_and_after_the_card_laid(review, networks):
    foul = entry_for("foul", read_match(review))
    before, after = (still(Footage.in_folder(review), shot) for shot in foul.exhibit.shots)
    assert before.t < foul.moment.t <= after.t
    for taken, card in ((before, FOUL["on"]), (after, FOUL["card"])):
        picture = cv2.imdecode(np.frombuffer(taken.jpeg, np.uint8), cv2.IMREAD_COLOR)
        assert card in [found.card for found in uncovered_cards(networks, picture, picture.shape[1] / 3)]


@pytest.mark.slow
def test_a_doubt_gets_frames_and_a_file_that_would_be_too_big_leaves_them_out_first(reviewed_copy, monkeypatch):
    play = of_type(log_of(reviewed_copy), "play")[0]
    doubt = events.Doubt(
        t=play["t"], decided=61, id=len(log_of(reviewed_copy)), reason="may_not_fit", target=play["id"]
    )
    LogFile(reviewed_copy / "events.jsonl").write([doubt])
    match, footage = read_match(reviewed_copy), Footage.in_folder(reviewed_copy)
    assert all(still(footage, shot).legible for shot in entry_for("doubt", match).exhibit.shots)
    whole = report.report_file(match, footage)  # a foul, a slap, three races and the doubt; two films of advice
    assert (whole.count("data:image/jpeg"), whole.count("data:video/mp4"), "left out" in whole) == (18, 7, False)
    monkeypatch.setattr(report, "MOST_BYTES", most := len(whole.encode()) - 1)
    cut = report.report_file(match, footage)
    assert (cut.count("data:image/jpeg"), cut.count("data:video/mp4"), "left out" in cut) == (15, 7, True)
    assert len(cut.encode()) < most


@pytest.mark.slow
def test_the_clips_and_the_annotated_video_follow_a_correction(tmp_path):
    def is_alarm():
        blue, _, red = next(Video(tmp_path / "annotated.mp4", 3).frames()).picture[4, -20]
        return red > 3 * int(blue)

    part = ("--from", FOUL["t"] - 2.4, "--to", FOUL["t"] + 2.2)
    referee("review", DEMO, *part, "--annotate", "--clips", "--out", tmp_path)
    assert is_alarm()
    assert Video(tmp_path / "clips" / "00m13s-foul.mp4").seconds == pytest.approx(4, abs=0.2)
    correct_log(tmp_path, of_type(log_of(tmp_path), "foul")[0]["id"], Changes(overruled=True))
    referee("report", tmp_path)
    assert not is_alarm()
    assert not (tmp_path / "clips").exists()
    blue, green, red = next(Video(tmp_path / "annotated.mp4", 3).frames()).picture.T.astype(int)
    assert np.sum((green > 190) & (red < 110) & (blue < 140)) > 500  # the cards are still outlined
    page = (tmp_path / "report.html").read_text("utf-8")
    assert (page.count("data:image/jpeg"), "<mark>overruled</mark>" in page, "round.mp4" in page) == (3, True, False)


@pytest.mark.slow
def test_deleting_the_footage_leaves_other_peoples_files(review, tmp_path):
    shutil.copytree(review, tmp_path, dirs_exist_ok=True)
    shutil.copy(DEMO, tmp_path / "clips" / "birthday.mp4")
    delete_footage(tmp_path)
    left = {path.name for path in tmp_path.rglob("*.*")}
    assert left == {"birthday.mp4", "events.jsonl", "events.csv", "trace.jsonl", "match-files.json"}


@pytest.mark.slow
def test_the_spreadsheet_has_every_event_and_runs_no_name(review):
    with (review / "events.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == len(log_of(review))
    assert {row["name"] for row in rows} == {"", ODD_NAME, "'=Al"}
    assert not any(cell.startswith("=") for row in rows for cell in row.values())
    assert all(len(row["text"].split()) > 1 for row in rows)


@pytest.mark.parametrize("log", sorted(ROOT.glob("fixtures/released/*/events.jsonl")), ids=lambda log: log.parent.name)
def test_every_row_of_a_released_log_says_something(log):
    assert all(len(row["text"].split()) > 1 for row in rows_of(log))
    assert "<h1>" in report.report_file(read_match(log), Footage(()))


def test_a_correction_says_what_changed(tmp_path):
    foul = a_round().save(tmp_path).only("foul")
    correct_log(tmp_path, foul.id, Changes(card="8C"), "look at the clip")
    told = rows_of(tmp_path)[-1]["text"]
    assert all(words in told for words in ("nine on a seven", "card was 8♣", "look at the clip"))


@pytest.mark.parametrize(
    ("changes", "mark"),
    [({"overruled": True}, "overruled"), ({"card": "8C"}, "overruled"), ({"removed": True}, "removed")],
)
def test_a_call_that_no_longer_stands_is_kept_and_marked(tmp_path, changes, mark):
    foul = a_round().save(tmp_path).only("foul")
    correct_log(tmp_path, foul.id, Changes(**changes))
    entry = report.entries_of(read_match(tmp_path))[0]
    assert (entry.moment.event.id, entry.moment.mark) == (foul.id, mark)
    assert "nine on a seven" in entry.moment.text
    assert entry.exhibit.clip is not None


def test_doubts_name_the_player_and_the_card(tmp_path):
    lost = events.Doubt(reason="lost_card", player=0, card="4H")
    Written().lay("doubted", 1, "KD", 1).write(lost).save(tmp_path)
    first, second = (entry.moment.text for entry in report.entries_of(read_match(tmp_path)))
    assert "Red's K♦ may not have fitted on 2♦" in first
    assert second == "I lost sight of Blue's 4♥."


def test_an_inferred_card_is_said_to_be(tmp_path):
    unseen = events.Play(player=1, card="8?", pile=0, on="7C", inferred=True)
    Written().write(unseen).lay("foul", 0, "KS", 0).save(tmp_path)
    (foul,) = report.entries_of(read_match(tmp_path))
    assert "The card underneath, an eight whose suit was not seen, was inferred" in foul.exhibit.note
    assert "inferred" in rows_of(tmp_path)[-2]["text"]


def test_an_ending_that_was_not_seen_is_told_from_a_jam():
    jam = Written().write(events.Claimed(cleared=None, claim="slap", player=None)).end_round()
    told = [rounds(written.log.lines)[0].out_first for written in (Written().end_round(), jam, a_round())]
    assert told == ["not seen", "neither: a jam", "Blue"]


def test_a_reaction_runs_from_the_other_players_card():
    scene = Scene(red="JD JC 10H 10S 7H")
    log = scene.wait(2).run(scene.blue.play(0, 0)).run(scene.red.play(4, 0)).wait(4).run(scene.spit()).log()
    figures, (first, second) = Figures(list(map(from_plain, log))), of_type(log, "play")
    assert figures.table()["Quickest reaction"][1] == f"{second['t'] - first['t']:.2f} s"


def test_unseen_stretches_are_on_the_timeline(tmp_path):
    scene = Scene()
    log = scene.log(
        wait=5, spoil=lambda seen: seen if not 0 < seen.t - scene.began < 3 else type(seen)(seen.t, [], seen.arms)
    )
    LogFile(tmp_path / "events.jsonl").write(map(from_plain, log))
    (unseen,) = (moment for moment in moments(read_match(tmp_path)) if moment.group == "unseen")
    assert unseen.until - unseen.t == pytest.approx(3, abs=0.2)
