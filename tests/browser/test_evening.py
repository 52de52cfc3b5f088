"""An evening on the page, in a real browser. The sightings are simulated, so no network reads a card."""

import json
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from referee.judge import events
from referee.live import commands
from referee.media.recording import recordings_in
from referee.rules.house import PRESETS
from referee.storage.archive import Archive
from referee.storage.logfile import read_log
from referee.storage.settings import Settings, remembered
from tests.helpers.browsing import fits, pages_in
from tests.helpers.command import until
from tests.helpers.evening import SimulatedCamera, evening
from tests.helpers.logs import counts_asked, log_of, of_type
from tests.helpers.samples import ODD_NAME
from tests.helpers.scene import Scene, nearly_out
from tests.helpers.written import Written, a_round

pytestmark = pytest.mark.slow


@pytest.fixture
def open_page(browser):
    yield from pages_in(browser)


def a_few_seconds():
    return SimulatedCamera(Scene().wait(1).sightings())


def size_of(page, selector):
    return page.locator(selector).evaluate("(node) => parseFloat(getComputedStyle(node).fontSize)")


def test_the_key_that_overruled_a_foul_undoes_that_although_another_has_followed(open_page, networks, tmp_path):
    scene = Scene()
    first_called = scene.run(scene.blue.play(1, 0)).wait(1.5).stage.t
    camera = SimulatedCamera(scene.run(scene.red.play(2, 1)).wait(1.5).sightings())

    def fouls():
        return [str(event.card) for event in read_log(tmp_path).events if event.type == "foul"]

    with evening(camera, networks, tmp_path) as (_, address):
        page = open_page(address)
        camera.run_to(first_called)
        expect(page.locator("#overrule")).to_contain_text("Overrule Blue's 9♠ on 7♣")
        page.keyboard.press("o")
        until(lambda: fouls() == [])
        camera.run_to()
        expect(page.locator("#overrule-newer")).to_have_text("Overrule Red's 10♥ on 2♦")
        expect(page.locator("#overrule")).to_contain_text("Undo: reinstate Blue's 9♠ on 7♣")
        fits(page, "two-fouls")
        page.keyboard.press("o")
        until(lambda: fouls() == ["9S", "10H"])
        expect(page.locator("#overrule")).to_contain_text("Overrule Red's 10♥ on 2♦")
        expect(page.locator("#overrule-newer")).to_be_hidden()


def test_a_result_is_read_from_across_the_room_and_its_slap_is_replayed_and_overruled(open_page, networks, tmp_path):
    scene = nearly_out()
    scene.run(scene.blue.play(4, 0)).wait(0.3).run(scene.slap(0, 1), scene.slap(1, 1, delay=0.3)).wait(3)
    camera = SimulatedCamera(scene.sightings())
    with evening(camera, networks, tmp_path) as (session, address):
        page = open_page(address)
        camera.run_to(scene.began)
        expect(page.locator("#ahead")).to_have_text("Blue v Red")
        expect(page.locator("#headlines")).not_to_contain_text("26")
        assert page.evaluate("wakeLocks") == 1

        camera.rate = 12
        expect(page.locator("#slow")).to_contain_text("Slow camera: 12 pictures a second")
        fits(page, "slow")
        camera.rate = 30
        expect(page.locator("#slow")).to_be_hidden()

        camera.run_to()
        expect(page.locator("#rounds tr")).to_have_count(2)
        fewest = min(held := session.link.snapshot.state.held)
        expect(page.locator("#ahead")).to_contain_text(("Blue", "Red")[held.index(fewest)])
        expect(page.locator("#cards-held")).to_contain_text(str(fewest))
        fits(page, "result")
        largest = min(size_of(page, part) for part in ("#status", "#ahead"))
        assert largest > 48 > max(size_of(page, part) for part in ("#cards-held", "#rounds", "#history"))

        page.keyboard.press("r")
        expect(page.locator("#arrivals canvas")).to_have_count(2)
        fits(page, "slap")
        page.keyboard.press("o")
        expect(page.locator("#overrule")).to_contain_text("Undo: give the slap back to Blue")
        assert session.link.snapshot.state.held[0] > held[0]
        page.keyboard.press("o")
        until(lambda: session.link.snapshot.state.held == held)


