"""Every kind of file that the first release stored opens whole."""

import json
import math
import shutil
import tomllib

import numpy as np
import pytest

from referee.cli.report import report
from referee.judge.events import TakeBack
from referee.judge.plain_events import all_as_plain
from referee.judge.rejudging import rejudged
from referee.review.standings.index import Index
from referee.rules.house import PRESETS
from referee.rules.loading import load_rules
from referee.storage.archive import Archive
from referee.storage.logfile import read_lines
from referee.storage.regulars import Regulars
from referee.storage.settings import remembered
from referee.storage.sweeping import sweep
from referee.table.calibration import load_calibration
from referee.vision.learned import load_deck
from tests.helpers.logs import log_of
from tests.helpers.samples import ROOT

RELEASED = ROOT / "fixtures" / "released"


def test_house_rules():
    path = RELEASED / "house-rules.toml"
    rules, written = load_rules(path), tomllib.loads(path.read_text())
    assert (written.pop("format"), written.pop("first_deal"), len(written)) == (1, "26-26", 12)
    assert {switch: getattr(rules, switch) for switch in written} == written
    assert rules == PRESETS["pairs"]


def test_a_calibration():
    path = RELEASED / "calibration.json"
    calibration = load_calibration(path)
    assert calibration.as_settings() == json.loads(path.read_text())
    assert [len(row) for row in calibration.layout((1280, 720)).places] == [5, 5]


def test_a_learned_deck(home):
    shutil.copytree(RELEASED / "home" / "decks", home / "decks")
    deck = load_deck("family")
    assert {reader: len(samples.numbers) for reader, samples in deck.items()} == {"card-reader": 10, "index-reader": 17}
    with np.load(RELEASED / "home" / "decks" / "family.npz") as stored:
        for reader, samples in deck.items():
            assert np.array_equal(samples.numbers, stored[f"{reader}.numbers"])
            assert np.array_equal(samples.pictures, stored[f"{reader}.pictures"])


@pytest.mark.parametrize("log", sorted(RELEASED.glob("4890266/**/events.jsonl")), ids=lambda log: log.parent.name)
def test_a_log_of_the_second_release_opens_whole_and_counts(log, tmp_path):
    folder = shutil.copytree(log.parent, tmp_path / "match")
    assert all_as_plain(read_lines(folder)) == log_of(folder)
    report(folder, None, clips=False)
    assert [result.folder for result in Index(Archive(tmp_path)).look().results] == ["match"]
    assert (folder / "events.jsonl").read_bytes() == log.read_bytes()


def test_the_second_releases_home_opens_whole(home):
    shutil.copytree(stored := RELEASED / "4890266" / "home", home, dirs_exist_ok=True)
    sweep()
    opened = json.loads(json.dumps({"format": 1} | remembered().as_json()))
    assert opened == json.loads((stored / "settings.json").read_text()) | {"own_count": False}
    assert list(Regulars(on_disk=True).names) == json.loads((stored / "players.json").read_text())
    assert len(Index(Archive(None)).look(math.inf).results) == 2


def test_a_card_that_was_taken_from_under_another_leaves_that_one_on_top():
    lines = read_lines(RELEASED / "under")
    taken = next(line for line in lines if isinstance(line, TakeBack) and line.under)
    before, after = (rejudged(lines[:end]).state.landings[taken.pile] for end in (taken.id, taken.id + 1))
    assert after == (*before[:-2], before[-1])
