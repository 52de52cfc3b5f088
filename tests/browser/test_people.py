"""A player is a person: head starts, renaming and deleting, on the page."""

import json
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from referee.cli.report import report
from referee.judge import events
from referee.live.cameras import no_camera
from referee.review.logged_match import read_match
from referee.rules.house import Rules
from referee.storage.regulars import Regulars
from referee.storage.settings import Settings, remember, remembered
from tests.helpers.browsing import fits, pages_in
from tests.helpers.command import until
from tests.helpers.evening import SimulatedCamera, evening
from tests.helpers.samples import start_of_the_demo
from tests.helpers.scene import Scene
from tests.helpers.written import Written, a_round

pytestmark = pytest.mark.slow


@pytest.fixture
def open_page(browser):
    yield from pages_in(browser)


def won(home, name, players, *lines):
    Written(players=players).write(*lines).play_out().write(events.MatchEnd(player=0, sure=True)).save(
        folder := home / "matches" / name
    )
    report(folder, None, clips=False)
    return folder


def test_a_head_start_stays_with_its_player(open_page, networks):
    camera = SimulatedCamera(Scene().sightings())
    with evening(camera, networks, None, Settings(players=("Ann", "Bo"))) as (session, address):
        camera.run_to(0.5)
        page = open_page(address + "#set-up")
        page.select_option("[name=ahead]", "Ann")
        page.fill("[name=ahead_cards]", "20")
        page.press("[name=ahead_cards]", "Tab")
        until(lambda: remembered() and remembered().rules.first_deal == (20, 32))
        fits(page, "head-start")
        page.click("#swap")
        until(lambda: (remembered().players, remembered().rules.first_deal) == (("Bo", "Ann"), (32, 20)))
        page.get_by_text("More rules").click()
        page.get_by_role("button", name="pairs").click()
        until(lambda: remembered().rules.claim == "pick")
        expect(page.locator("[name=ahead]")).to_have_value("Ann")
        page.click("[href='#play']")
        expect(page.locator("#first-deal [name=second]")).to_have_value("20")
        assert session.link.snapshot.state.held == (32, 20)


def test_a_mistyped_name_is_merged_and_a_matchs_names_are_swapped(open_page, networks, home):
    mistyped, right = won(home, "a", ("An", "Bo")), won(home, "b", ("Ann", "Bo"))
    settings = Settings(players=("Bo", "An"), hints="An", rules=Rules(first_deal=(30, 22)))
    with evening(no_camera(), networks, None, settings) as (_, address):
        page = open_page(address + "standings?player=An")
        page.fill("[name=to]", "Bo")
        page.get_by_role("button", name="Rename").click()
        expect(page.locator("#notices")).to_contain_text("not one person")
        page.fill("[name=to]", "Ann")
        page.get_by_role("button", name="Rename").click()
        expect(page.locator("#record")).to_contain_text("Won 2")
        until(lambda: "Ann plays Bo" in (mistyped / "events.csv").read_text("utf-8"))

        page.goto(address + "matches/b/report.html")
        page.get_by_role("button", name="Put something right").click()
        page.select_option("[name=id]", "0")
        fits(page, "names")
        page.get_by_role("button", name="Swap the names").click()
        expect(page.locator("h1")).to_contain_text("Bo wins")
    kept = remembered()
    assert (kept.players, kept.hints, kept.rules.first_deal) == (("Bo", "Ann"), "Ann", (30, 22))
    assert read_match(right).players == ("Bo", "Ann")


def test_a_deleted_player_is_nowhere(open_page, networks, home, tmp_path):
    won(home, "hers", ("Zelda", "Bo"))
    others = won(
        home, "only set up for her", ("Zelda", "Bo"), events.SettingsChanged(rules=Rules(), players=("Cy", "Di"))
    )
    remember(settings := Settings(players=("Bo", "Zelda"), hints="Zelda"))
    Regulars(on_disk=True).add(["ZELDA", "Bo"])
    (home / "cache" / "standings").mkdir(parents=True)
    (home / "cache" / "standings" / "of an earlier release.json").write_text("Zelda")
    with evening(no_camera(), networks, None, settings) as (session, address):
        until(session.announcer.ready.is_set)
        for seconds in (50, 49):
            urlopen(address + "review?name=a.mp4", start_of_the_demo(tmp_path / f"{seconds}.mp4", seconds).read_bytes())
        page = open_page(address + "standings?player=Zelda")
        page.click("#delete-player")
        expect(page.locator("#players")).to_contain_text("Cy")
        shown = [urlopen(address + route).read() for route in ("set-up", "review-terms", "jobs", "matches")]
        shown.append(urlopen(address + "poll", b'{"now": true}').read())
        shown += [path.read_bytes() for path in home.rglob("*") if path.is_file()]
        assert not [text for text in shown if b"zelda" in text.lower()]
        assert list(home.rglob("*.mp4")) == []
    assert (read_match(others).players, "Cy plays Di" in (others / "events.csv").read_text("utf-8")) == (
        ("Cy", "Di"),
        True,
    )


def test_a_video_that_is_sent_twice_is_one_match_and_its_card_goes_with_it(open_page, networks, tmp_path):
    with evening(no_camera(), networks, tmp_path / "out") as (_, address):
        page = open_page(address + "review.html")
        page.set_input_files("#file", video := start_of_the_demo(tmp_path / "a.mp4", 0.3))
        expect(page.locator(".job")).to_contain_text("Done")
        page.fill("#first", "Ann")
        page.set_input_files("#file", video)
        page.get_by_role("button", name="Replace that review").click()
        expect(page.locator(".job")).to_have_count(1)
        expect(page.locator(".job")).to_contain_text("Done")
        (match,) = json.load(urlopen(address + "matches"))["matches"]
        assert match["players"] == ["Ann", "Red"]
        urlopen(address + "delete-match", json.dumps({"name": match["name"]}).encode())
        expect(page.locator(".job")).to_have_count(0)
    assert list(tmp_path.glob("out/*/")) == []


def test_a_count_that_is_cleared_is_not_saved(open_page, networks, home):
    a_round().save(folder := home / "matches" / "a")
    with evening(no_camera(), networks, None) as (_, address):
        page = open_page(address + "matches/a/report.html")
        page.get_by_role("button", name="Put something right").click()
        page.fill("[name=first]", "")
        page.get_by_role("button", name="Save the change").click()
        expect(page.locator("#correct-dialog .trouble")).to_have_text("Give both counts.")
    assert read_match(folder).lines[-1].type == "next_deal"
