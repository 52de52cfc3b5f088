"""Every kind of file that the first release stored opens whole."""

import json
import shutil
import tomllib

import numpy as np

from referee.rules.house import PRESETS
from referee.rules.loading import load_rules
from referee.table.calibration import load_calibration
from referee.vision.learned import load_deck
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
