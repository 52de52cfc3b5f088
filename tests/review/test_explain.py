"""`--trace` and `referee explain`, on a real review of the demo."""

import cv2
import pytest

from referee.cli.explain import explain
from referee.review.logged_match import read_match
from referee.review.report.explanation import in_short
from referee.review.report.footage import Footage
from referee.review.report.page import entries_of
from referee.review.report.stills import still
from referee.speech.written import with_suits
from referee.tracking.foul_confidence import LET_GO, NO_RACE, NO_SPIT, ON_THAT_CARD, READ_RIGHTLY
from tests.helpers.command import referee, refused
from tests.helpers.logs import log_of, of_type
from tests.helpers.samples import FOUL, ODD_NAME, start_of_the_demo

pytestmark = pytest.mark.slow


@pytest.fixture
def folder(reviewed_copy):
    return reviewed_copy


def test_a_foul_is_explained_with_what_was_seen_and_weighed_and_the_frames(folder):
    (foul,) = of_type(log_of(folder), "foul")
    run = referee("explain", folder, foul["id"], encoding="utf-8")
    card = with_suits(FOUL["card"])
    assert f"{card} at pile {FOUL['pile']}, let go" in run.stdout
    assert f"What I weighed about {card}" in run.stdout
    assert all(condition in run.stdout for condition in (LET_GO, ON_THAT_CARD, READ_RIGHTLY, NO_RACE, NO_SPIT))
    assert cv2.imread(str(folder / f"explain-{foul['id']}.jpg")).std() > 10


@pytest.mark.parametrize("kind", ["start", "count", "spit", "late", "take_back", "move", "slap", "end"])
def test_any_event_can_be_asked_about(folder, kind, capsys):
    (folder / "video.mp4").unlink()
    explain(folder / "events.jsonl", of_type(log_of(folder), kind)[0]["id"])
    told = capsys.readouterr().out
    assert "What I saw" in told
    assert "no video beside the log" in told
    assert ("What I weighed about" in told) == (kind in ("spit", "late", "take_back", "move"))


def test_a_slap_is_explained_by_its_players_and_their_times(folder):
    (slap,) = of_type(log_of(folder), "slap")
    told = in_short(read_match(folder), slap["id"])
    assert told.startswith(f"{ODD_NAME}'s hand came down on the pile on {ODD_NAME}'s right at {slap['t']:.2f} s.")
    assert f"=Al's hand was {slap['margin']:.2f} s behind, on the same pile." in told


def test_a_disputed_card_keeps_the_frame_in_which_it_was_read(folder):
    (foul,) = of_type(log_of(folder), "foul")
    referee("correct", folder, foul["id"], "--card", "9C")
    entry = next(entry for entry in entries_of(read_match(folder)) if entry.moment.event.id == foul["id"])
    after = entry.exhibit.shots[-1]
    assert after.label == f"After: {with_suits(FOUL['card'])} as I read it, corrected to 9♣"
    assert still(Footage.in_folder(folder), after).legible


def test_what_cannot_be_explained_is_refused_with_the_cure(folder):
    refused(referee("explain", folder, 9999), "no event 9999", "events.csv")
    (folder / "trace.jsonl").write_text("not a trace\n")
    refused(referee("explain", folder, 5), "damaged", "--trace")
    (folder / "trace.jsonl").unlink()
    refused(referee("explain", folder, 5), "no trace", "--trace")


def test_play_keeps_a_trace_too(tmp_path):
    start_of_the_demo(tmp_path / "start.mp4", 6)
    referee("play", "--camera", tmp_path / "start.mp4", "--no-page", "--trace", "--out", tmp_path / "match")
    run = referee("explain", tmp_path / "match", of_type(log_of(tmp_path / "match"), "spit")[0]["id"], encoding="utf-8")
    assert "7♦ at pile 1, let go" in run.stdout
