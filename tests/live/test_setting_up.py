"""Advice, calibrations, remembered settings, and the commands around them."""

import json
from dataclasses import replace
from pathlib import Path
from urllib.request import urlopen

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from referee.base.validation import validated
from referee.cli import doctor
from referee.media.choice import DEMO
from referee.media.frame import Frame
from referee.media.video import Video
from referee.rules.house import PRESETS
from referee.rules.loading import load_rules
from referee.storage.settings import Settings, remember, remembered
from referee.table.calibration import Calibration, load_calibration
from referee.table.layout import no_table
from referee.vision.advice import advise
from simulation.film import Film, Shot
from simulation.game import play_game
from simulation.habits import Habits
from simulation.stream import Stream, served
from tests.helpers.command import referee, refused, running, until
from tests.helpers.decks import plain_deck
from tests.helpers.logs import log_of, of_type
from tests.helpers.samples import PHOTOS, ROOT

EXAMPLES = sorted((ROOT / "calibration").glob("*.json"))


@pytest.fixture(scope="module")
def table():
    return next(Video(DEMO).frames()).picture


@pytest.fixture(scope="module")
def speed_table():
    """Dealt, with the players out of the picture."""
    moment = play_game(0, PRESETS["speed"], Habits().for_both(thinking=0.05, speed=20)).moments[0]
    lying = tuple(pose for pose in moment.cards if not pose.height)
    return Film(plain_deck(), Shot()).picture(replace(moment, cards=lying, hands=(), bodies=()))


def glaring(picture):
    spot = np.zeros(picture.shape, np.float32)
    cv2.circle(spot, (640, 190), 75, (0.72,) * 3, -1)
    return (picture + (255 - picture) * cv2.blur(spot, (21, 21))).astype(np.uint8)


@pytest.mark.parametrize(
    ("spoil", "rate", "topic"),
    [
        (lambda picture: picture, 30, None),
        (lambda picture: picture, 12, "rate"),
        (lambda picture: picture // 4, 30, "light"),
        (lambda picture: cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), 30, "size"),
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 2.3), 30, "focus"),
        (lambda picture: np.ascontiguousarray(picture[:, :800]), 30, "piles"),
        (glaring, 30, "glare"),
    ],
)
@pytest.mark.slow
def test_the_advice_names_what_is_wrong(networks, table, spoil, rate, topic):
    wrong = {tip.topic for tip in advise(networks, spoil(table), rate)[0] if not tip.good}
    assert wrong - ({"piles"} if topic in ("focus", "glare") else set()) == {topic} - {None}


@pytest.mark.slow
def test_a_calibration_is_saved_from_a_photo_and_used_at_another_size(table, tmp_path):
    cv2.imwrite(str(tmp_path / "table.png"), cv2.resize(table, (1600, 900)))
    assert "I see all ten piles" in referee("calibrate", "table.png", cwd=tmp_path).stdout
    assert (tmp_path / "calibration-piles.jpg").exists()
    referee("review", DEMO, "--to", 7, "--calibration", "calibration.json", "--out", ".", "--log-only", cwd=tmp_path)
    assert len(of_type(log_of(tmp_path), "spit", "play")) == 4
    refused(referee("calibrate", PHOTOS / "table-01.jpg", cwd=tmp_path), "no Spit table")


@pytest.mark.slow
def test_a_calibration_finds_a_table_that_clutter_hides(networks, table, tmp_path):
    referee("calibrate", "--camera", DEMO, cwd=tmp_path)
    cluttered = np.pad(table, ((0, 140), (0, 0), (0, 0)), "edge")
    cluttered[690:840, 400:900] = table[470:620, 400:900]  # a row of spare cards behind the first player
    settings = json.loads((tmp_path / "calibration.json").read_text())
    for key in ("square", "piles"):
        settings[key] = (np.array(settings[key]) * (1, 720 / 860)).tolist()
    (tmp_path / "typed.json").write_text(json.dumps(settings, indent=1).upper(), "utf-16", newline="\r\n")
    found, told = (
        advise(networks, cluttered, None, kept)[1] for kept in (None, load_calibration(tmp_path / "typed.json"))
    )
    assert found is None or found.row > 3
    assert (told.row, [len(row) for row in told.places]) == (pytest.approx(2.3, abs=0.2), [5, 5])


@pytest.mark.slow
def test_the_advice_says_which_piles_it_looks_for(networks, table, speed_table):
    def said(picture, game):
        return advise(networks, picture, None, game=game)[0][0].text

    assert said(speed_table, "speed") == said(speed_table, None) == "I see the four piles of Speed."
    assert "This looks like Speed" in said(speed_table, "spit")
    assert "not a row of four piles" in said(table, "speed")
    assert "Lay out the row of four piles" in said(np.full_like(table, 120), "speed")
    assert "a face-down pile at each end" in str(no_table("game.mp4", "speed"))


