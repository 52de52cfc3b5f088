"""The shipped arm finder on people it never saw, the labels that it learns from, and whose arm is whose."""

import re
import subprocess
import sys
from functools import cache

import numpy as np
import pytest

from models.training.hands.photos import FAR_HANDS, NEAR_HANDS, UNKNOWN, label
from models.training.hands.trial import GROUPS, Trial
from referee.table import sighting
from referee.vision.arms import ArmOwners
from tests.helpers.samples import ROOT, SHARED

PICTURES = 60


@cache
def trial():
    return Trial(PICTURES)


@pytest.mark.parametrize("group", GROUPS)
@pytest.mark.slow
def test_anybody_is_marked_and_the_table_is_not(egl, networks, group):
    result = trial().result(networks, GROUPS[group])
    assert result.people_found >= 0.85
    assert result.people_area >= 0.8
    assert result.other_area < 0.02


@pytest.mark.skipif(not SHARED.is_dir(), reason="the measuring data in ../shared is not here")
@pytest.mark.slow
def test_real_hands_are_marked_and_their_cards_are_not():
    command = [sys.executable, "-m", "tools.score_hands", "photos", SHARED / "footage" / "hands"]
    report = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    hands, table, cards = map(float, re.findall(r"([\d.]+)%", report))
    assert hands >= 85
    assert table < 2
    assert cards < 2


def test_a_forearm_that_a_mask_leaves_out_is_not_taught_as_table():
    mask = np.zeros((360, 640), np.uint8)
    mask[90:130, 300:340], mask[240:280, 300:340] = FAR_HANDS[0], NEAR_HANDS[0]
    far_forearm, far_hand, between, near_hand, near_forearm = label(mask)[[75, 110, 185, 260, 320], 320]
    assert (far_hand, near_hand) == (255, 255)
    assert (far_forearm, near_forearm) == (UNKNOWN, UNKNOWN)
    assert between == 0


def owners_after(*frames):
    """Each frame lists the blocks of cells that arms cover. Player 0 sits at the bottom, by row 39."""
    owners = ArmOwners((40, 40), row=2.1)
    for blocks in frames:
        arms = np.zeros((40, 40), bool)
        for block in blocks:
            arms[block] = True
        grid = owners.assign(arms, np.ones_like(arms))
    return grid


def test_an_arm_that_brushes_the_end_of_the_view_is_still_its_players():
    grid = owners_after([np.s_[18:, 30:36]], [np.s_[18:, 34:]])
    assert (grid[18:, 34:] == 0).all()


def test_an_arm_from_the_end_of_the_table_stays_nobodys_when_it_touches_a_players():
    player = np.s_[18:, 20:26]
    grid = owners_after([player, np.s_[18:23, 30:]], [player, np.s_[18:23, 26:]])
    assert (grid[player] == 0).all()
    assert (grid[18:23, 30:] == sighting.UNKNOWN).all()
