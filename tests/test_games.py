"""Whole games: simulated sightings, and stored ones from the real networks."""

from collections import Counter
from dataclasses import replace

import pytest

from referee.evaluation.games import compare
from referee.judge.state import fold
from referee.rules.house import PRESETS
from referee.simulation.game import play_game
from referee.simulation.habits import Habits
from referee.simulation.refereeing import refereed
from referee.simulation.sightings import sightings
from tools.score_simulated import one_game
from tools.stored_sightings import FOLDER, replay


def total(games):
    score = Counter()
    for truth, log in games:
        score.update(compare(truth, log))
    return score


def test_the_simulator_is_seeded():
    assert play_game(5).events == play_game(5).events != play_game(6).events


def test_varied_players_under_each_preset_are_followed_and_never_wrongly_accused():
    score = total(one_game(seed, None) for seed in range(3))
    assert score["landings_right"] >= 0.97 * score["landings"] > 250
    assert score["fouls_right"] >= 0.85 * score["fouls"] > 10
    assert score["fouls_wrong"] == score["slaps_wrong"] == 0
    assert score["rounds_right"] == score["rounds"]


def test_stored_sightings_hold_their_floor():
    score = total(map(replay, sorted(FOLDER.glob("*.npz"))))
    assert score["landings_right"] >= 0.95 * score["landings"] > 80
    assert score["fouls_right"] >= 0.8 * score["fouls"] > 0
    assert score["fouls_wrong"] == score["slaps_wrong"] == 0


@pytest.mark.parametrize("first_deal", [(4, 48), (46, 6)])
def test_a_short_player_wins_the_match_on_one_pile(first_deal):
    rules = replace(PRESETS["family"], first_deal=first_deal)
    game = play_game(2, rules, Habits(thinking=(0.1, 0.3), speed=13, fouls=0), rounds=4)
    log = refereed(sightings(game), rules)
    assert game.events[-1]["type"] == "match_end"
    assert (fold(log).phase, fold(log).winner) == ("over", game.events[-1]["player"])
    assert compare(game.events, log)["counts_wrong"] == 0
