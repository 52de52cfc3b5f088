"""`referee eval` on games, and the test cases that `referee export-case` makes of them."""

import json
import shutil

import numpy as np
import pytest

from referee.base.errors import InputError
from referee.evaluation.games import compare
from referee.media.choice import DEMO
from referee.media.photo import read_photo
from referee.media.recording import Recording, recordings_in
from referee.review.filmed_game import FilmedGame
from referee.rules.house import PRESETS
from referee.storage.sightings_file import read_sightings
from referee.storage.true_events import read_true_events
from tests.helpers.command import referee, refused
from tests.helpers.logs import log_of, of_type, plays
from tests.helpers.samples import DEMO_TRUTH, FOUL, ROOT

CASE = ROOT / "fixtures" / "sightings-format-1.npz"
TRUE_FOUL = {"t": 10, "type": "foul", "player": 0, "card": "7H", "pile": 1, "reason": "rank"}


@pytest.mark.parametrize(
    ("change", "right"),
    [
        ({"t": 11.4}, True),
        ({"card": "7?"}, True),
        ({"t": 11.6}, False),
        ({"card": "7D"}, False),
        ({"card": "8?"}, False),
        ({"card": None}, False),
        ({"reason": "several_cards"}, False),
        ({"player": 1}, False),
        ({"pile": 0}, False),
        ({"type": "false_start"}, False),
    ],
)
def test_a_foul_is_right_only_with_its_card_and_reason(change, right):
    score = compare([TRUE_FOUL], [TRUE_FOUL | change])
    assert (score["fouls"], score["fouls_right"], score["fouls_wrong"]) == (1, right, not right)


def test_one_report_serves_one_event_and_a_repeat_is_false():
    assert compare([TRUE_FOUL, TRUE_FOUL | {"t": 11}], [TRUE_FOUL])["fouls_right"] == 1
    assert compare([TRUE_FOUL], [TRUE_FOUL, TRUE_FOUL | {"t": 11}])["fouls_wrong"] == 1


def test_a_slap_too_close_to_call_is_neither_right_nor_wrong():
    slap = {"t": 5, "type": "slap", "player": 0, "pile": 1}
    score = compare([slap], [slap | {"player": None}])
    assert (score["slaps"], score["slaps_right"], score["slaps_wrong"]) == (1, 0, 0)


def test_true_events_may_be_typed_loosely(tmp_path):
    typed = {"T": 10, "Type": "Foul", "player": 0, "card": "seven of hearts", "pile": 1, "note": "Bo's"}
    (tmp_path / "a.json").write_text(json.dumps({"Rules": "Pairs", "events": [typed]}), "utf-16")
    assert read_true_events(tmp_path / "a.json") == (PRESETS["pairs"], [TRUE_FOUL])


@pytest.mark.parametrize(
    ("event", "words"),
    [
        (TRUE_FOUL | {"type": "fowl"}, "did you mean 'foul'"),
        (TRUE_FOUL | {"card": "17H"}, r"events\[0\]\.card cannot be '17H'"),
        (TRUE_FOUL | {"player": 2}, "0 or 1"),
        (TRUE_FOUL | {"t": "0:10"}, "seconds into the video"),
        ({"t": 3, "type": "slap", "player": 0}, "slap at 3 s has no pile"),
        ({"t": 3, "type": "foul", "reson": "tableau"}, "did you mean 'reason'"),
    ],
)
def test_a_mistake_in_true_events_is_named(tmp_path, event, words):
    (tmp_path / "a.json").write_text(json.dumps({"events": [event]}))
    with pytest.raises(InputError, match=words):
        read_true_events(tmp_path / "a.json")


def test_the_parts_of_a_recording_follow_one_another_with_a_gap(tmp_path):
    for name, began in (("video.mp4", 2), ("video-2.mp4", 10)):
        recording = Recording(tmp_path / name)
        for n in range(3):
            recording.add(began + n / 10, np.zeros((64, 64, 3), np.uint8))
        recording.close()
    game = FilmedGame(PRESETS["family"], [], recordings_in(tmp_path))
    assert [frame.t for frame in game.frames()] == pytest.approx([2, 2.1, 2.2, 10, 10.1, 10.2])
    assert [frame.t for frame in game.frames() if frame.missed] == [10]
    assert [frame.t for frame in game.frames_between(10.05, 10.15)] == pytest.approx([10.1])


@pytest.fixture(scope="module")
def corrected(tmp_path_factory):
    """A review of the demo up to its foul, which the players then overrule."""
    folder = tmp_path_factory.mktemp("corrected")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPIT_REFEREE_HOME", str(tmp_path_factory.mktemp("home")))
        referee("review", DEMO, "--to", FOUL["t"] + 1.5, "--out", folder, "--players", "Ottoline", "Barnaby")
        assert referee("correct", folder, of_type(log_of(folder), "foul")[0]["id"], "--overrule").returncode == 0
    return folder


@pytest.mark.slow
def test_a_corrected_review_is_scored_with_a_sheet_of_its_misses(corrected, tmp_path):
    run = referee("eval", corrected, "--json", "--max-false-fouls", 0, "--min-recall", 1, cwd=tmp_path)
    refused(run, "False fouls: 1")
    score = json.loads(run.stdout)
    assert score["fouls"] == {"true": 0, "right": 0, "wrong": 1}
    ((miss,),) = (game["misses"] for game in score["games"])
    assert (miss["true"], miss["said"]["card"], miss["t"]) == (None, FOUL["card"], pytest.approx(FOUL["t"], abs=0.5))
    assert read_photo(tmp_path / score["sheet"]).shape[1] > 600


@pytest.mark.slow
def test_an_exported_case_has_the_corrections_and_no_names(corrected, tmp_path):
    assert referee("export-case", corrected, "--video", DEMO, cwd=tmp_path).returncode == 0
    with np.load(tmp_path / "test-case.npz") as stored:
        assert not any(name in stored["index"].item() for name in (b"Ottoline", b"Barnaby"))
    assert ("play", FOUL["player"], FOUL["card"], FOUL["pile"]) in plays(
        read_sightings(tmp_path / "test-case.npz").truth
    )
    run = referee("eval", tmp_path, "--min-recall", 1, cwd=tmp_path)
    assert (run.returncode, f"False: foul (rank) {FOUL['card']}" in run.stdout) == (0, True)
    assert not (tmp_path / "misses.jpg").exists()


@pytest.mark.slow
def test_a_video_is_scored_against_true_events_and_one_without_them_is_named(corrected, tmp_path):
    for name in ("a.mp4", "b.mp4"):
        shutil.copy(corrected / "video.mp4", tmp_path / name)
    events = [event for event in DEMO_TRUTH if event["t"] <= FOUL["t"]]
    (tmp_path / "a.json").write_text(json.dumps({"rules": "family", "events": events}))
    run = referee("eval", tmp_path, "--min-recall", 1, "--min-fouls", 1, "--min-slaps", 0.5, cwd=tmp_path)
    assert "Fouls: 1 of 1 caught, 0 false" in run.stdout
    no_truth, no_slaps = run.stderr.splitlines()
    assert (run.returncode, "b.json" in no_truth, "no slaps" in no_slaps) == (1, True, True)


def test_a_damaged_case_is_refused(tmp_path):
    (tmp_path / "a.npz").write_bytes(CASE.read_bytes()[:50_000])
    with pytest.raises(InputError, match="not a whole test case"):
        read_sightings(tmp_path / "a.npz")