def test_the_space_bar_asks_for_a_count_the_moment_a_replay_is_closed(open_page, networks, tmp_path):
    close_and_press = """(dialog) => {
      dialog.close();
      document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: " ", bubbles: true }));
    }"""  # in one go, so that the browser cannot draw between the two
    camera = a_few_seconds()
    with evening(camera, networks, tmp_path) as (_, address):
        page = open_page(address)
        camera.run_to()
        expect(page.locator("#ahead")).to_have_text("Blue v Red")
        page.keyboard.press("r")
        expect(page.locator("#run")).to_be_focused()
        page.locator("#replay-dialog").evaluate(close_and_press)
        until(lambda: counts_asked(tmp_path))


def test_the_first_deal_of_a_session_is_asked_about_and_the_next_matchs_is_not(open_page, networks, tmp_path):
    scene = Scene().wait(3)
    camera = SimulatedCamera(scene.sightings())
    with evening(camera, networks, tmp_path) as (session, address):
        page = open_page(address)
        camera.run_to(scene.began)
        expect(page.locator("#first-deal [name=second]")).to_have_value("26")
        fits(page, "first-deal")
        page.fill("#first-deal [name=first]", "18")
        page.click("#first-deal button")
        expect(page.locator("#first-deal")).to_be_hidden()
        assert (session.link.snapshot.state.held, session.link.snapshot.state.exact) == ((18, 34), True)
        session.link.ask(commands.Rematch())
        assert session.link.snapshot.state.certainty == "known"


def test_a_doubt_stays_out_of_the_way_and_can_be_replayed_and_made_a_foul(open_page, networks, tmp_path):
    scene = Scene()
    camera = SimulatedCamera(scene.run(scene.blue.play(1, 0)).wait(2).sightings())
    with evening(camera, networks, tmp_path) as (session, address):
        page = open_page(address)
        camera.run_to(scene.began)
        session.match.judge.see_poorly("small_cards")  # so that it dare not accuse anyone
        camera.run_to()
        expect(page.locator("#doubt-count")).to_have_text("1 moment I wasn't sure of")
        expect(page.get_by_text("may not have fitted")).to_be_hidden()
        page.click("#doubt-count")
        fits(page, "doubt")
        page.click("#doubt-list button:text('Replay')")
        expect(page.locator("#replay-text")).to_contain_text("Blue's 9♠ may not have fitted on 7♣")
        expect(page.locator("#arrivals figcaption")).to_have_text(["Before", "After"])
        fits(page, "doubt-replay")
        page.locator("#replay-verdicts").get_by_role("button", name="It was a foul").click()
        expect(page.locator("#call")).to_contain_text("Stop!")
        expect(page.locator("#history .foul")).to_contain_text("(corrected)")
        expect(page.locator("#doubts")).to_be_hidden()


