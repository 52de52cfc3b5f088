"""The installed command, scored by ../shared/score.py against the floors in fixtures/floors.json."""

import importlib.util
import json
import os
import shlex
import subprocess
import sys
from functools import cache

import pytest

from referee.base.folders import SHIPPED
from tests.helpers.command import COMMAND, need, referee, refused
from tests.helpers.logs import lines_of
from tests.helpers.samples import ROOT, SHARED

SPEED = SHARED / "footage" / "speed.mp4"
FLOORS = json.loads((ROOT / "fixtures" / "floors.json").read_text())
pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def shared():
    need(SHARED.is_dir(), "../shared is not here")


@cache
def total_of(script, *arguments):
    command = [sys.executable, SHARED / script, *arguments]
    run = subprocess.run(command, env=os.environ | {"REFEREE": shlex.join(COMMAND)}, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return lines_of(run.stdout)[-1]


def holds(floors, *arguments, script="score.py"):
    total = total_of(script, *arguments)
    for key, limit in floors.items():
        assert total[key] <= limit if key.endswith(("wrong", "false")) else total[key] >= limit, f"{key} in {total}"


@pytest.mark.parametrize("name", FLOORS["photos"])
def test_real_photos(name):
    holds(FLOORS["photos"][name], "photos", SHARED / "check" / name)


def test_simulated_games():
    holds(FLOORS["games"], "games", *sorted((SHARED / "games").glob("*.mp4")))


@pytest.mark.xfail(strict=True, reason="two tableau fouls go unseen, and three in the centre are only doubts")
def test_simulated_games_have_26_of_their_28_fouls_called():
    holds({"fouls_caught": 26}, "games", *sorted((SHARED / "games").glob("*.mp4")))


def test_real_people_playing_speed():
    holds(FLOORS["speed"], "games", SPEED)


def test_fouls_by_real_hands():
    need(importlib.util.find_spec("onnx"), 'onnx is not installed: pip install -e ".[train]"')
    holds(FLOORS["real_fouls"], SHIPPED, SPEED, script="real_fouls.py")


def test_cards_laid_by_real_hands():
    holds(FLOORS["laid"], "laid", *(SPEED.with_stem(name) for name in ("speed", "dealt", "sueca")))


def test_a_game_cut_at_three_fifths_of_its_bytes_gives_a_partial_report(tmp_path):
    whole = (SHARED / "games" / "kitchen.mp4").read_bytes()
    (tmp_path / "cut.mp4").write_bytes(whole[: len(whole) * 3 // 5])
    assert referee("review", tmp_path / "cut.mp4", "--out", tmp_path).returncode == 0
    assert "This report is partial" in (tmp_path / "report.html").read_text("utf-8")


def test_real_hands_dealing_another_game_accuse_nobody(tmp_path):
    refused(referee("review", SHARED / "check" / "dealer.mp4", "--out", tmp_path), "no Spit table", "I looked for")
    assert [event["type"] for event in lines_of((tmp_path / "events.jsonl").read_text())] == ["start", "end"]
