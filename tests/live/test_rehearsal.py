import re
from dataclasses import replace

import pytest

from referee.evaluation.games import compare
from referee.live.host.marks import Marks
from referee.review.test_cases import replay
from referee.speech.phrases import Rehearse
from referee.storage.sightings_file import packed_sightings
from referee.vision.advice import Advice
from simulation.film import Shot
from simulation.viewpoint import Viewpoint
from tests.helpers.rehearsing import rehearsed

DARK = Advice("light", False, "It is too dark. Turn on another lamp.")


def test_an_accusation_fails_the_rehearsal_and_quiet_calls_are_suggested():
    marks = Marks([True] * 4, [True] * 6, [True, False, True])
    assert marks.verdict([]).text(("A", "B")) == (
        "I caught 4 of 4 wrong cards, 6 of 6 fair cards, 2 of 3 slaps. I'm ready to referee."
    )
    assert replace(marks, accused=1).verdict([DARK]).text(("A", "B")).endswith(f"{Rehearse.ACCUSED} {DARK.text}")


@pytest.mark.slow
def test_a_good_table_passes_and_becomes_a_test_case(networks, tmp_path, egl):
    view, seconds = rehearsed(networks, tmp_path / "matches", Shot())
    assert view.passed, view.verdict
    assert seconds < 200
    assert not list(tmp_path.rglob("events.jsonl"))
    (case := tmp_path / "rehearsal.npz").write_bytes(packed_sightings(view.case))
    score = compare(*replay(case))
    assert (score["fouls"], score["fouls_right"], score["fouls_wrong"]) == (4, 4, 0)


@pytest.mark.slow
def test_a_dark_low_table_fails_and_the_cause_is_named(networks, tmp_path, egl):
    shot = Shot(light=0.12, noise=6, card_width=50, viewpoint=Viewpoint(tilt=76, bearing=90, distance=15), roll=0)
    view, _ = rehearsed(networks, tmp_path, shot)
    assert not view.passed
    assert re.search("too dark|too low", view.verdict)