@pytest.mark.slow
def test_a_calibration_of_speed_finds_its_row_among_other_cards(networks, speed_table, tmp_path):
    cv2.imwrite(str(tmp_path / "table.png"), speed_table)
    assert "four piles of Speed" in referee("calibrate", "table.png", cwd=tmp_path).stdout
    kept = load_calibration(tmp_path / "calibration.json")
    layout = kept.layout((1280, 720))
    assert (layout.centre_alone, layout.mirrored, layout.card_width) == (True, False, pytest.approx(80, abs=5))
    assert np.array_equal(Calibration.parse(kept.as_settings()).square, kept.square)
    cluttered = speed_table.copy()
    cluttered[:140] = speed_table[290:430]  # a second row like the first
    found, told = (advise(networks, cluttered, None, given, "speed")[1] for given in (None, kept))
    assert found is None
    assert told.to_picture[:2, 2] / told.to_picture[2, 2] == pytest.approx((640, 360), abs=10)


@pytest.mark.slow
def test_speed_is_chosen_and_its_table_found_on_the_page(browser, speed_table, home):
    def rules():
        return (settings := remembered()) and settings.rules

    page, trouble = browser.new_page(), []
    page.on("pageerror", trouble.append)
    page.on("response", lambda reply: reply.status >= 500 and trouble.append(reply.url))
    with served(Stream([Frame(0, speed_table)])) as stream, running("play", "--camera", stream.address) as (_, address):
        page.goto(address)
        expect(page.locator("#advice")).to_contain_text("This looks like Speed", timeout=90_000)
        page.click("#choices summary")
        page.check("[name=play_from_stock]")
        until(lambda: rules() == replace(PRESETS["family"], play_from_stock=True))

        page.get_by_role("button", name="speed", exact=True).click()
        until(lambda: rules() == PRESETS["speed"])
        expect(page.locator("[name=game]")).to_have_value("speed")
        page.uncheck("[name=wrap]")
        until(lambda: rules() == replace(PRESETS["speed"], wrap=False))
        expect(page.locator("#pile-help")).to_contain_text("inside the outline", timeout=90_000)
        expect(page.locator("#handles span")).to_have_text(["Blue", "Red"])
        expect(page.locator("#handles button, [name=claim]:visible, #place:visible")).to_have_count(0)
        assert page.locator("#tag0").bounding_box()["y"] > page.locator("#tag1").bounding_box()["y"]

        page.reload()
        expect(page.locator("[name=game]")).to_have_value("speed")
        page.select_option("[name=game]", "spit")
        until(lambda: rules().game == "spit")
        expect(page.locator("[name=claim]")).to_be_visible()
    assert trouble == []


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_the_example_layouts_load(path):
    layout = load_calibration(path).layout((1280, 720))
    assert ([len(row) for row in layout.places], layout.mirrored) == ([5, 5], False)


@pytest.mark.slow
def test_settings_are_remembered(home):
    assert remembered() is None
    changes = {
        "players": ["Zoë", "Bo"],
        "rules": {"preset": "pairs", "wrap": False},
        "mode": "Strict",
        "camera": "C920",
    }
    remember(settings := validated(Settings, changes))
    assert remembered() == settings
    (home / "settings.json").write_text('{"mode": "quite"}')
    refused(referee("play"), "settings.json", "did you mean 'quiet'")


@pytest.mark.slow
def test_the_doctor():
    well, ill = referee("doctor", "--camera", DEMO), referee("doctor", "--camera", 63)
    assert (well.returncode, "Read 10 of the 10 cards" in well.stdout, "FAIL" in well.stdout) == (0, True, False)
    assert (ill.returncode, "camera  FAIL  Camera 63 did not open" in ill.stdout) == (1, True)
    assert {line.split()[0] for line in well.stdout.splitlines()} >= {"system", "camera", "speech", "network"}


def test_the_doctors_report_names_nobody():
    text = f"Ann Lee's iPhone Camera, at http://10.0.0.2/ann: see {Path.home() / 'matches'}"
    assert doctor._without_names(text) == f"someone's iPhone Camera, at an address: see {Path('~/matches')}"


@pytest.mark.slow
@pytest.mark.parametrize("camera", [[], ["--camera", "Logitech"], ["--camera", "63"]])
def test_with_no_such_camera_the_page_opens_on_the_chooser(camera):
    with running("play", *camera) as (_, address):

        def headline():
            return json.load(urlopen(f"{address}poll", b"{}"))["headline"]["name"]

        until(lambda: headline() == "no_camera")


@pytest.mark.slow
@pytest.mark.parametrize("preset", PRESETS)
def test_rules_are_explained_and_written_as_a_file_that_reads_back(preset, tmp_path):
    assert ("Whoever goes out picks a pile." in referee("rules", preset).stdout) == (preset == "pairs")
    referee("rules", preset, "--write", tmp_path / "ours.toml")
    assert load_rules(tmp_path / "ours.toml") == PRESETS[preset]
