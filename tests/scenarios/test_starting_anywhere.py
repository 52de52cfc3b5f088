"""A referee that did not see the match begin, from sightings."""

from dataclasses import replace
from functools import cache

import pytest

from referee.base.errors import InputError
from referee.judge.holdings import ANY_DEAL, ASSUMED_FIRST, EVEN_DEAL, KNOWN_FIRST, Estimate, Shown, estimate_holdings
from referee.rules.house import PRESETS
from simulation.game import play_game
from simulation.habits import Habits
from simulation.sightings import sightings
from tests.helpers.following import Following
from tests.helpers.logs import of_type
from tests.helpers.scene import JAM, Scene, calls

FAMILY = PRESETS["family"]


@cache
def later_round(seed=3):
    """A round in which Blue holds 16, and so runs out of stock after one spit. The referee's rules do not say so."""
    habits = Habits().for_both(thinking=0.2, speed=13, wrong_rank=0.1)
    game = play_game(seed, replace(FAMILY, first_deal=(16, 36)), habits, rounds=1)
    return list(sightings(game, seed, fps=20, mistakes=0.0)), game.events


@pytest.mark.slow
@pytest.mark.parametrize("first_deal", [ANY_DEAL, ASSUMED_FIRST])
def test_a_later_round_is_not_taken_for_the_first(first_deal):
    seen, truth = later_round()
    assert sum(spit["player"] for spit in of_type(truth, "spit")) >= 3
    log = Following(seen, FAMILY, first_deal=first_deal).until().log
    assert calls(log, "foul") == calls(truth, "foul") != []
    assert calls(log, "spit") == calls(truth, "spit")
    (end,), (true_end,) = of_type(log, "round_end"), of_type(truth, "round_end")
    assert end["cards"] == true_end["cards"]
    assert end["slack"] == len(of_type(log, "doubt"))


@pytest.mark.parametrize(
    ("supposed", "assumed", "blue", "red", "expected"),
    [
        (EVEN_DEAL, True, Shown(3, 0, 9, False), Shown(3, 0, 15, True), EVEN_DEAL),
        (
            EVEN_DEAL,
            True,
            Shown(3, 1, 9, False),
            Shown(4, 0, 9, False),
            Estimate((26, 26), 8),
        ),  # one may have been missed
        (EVEN_DEAL, True, Shown(3, 3, 9, False), Shown(6, 0, 9, False), Estimate((18, 34), 0)),
        (EVEN_DEAL, True, Shown(0, 2, 9, True), Shown(2, 0, 9, False), Estimate((9, 43), 1)),
        (Estimate((26, 26), 25), True, Shown(2, 0, 9, False), Shown(2, 0, 9, False), Estimate((26, 26), 8)),
        (Estimate((19, 33), 2), False, Shown(3, 2, 9, False), Shown(5, 0, 9, False), Estimate((18, 34), 0)),
    ],
)
def test_play_shows_what_was_dealt(supposed, assumed, blue, red, expected):
    assert estimate_holdings(supposed, assumed, (blue, red)) == expected


@pytest.mark.parametrize(("confirmed", "expected"), [(False, "spit 0 2S"), (True, "foul 0 2S lone_spit")])
@pytest.mark.slow
def test_a_lone_spit_is_a_foul_only_once_the_deal_is_known(confirmed, expected):
    scene = Scene(*JAM).wait(2)
    seen = scene.run(scene.blue.spit(0)).wait(4).sightings()
    game = Following(seen, FAMILY, first_deal=ASSUMED_FIRST).until(scene.began)
    if confirmed:
        game.referee.confirm_deal((26, 26))
    assert calls(game.restarted().until().log, "spit", "foul")[2:] == [expected]


def test_a_correction_outranks_the_answer_that_was_given_before_it():
    scene = Scene()
    game = Following(scene.sightings(), FAMILY, first_deal=ASSUMED_FIRST).until()
    with pytest.raises(InputError, match="add up to 52"):
        game.referee.confirm_deal((26, 20))
    game.referee.confirm_deal((20, 32))
    game.correct(game.id_of("deal"), cards=(30, 22))
    assert (game.state.held, game.state.exact, game.state.certainty) == ((30, 22), True, "known")


@pytest.mark.parametrize("first_deal", [KNOWN_FIRST, ASSUMED_FIRST])
def test_a_hand_resting_on_a_pile_does_not_end_a_round_that_was_joined_in_a_jam(first_deal):
    scene = Scene(*JAM).wait(3)
    seen = scene.run(scene.blue.slap(0)).wait(12).sightings()
    game = Following(seen, FAMILY, first_deal=first_deal).skip_to(scene.began).until()
    assert len(of_type(game.log, "found")) == 2
    assert (game.state.phase, game.state.exact, of_type(game.log, "claim", "slap")) == ("playing", False, [])
