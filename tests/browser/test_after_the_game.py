"""Review, disputes and standings on the page, in a real browser."""

import threading
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from referee.cli.report import report as write_report
from referee.judge import events
from referee.live import commands
from referee.live.cameras import no_camera
from referee.media.frame import Frame
from referee.media.photo import read_photo
from referee.media.video import Video
from referee.rules.house import PRESETS
from referee.storage.settings import Settings
from referee.storage.sightings_file import read_sightings
from referee.web import uploads
from referee.web.jobs import Jobs
from simulation.film import write_video
from tests.helpers.browsing import fits, pages_in
from tests.helpers.command import until
from tests.helpers.evening import SimulatedCamera, evening
from tests.helpers.logs import log_of, of_type, plays
from tests.helpers.samples import FOUL, PHOTOS, start_of_the_demo
from tests.helpers.scene import Scene
from tests.helpers.written import Written, a_round

NAME = "=1+1<b>"
DROP = """(text) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "../<b>notes.mp4"));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture
def open_page(browser):
    yield from pages_in(browser)


@pytest.fixture
def matches(tmp_path):
    return tmp_path / "matches"


@pytest.fixture
def site(networks, matches):
    """The session and the address of a referee that has no camera."""
    settings = Settings(players=("Al", NAME), rules=replace(PRESETS["family"], race_window=0.7))
    with evening(no_camera(), networks, matches, settings) as running:
        yield running


def followed(page, link):
    """The tab that a link opens."""
    with page.context.expect_page() as opened:
        link.click()
    opened.value.on("dialog", lambda dialog: dialog.accept())
    return opened.value


def saved(page, control, path):
    with page.expect_download(timeout=120_000) as download:
        control.click()
    download.value.save_as(path)
    return path


def press(page, text):
    page.get_by_role("button", name=text, exact=True).click()


def kept_in(matches):
    """All but the log of the match on the table."""
    return sorted(path.name for path in matches.rglob("*") if path != matches / "events.jsonl")


@pytest.mark.slow
def test_a_video_goes_from_the_page_to_a_report_a_dispute_and_the_standings(site, open_page, matches, tmp_path):
    main = open_page(site[1] + "#matches")
    page = followed(main, main.get_by_role("link", name="Review a video"))
    expect(page.locator("#second")).to_have_value(NAME)
    page.set_input_files("#file", start_of_the_demo(tmp_path / "IMG 1.mp4", FOUL["t"] + 2))
    expect(page.locator(".job output")).to_contain_text("Working: ")
    fits(page, "review")
    expect(main.locator("#past li").first).to_contain_text("IMG 1.mp4", timeout=400_000)
    fits(main, "matches-and-reviews")
    (folder,) = (log.parent for log in matches.glob("*/events.jsonl"))
    assert log_of(folder)[0]["rules"]["race_window"] == 0.7

    report = followed(page, page.get_by_role("link", name="Open the report"))
    foul, fouls = report.locator("#calls .foul"), report.locator("#figures tr", has_text="Fouls").locator("td")
    expect(foul).to_contain_text(NAME)
    expect(fouls).to_have_text(["0", "1"])
    foul.get_by_role("button", name="Why?").click()
    expect(report.locator("#why p")).to_contain_text("% sure when I called it")
    report.get_by_text("My working").click()
    expect(report.locator("#why pre")).to_be_visible()
    expect(report.locator("#why")).to_contain_text("It was a foul: it did not fit.")
    fits(report, "why")
    press(report, "Close")
    foul.get_by_role("button", name="Dispute").click()
    report.fill("[name=reason]", NAME)
    fits(report, "dispute")
    press(report, "Overrule the call")
    expect(foul.locator("mark")).to_have_text("overruled")
    expect(fouls).to_have_text(["0", "0"])
    expect(report.locator("#chart .sign.foul")).to_have_count(0)
    foul.scroll_into_view_if_needed()
    report.wait_for_function("() => [...document.images].filter((image) => image.naturalWidth).length == 2")

    press(report, "Put something right")
    press(report, "Something you missed")
    report.select_option("[name=add]", "match_end")
    report.select_option("[name=player]", "1")
    press(report, "Add it")
    expect(report.locator("h1")).to_have_text(f"{NAME} wins the match corrected")
    expect(report.get_by_role("button", name="Undo")).to_have_count(2)  # the page's script has run again

    spreadsheet = saved(report, report.get_by_role("link", name="Save as CSV"), tmp_path / "a.csv").read_text("utf-8")
    assert ("the call is overruled" in spreadsheet, ",=1" in spreadsheet, ",foul," in spreadsheet) == (
        True,
        False,
        False,
    )
    shared = saved(report, report.locator("#share"), tmp_path / "a.html").read_text("utf-8")
    assert ("<mark>overruled" in shared, "data:video/mp4" in shared, "<b>" in shared) == (True, True, False)
    for text, name in (("Make the annotated video", "a.mp4"), ("Make a test case", "a.npz")):
        press(report, text)
        expect(report.locator(".job a")).to_be_visible(timeout=400_000)
        saved(report, report.locator(".job a"), tmp_path / name)
        press(report, "Dismiss")
        expect(report.locator(".job")).to_have_count(0)
    assert Video(tmp_path / "a.mp4").seconds == pytest.approx(FOUL["t"] + 2, abs=0.3)
    assert ("play", 1, FOUL["card"], FOUL["pile"]) in plays(read_sightings(tmp_path / "a.npz").truth)
    assert report.locator("b").count() == main.locator("#past b").count() == 0

    report.get_by_role("link", name="Standings").click()
    winner = report.locator("#players tr").nth(1)
    expect(winner.locator("th")).to_have_text(f"{NAME} 1 corrected")
    expect(winner.locator("td").nth(1)).to_have_text("1")
    fits(report, "standings")
    winner.get_by_role("link").click()
    expect(report.locator("h1")).to_have_text(NAME)
    expect(report.locator("#appearances")).to_contain_text("won corrected")
    fits(report, "player")
    report.click("#delete-player")
    expect(report.locator("#players")).to_contain_text("No match has been played")
    assert kept_in(matches) == []


@pytest.mark.slow
def test_a_video_that_cannot_be_used_is_explained_and_leaves_nothing(site, open_page, matches, tmp_path, monkeypatch):
    page = open_page(site[1] + "review.html")
    expect(page.locator("#choose")).to_be_visible()
    page.evaluate(DROP, "Dear diary" * 99)
    expect(page.locator(".job")).to_contain_text("notes.mp4 is not a video")
    assert str(matches) not in page.inner_text(".job")
    press(page, "Dismiss")

    picture = read_photo(PHOTOS / "table-01.jpg")
    write_video((Frame(n / 30, picture) for n in range(9)), tmp_path / "rummy.mp4", picture.shape[1::-1])
    page.set_input_files("#file", tmp_path / "rummy.mp4")
    expect(page.locator(".job")).to_contain_text("no Spit table in rummy.mp4")
    expect(page.locator(".job ul")).to_contain_text("I see cards")
    page.wait_for_function("() => document.querySelector('.job img').naturalWidth > 400")
    fits(page, "no-table")
    press(page, "Dismiss")

    page.set_input_files("#file", start_of_the_demo(tmp_path / "long.mp4", 50))
    expect(page.locator(".job output")).to_contain_text("Working: ")
    press(page, "Cancel")
    expect(page.locator(".job")).to_have_count(0)
    until(lambda: kept_in(matches) == [])

    monkeypatch.setattr(uploads, "MOST_BYTES", 500)
    page.evaluate(DROP, "Dear diary" * 99)
    expect(page.locator("#notices")).to_contain_text("is over")
    monkeypatch.setattr(uploads, "SPARE_BYTES", 10**18)
    page.evaluate(DROP, "Dear diary")
    expect(page.locator("#notices")).to_contain_text("There is no room")
    assert kept_in(matches) == []


@pytest.mark.slow
def test_a_video_that_is_picked_on_the_phone_joins_the_matches(site, browser, open_page, tmp_path):
    session, address = site
    session.link.ask(commands.UsePhone())
    phone = browser.new_context(ignore_https_errors=True).new_page()
    phone.goto(session.link.snapshot.phone.address)
    expect(phone.locator("#send-video")).to_be_visible()
    phone.set_input_files("#video-file", start_of_the_demo(tmp_path / "VID_7.mp4", 1))
    expect(phone.locator("#video-news")).to_contain_text("has arrived")
    listed = open_page(address + "#matches").locator("#past li")
    expect(listed).to_contain_text(f"Al v {NAME}")
    expect(listed).to_contain_text("VID_7.mp4")


@pytest.mark.slow
def test_the_match_on_the_table_is_disputed_through_the_referee_and_cannot_be_deleted(networks, open_page, matches):
    scene = Scene()
    camera = SimulatedCamera(scene.run(scene.blue.play(1, 0)).wait(2).sightings())
    with evening(camera, networks, matches) as (session, address):
        camera.run_to()
        report = open_page(address + "matches/matches/report.html")
        report.locator("#calls").get_by_role("button", name="Why?").click()
        expect(report.locator("#why")).to_contain_text("was not kept")
        press(report, "Close")
        report.locator("#calls").get_by_role("button", name="Dispute").click()
        press(report, "Overrule the call")
        expect(report.locator("#calls mark")).to_have_text("overruled")
        assert session.link.snapshot.state.outstanding == ()
        press(report, "Undo")
        expect(report.locator("#calls mark")).to_have_count(0)
        page = open_page(address + "standings?player=Blue")
        page.click("#delete-player")
        expect(page.locator("#notices")).to_contain_text("start a new match first")
    assert len(of_type(log_of(matches), "correction")) == 2


@pytest.mark.slow
def test_files_in_a_matchs_folder_follow_a_dispute_and_go_with_it_but_not_the_users_own(site, open_page, matches):
    foul = a_round().save(folder := matches / "old").only("foul")
    write_report(folder, None, clips=False)
    (folder / "notes.txt").write_text("mine")
    page = open_page(site[1] + "#matches")
    page.request.post(site[1] + "dispute", data={"match": "old", "id": foul.id, "changes": {"overruled": True}})
    until(lambda: "<mark>overruled" in "".join(path.read_text("utf-8") for path in folder.glob("report.html")))
    until(lambda: not list(folder.glob(".draft*")))
    press(page, "Delete the match")
    expect(page.locator("#past")).to_contain_text("None yet")
    assert kept_in(matches) == ["notes.txt", "old"]


def test_a_job_gives_way_to_a_round_on_the_table():
    log = Written().log
    link = SimpleNamespace(snapshot=SimpleNamespace(state=log.state, events=log.lines, now=log.now, from_camera=True))
    jobs, done = Jobs(link), threading.Event()
    jobs.start(job := jobs.new("A video"), done.set)
    until(lambda: job.state == "giving way")
    assert not done.is_set()
    log.write(events.Break(type="pause"))
    link.snapshot.state = log.state
    until(done.is_set)
    jobs.close()


@pytest.mark.slow
def test_a_finished_review_waits_while_its_files_cannot_be_moved(open_page, site, matches, tmp_path, monkeypatch):
    held = threading.Event()
    held.set()
    rename = Path.rename

    def as_windows_does(path, to):
        if held.is_set() and path.name == "video.mp4":
            raise PermissionError(13, "The process cannot access the file")
        return rename(path, to)

    monkeypatch.setattr(Path, "rename", as_windows_does)
    page = open_page(f"{site[1]}review.html")
    page.set_input_files("#file", start_of_the_demo(tmp_path / "game.mp4", 4))
    expect(page.locator("#jobs")).to_contain_text("I keep trying to save it")
    held.clear()
    expect(page.get_by_role("link", name="Open the report")).to_be_visible()
    assert len(list(matches.glob("*/video.mp4"))) == 1
