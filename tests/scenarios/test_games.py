"""Whole games: simulated sightings, and stored ones from the real networks."""

from collections import Counter
from dataclasses import replace

import pytest

from referee.evaluation.games import compare, comparisons
from referee.review.test_cases import replay
from referee.rules.house import PRESETS
from simulation.game import play_game
from simulation.habits import Habits
from simulation.refereeing import refereed
from simulation.sightings import sightings
from tests.helpers.logs import state_of
from tools.score_simulated import SPIT, any_game
from tools.stored_sightings import FOLDER

STORED = [FOLDER.with_name("sightings-format-1.npz"), *sorted(FOLDER.glob("*.npz"))]


def total(games):
    score = Counter()
    for truth, log in games:
        score.update(compare(truth, log))
    return score


def lifelike(seed, presets=SPIT):
    game, rules = any_game(seed, presets)
    return game.events, refereed(sightings(game, seed), rules)


def wrongly_called(games):
    """The number of the game, and the card, of each foul that was called wrongly."""
    return {
        (number, comparison.said["card"])
        for number, (truth, log) in enumerate(games)
        for comparison in comparisons(truth, log)
        if comparison.measure == "fouls" and comparison.said and not comparison.right
    }


def test_the_simulator_is_seeded():
    assert play_game(5).events == play_game(5).events != play_game(6).events


@pytest.mark.slow
def test_varied_players_under_each_preset_are_followed_with_no_wrong_call():
    games = [lifelike(seed) for seed in range(6)]
    score = total(games)
    assert score["landings_right"] >= 0.94 * score["landings"] > 150
    assert score["fouls_right"] >= 0.6 * score["fouls"] > 4
    assert wrongly_called(games) == set()
    assert score["rounds_right"] == score["rounds"]


@pytest.mark.slow
def test_speed_is_followed_by_its_centre_alone():
    games = [lifelike(seed, [PRESETS["speed"]]) for seed in range(3)]
    score = total(games)
    assert score["landings_right"] >= 0.85 * score["landings"] > 100
    assert wrongly_called(games) == set()


@pytest.mark.slow
def test_speed_is_won_by_whoever_lays_twenty_cards_and_has_no_slap():
    rules = PRESETS["speed"]
    game = play_game(1, rules, Habits().legal())
    log = refereed(sightings(game, mistakes=0), rules)
    (end,) = (event for event in log if event["type"] in ("slap", "round_end", "match_end"))
    assert (end["type"], end["player"]) == ("match_end", game.events[-1]["player"])
    assert end["laid"][end["player"]] >= 20 > end["laid"][1 - end["player"]]
    assert 0 < end["t"] - game.events[-1]["t"] < 4
    assert end["sure"] == (end["laid"][end["player"]] == 20)


@pytest.mark.slow
def test_stored_sightings_hold_their_floor():
    games = [replay(path) for path in STORED if path.stem != "speed"]
    score = total(games)
    assert score["landings_right"] >= 0.95 * score["landings"] > 80
    assert score["fouls_right"] >= 0.8 * score["fouls"] > 0
    assert score["slaps_wrong"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_stored_sightings_accuse_nobody_wrongly(path):
    assert wrongly_called([replay(path)]) == set()


@pytest.mark.slow
def test_stored_speed_accuses_nobody_although_the_camera_is_bumped():
    score = total([replay(FOLDER / "speed.npz")])
    assert score["landings_right"] >= 0.88 * score["landings"] > 30
    assert score["fouls_wrong"] == 0


@pytest.mark.parametrize("first_deal", [(4, 48), (46, 6)])
@pytest.mark.slow
def test_a_short_player_wins_the_match_on_one_pile(first_deal):
    rules = replace(PRESETS["family"], first_deal=first_deal)
    game = play_game(2, rules, Habits().legal().for_both(thinking=0.2, speed=13), rounds=4)
    log = refereed(sightings(game), rules)
    assert game.events[-1]["type"] == "match_end"
    assert (state_of(log).phase, state_of(log).winner) == ("over", game.events[-1]["player"])
    assert compare(game.events, log)["counts_wrong"] == 0