def test_every_kind_of_correction_is_made_on_the_page(open_page, networks, tmp_path):
    log = Written().play_out().claim().write(events.Doubt(reason="no_slap_seen")).end_round().save(tmp_path)

    def form(tab, which=None, **fields):
        page.click("#correct")
        page.get_by_role("button", name=tab).click()
        if which:
            page.select_option("#correct-dialog [name=id]", str(which.id))
        for name, value in fields.items():
            control = page.locator(f"#correct-dialog [name={name}]")
            (control.select_option if name in ("add", "player", "pile") else control.fill)(str(value))

    def press(button):
        """Returns the changes that were logged."""
        before = len(of_type(log_of(tmp_path), "correction"))
        page.locator("#correct-dialog").get_by_role("button", name=button, exact=True).first.click()
        page.wait_for_function("() => !document.querySelector('#correct-dialog[open]:not(:has(.warnings))')")
        return until(lambda: of_type(log_of(tmp_path), "correction")[before:])[0]["changes"]

    def made(button):
        changes = press(button)
        page.keyboard.press("Escape")  # any warning
        return changes

    with evening(SimulatedCamera(), networks, tmp_path, resumed=tmp_path) as (session, address):
        page = open_page(address)

        # After a slap that nobody saw, the form opens on adding it.
        expect(page.locator("#history")).to_contain_text("couldn't see the slap")
        page.keyboard.press("c")
        expect(page.locator("#correct-dialog [name=add]")).to_have_value("slap")
        page.select_option("#correct-dialog [name=player]", label="Red")
        page.select_option("#correct-dialog [name=pile]", label="on Blue's right (2♦ on top, about 1 card)")
        page.fill("#correct-dialog [name=reason]", "We all saw it")
        fits(page, "correct-missed")
        assert made("Add it") == {"add": "slap", "player": 1, "pile": 1}
        assert (session.link.snapshot.state.held, log_of(tmp_path)[-1]["reason"]) == ((16, 36), "We all saw it")

        # A change that makes the game impossible is warned of, and can be taken back there and then.
        form("A card or a call", log.card("QS"), card="Queen of Harts")
        page.get_by_role("button", name="Save the change").click()
        expect(page.locator("#correct-dialog .trouble")).to_contain_text("is not a card")
        page.fill("#correct-dialog [name=card]", "king of spades")
        fits(page, "correct-card")
        assert press("Save the change") == {"card": "KS"}
        expect(page.locator("#correct-dialog .warnings")).to_contain_text("K♠")
        fits(page, "correct-warning")
        assert made("Undo it") == {"undone": True}

        form("A card or a call", log.only("foul"))
        assert made("Overrule the call") == {"overruled": True}
        form("A card or a call", log.only("foul"))
        assert made("Reinstate the call") == {"overruled": False}
        form("A card or a call", log.card("8H"), player=1, pile=1)
        assert made("Save the change") == {"player": 1, "pile": 1}
        form("A card or a call", log.card("7H"))
        assert made("It never happened") == {"removed": True}
        form("Something you missed", log.card("2D"), add="tableau_foul", player=1, card="4h", on="9c", at="0:05")
        assert made("Add it") == {"add": "foul", "player": 1, "card": "4H", "on": "9C", "at": 5}
        form("Undo a correction")
        fits(page, "correct-undo")
        expect(page.locator("#correct-dialog li").first).to_contain_text("0:05 Added")
        assert made("Undo") == {"undone": True}

        form("the counts", log.only("round_end"), first=0)
        fits(page, "correct-counts")
        assert made("Save the change") == {"cards": [0, 52]}
        expect(page.locator("#ahead")).to_have_text("Blue wins!")
        fits(page, "winner")
        form("the winner", player="draw")
        assert made("Save the change") == {"draw": True}
        expect(page.locator("#ahead")).to_have_text("A draw")
        page.click("#rematch")
        expect(page.locator("#ahead")).to_have_text("Blue v Red")


def test_a_change_in_one_tab_leaves_the_others_changes_alone(open_page, networks, tmp_path):
    with evening(SimulatedCamera(), networks, tmp_path) as (session, address):
        first, stale = open_page(address + "#set-up"), open_page(address + "#set-up")
        expect(stale.locator("[name=player0]")).to_have_value("Blue")
        stale.route("**/poll", lambda _: None)  # it hears nothing more, like a tab that the browser has put to sleep
        first.fill("[name=player0]", "Ann")
        first.uncheck("[name=wrap]")
        until(lambda: session.link.snapshot.state.players[0] == "Ann" and not session.link.snapshot.state.rules.wrap)
        stale.select_option("[name=mode]", "strict")
        stale.select_option("[name=claim]", "pick")
        stale.click("#start")
        expect(stale.locator("#play-screen")).to_be_visible()
        expect(first.locator("[name=claim]")).to_have_value("pick")
        expect(first.locator("[name=mode]")).to_have_value("strict")
        state = session.link.snapshot.state
    assert (state.players, state.rules) == (("Ann", "Red"), replace(PRESETS["family"], wrap=False, claim="pick"))
    assert (remembered().players, remembered().rules, remembered().mode) == (state.players, state.rules, "strict")


