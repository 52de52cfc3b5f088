"""Each rule switch changes a call, from sightings through the whole tracker and judge."""

from dataclasses import replace

import numpy as np
import pytest

from referee.rules.house import PRESETS, SWITCHES
from tests.helpers.logs import of_type, state_of
from tests.helpers.scene import JAM, Scene, calls, nearly_out

FAMILY = PRESETS["family"]
SWITCH_TESTS = {}


def switch(name, off, on):
    """Registers a scene. Given rules, it returns what was called: `off` and `on` pair a value with what to expect."""

    def register(scene):
        SWITCH_TESTS[name] = (scene, off, on)
        return scene

    return register


@switch("build_down", (False, ["foul 0 8H tableau"]), (True, ["move 0 8H"]))
def a_red_eight_on_a_black_nine(rules):
    scene = Scene(rules=rules)
    return calls(scene.run(scene.blue.shift(0, 1)).log())


@switch("stack_pairs", (False, ["foul 0 9H tableau"]), (True, ["move 0 9H"]))
def a_nine_on_a_nine(rules):
    scene = Scene("9H 9S 4D QC 6S", rules=rules)
    return calls(scene.run(scene.blue.shift(0, 1)).log())


@switch("spit_to_tableau", (False, ["foul 1 7D lone_spit"]), (True, ["spit 1 7D"]))
def one_spits_while_the_other_reaches_for_their_tableau(rules):
    scene = Scene(*JAM, rules=rules).wait(4)
    return calls(scene.run(scene.spit(alone=1), scene.reach(0, 2.3j)).log(wait=3))


@switch("play_from_stock", (False, ["spit 0 8S"]), (True, ["play 0 8S"]))
def a_stock_card_that_fits(rules):
    scene = Scene(stocks=("KH KS KC 8S", "3H 3S KD 7D"), rules=rules).wait(4)
    return calls(scene.run(scene.spit(alone=0)).log(wait=3))


@switch("claim", ("slap", ["slap", None]), ("pick", ["pick", 0]))
def going_out(rules):
    scene = nearly_out(rules=rules)
    (claim,) = of_type(scene.run(scene.blue.play(4, 0)).log(), "claim")
    return [claim["claim"], claim["player"]]


@switch("out_wins", (False, []), (True, ["match_end 0"]))
def going_out_with_no_stock(rules):
    scene = nearly_out(rules=replace(rules, first_deal=(16, 36)))
    return calls(scene.run(scene.blue.play(4, 0)).log(wait=3), "match_end")


@switch("one_hand", (False, []), (True, ["note 0 both_hands"]))
def two_hands(rules):
    scene = Scene(rules=rules)

    def two_arms(seen):
        arms = np.array(seen.arms)
        arms[27:, 8:12] = arms[27:, 30:34] = 0
        return replace(seen, arms=arms) if 0.2 < seen.t - scene.began < 1.2 else seen

    return calls(scene.log(spoil=two_arms), "note")


def a_whole_round(rules):
    scene = nearly_out(rules=rules)
    return scene.run(scene.blue.play(4, 0)).wait(0.5).run(scene.slap(0, 1)).log()


@switch("shuffle", (False, [False]), (True, [True]))
def the_next_deal(rules):
    return [event["shuffle"] for event in of_type(a_whole_round(rules), "next_deal")]


@switch("max_rounds", (50, []), (1, ["match_end 0"]))
def the_first_rounds_end(rules):
    return calls(a_whole_round(rules), "match_end")


@switch("wrap", (False, ["foul 0 AH rank"]), (True, ["play 0 AH"]))
def an_ace_on_a_king(rules):
    scene = Scene("AH 9S 4D QC 6S", spits=("KD", "2D"), stocks=("KH KS KC 2S", "3H 3S 5D 7D"), rules=rules)
    return calls(scene.run(scene.blue.play(0, 0)).log())


@switch("equal_ranks", (False, ["foul 0 7H rank"]), (True, ["play 0 7H"]))
def a_seven_on_a_seven(rules):
    scene = Scene("7H 9S 4D QC 6S", rules=rules)
    return calls(scene.run(scene.blue.play(0, 0)).log())


@switch("stuck_ends_match", (False, ["count jam"]), (True, ["match_end 0"]))
def a_jam_with_one_stock_empty(rules):
    scene = Scene(*JAM, rules=replace(rules, first_deal=(16, 36)))
    return calls(scene.log(wait=4), "count", "match_end")


@switch("race_window", (0.8, "foul 1 8C rank"), (3.0, "late 1 8C"))
def a_slow_race(rules):
    scene = Scene(rules=rules)
    return calls(scene.run(scene.blue.play(0, 0)).run(scene.red.play(1, 0)).log())[1]


@switch("first_deal", ((26, 26), (10, 10)), ((22, 30), (6, 14)))
def the_stocks(rules):
    return state_of(Scene(rules=rules).log()).counts().stocks


@switch("game", ("spit", [26, 26]), ("speed", [20, 20]))
def the_deal(rules):
    return of_type(Scene().log(rules=rules), "deal")[0]["cards"]


@pytest.mark.parametrize("name", SWITCHES)
@pytest.mark.slow
def test_each_switch_changes_a_call(name):
    scene, *cases = SWITCH_TESTS[name]
    for value, expected in cases:
        assert scene(replace(FAMILY, **{name: value})) == expected, value