def test_coaching_and_hints_are_chosen_at_set_up(open_page, networks, tmp_path):
    with evening(a_few_seconds(), networks, tmp_path, Settings(players=(ODD_NAME, "Bo"))) as (session, address):
        page = open_page(address + "#set-up")
        page.check("[name=coach]")
        page.select_option("[name=hints]", label=ODD_NAME)
        until(lambda: (session.preferences.settings.coach, session.preferences.settings.hints) == (True, ODD_NAME))
        page.reload()
        expect(page.locator("[name=hints]")).to_have_value(ODD_NAME)
        fits(page, "set-up-coaching")
        page.select_option("[name=hints]", label="nobody")
        until(lambda: session.preferences.settings.hints is None)


def test_the_next_players_are_picked_from_those_who_have_played(open_page, networks, tmp_path, home):
    (home / "players.json").write_text(json.dumps([ODD_NAME, "Typo"]))
    handicap = Settings(players=("Ann", "Bo"), rules=replace(PRESETS["family"], first_deal=(24, 28)))
    with evening(camera := a_few_seconds(), networks, tmp_path, handicap) as (session, address):
        page = open_page(address)
        camera.run_to()
        expect(page.locator("#status")).to_have_text("Playing")
        page.keyboard.press("n")
        expect(page.locator("#names0 button")).to_have_text(["Ann", "Bo", ODD_NAME, "Typo"])
        expect(page.locator("#ends-match")).to_be_visible()
        page.check("[name=forgetting]")
        page.locator("#names0 button", has_text="Typo").click()
        expect(page.locator("#names1 button")).to_have_count(3)
        page.uncheck("[name=forgetting]")
        page.locator("#names0 button", has_text="Bo").first.click()
        fits(page, "next-players")
        page.get_by_role("button", name="Start the match").click()
        expect(page.locator("#ahead")).to_have_text("Bo v Ann")
        assert session.link.snapshot.state.held == (28, 24)
        expect(page.locator("#next-dialog")).to_be_hidden()  # the new match can show before the dialog has closed

        page.keyboard.press("n")
        page.locator("#names1 button", has_text="Zoë").click()
        page.get_by_role("button", name="Start the match").click()
        expect(page.locator("#ahead")).to_have_text(f"Bo v {ODD_NAME}")
        assert (session.link.snapshot.state.held, page.locator("#play-screen b").count()) == ((26, 26), 0)
    assert (read_log(tmp_path).state.players, read_log(tmp_path).state.ended) == (("Ann", "Bo"), "abandoned")
    assert json.loads((home / "players.json").read_text()) == ["Bo", ODD_NAME, "Ann"]


def test_an_unfinished_match_is_offered_and_taken_up_only_when_asked(open_page, networks, tmp_path):
    a_round().write(events.Live()).save(tmp_path)
    before, others = log_of(tmp_path), Settings(players=("Cy", "Di"))
    with evening(SimulatedCamera(), networks, tmp_path, others, offer=Archive(tmp_path).unfinished()) as (_, address):
        page = open_page(address)
        expect(page.locator("#offer")).to_contain_text("in round 2. Blue leads.")
        fits(page, "offer")
        page.click("#decline")
        expect(page.locator("#status")).to_have_text("Deal the cards")
        expect(page.locator("#ahead")).to_have_text("Cy v Di")
        assert (log_of(tmp_path), Archive(tmp_path).unfinished().folder) == (before, tmp_path)

    with evening(SimulatedCamera(), networks, tmp_path, others, offer=Archive(tmp_path).unfinished()) as (_, address):
        page = open_page(address)
        page.click("#resume")
        expect(page.locator("#status")).to_have_text("Deal round 2")
        expect(page.locator("#ahead")).to_have_text("Blue leads")
        expect(page.locator("#offer")).to_be_hidden()
    assert [event["type"] for event in log_of(tmp_path)[len(before) :]] == ["restart", "end"]
    assert [path.name for path in tmp_path.iterdir()] == ["events.jsonl"]


def test_recording_is_switched_on_the_page_and_goes_on_after_a_video_is_deleted(open_page, networks, tmp_path):
    with evening(camera := a_few_seconds(), networks, tmp_path) as (session, address):
        page = open_page(address)
        camera.run_to(1)
        assert recordings_in(tmp_path) == []
        page.click("#record")
        expect(page.locator("#privacy")).to_contain_text("Recording")
        camera.run_to(2)
        page.click("#record")
        expect(page.locator("#privacy")).to_have_text("Not recording")
        assert len(recordings_in(tmp_path)) == 1
        page.click("#record")
        expect(page.locator("#privacy")).to_contain_text("Recording")

        page.click("[href='#matches']")
        page.get_by_role("button", name="Delete the video").click()
        expect(page.locator("#notices")).to_contain_text("starts again with the next match")
        assert recordings_in(tmp_path) == []
        page.click("[href='#play']")
        page.click("#next-players")
        page.get_by_role("button", name="Start the match").click()
        expect(page.locator("#privacy")).to_contain_text("Recording")
        camera.run_to(3)
        following = session.link.snapshot.folder
    assert (following != tmp_path, len(recordings_in(following))) == (True, 1)


def test_the_board_ticks_off_the_cards_that_go_back_and_a_double_click_acts_once(open_page, networks, tmp_path):
    scene = Scene()
    ruled = scene.run(scene.blue.play(1, 0), scene.after(0.6, scene.red.play(2, 0))).wait(2).stage.t
    camera = SimulatedCamera(scene.run(scene.red.take_back(2, 0)).wait(1).sightings())
    with evening(camera, networks, tmp_path) as (_, address):
        page = open_page(address)
        camera.run_to(ruled)
        expect(page.locator("#going-back li")).to_have_text(["Red's 10♥", "Blue's 9♠"])
        camera.run_to()
        expect(page.locator("#going-back li")).to_have_text(["✓ Red's 10♥", "Blue's 9♠"])
        fits(page, "going-back")
        page.set_viewport_size({"width": 1280, "height": 800})
        assert page.locator("#history li span").first.bounding_box()["width"] > 200
        page.dblclick("#count")
        page.click("#pause")
        expect(page.locator("#status")).to_have_text("Paused")
        assert len(counts_asked(tmp_path)) == 1


def test_a_rehearsal_is_begun_in_set_up_and_can_be_left(open_page, networks, tmp_path):
    camera = SimulatedCamera(Scene().sightings())
    with evening(camera, networks, tmp_path) as (session, address):
        page = open_page(f"{address}#set-up")
        page.check("[name=own_count]")
        until(lambda: session.link.snapshot.settings.own_count)
        page.click("#try-table")
        expect(page.locator("#rehearsal-title")).to_contain_text("do only what I ask")
        # It speaks only as frames come, and these would all be gone before the page had been away from Set up for long.
        until(lambda: session.announcer.has_names and not session.presence.busy)
        camera.run_to()
        expect(page.locator("#call")).to_contain_text("Let's try me on your table")
        fits(page, "rehearsal")
        page.click("#leave-rehearsal")
        expect(page.locator("#rehearsal")).to_be_hidden()
