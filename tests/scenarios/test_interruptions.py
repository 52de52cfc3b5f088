"""Corrections, pauses and restarts in the middle of play, from sightings."""

import random
from collections import Counter
from dataclasses import replace
from functools import cache

import pytest

from referee.judge.judge import Judge
from referee.judge.plain_events import all_as_plain, from_plain
from referee.rules.house import PRESETS
from simulation.game import play_game
from simulation.habits import Habits
from simulation.sightings import sightings
from tests.helpers.following import Following
from tests.helpers.logs import of_type
from tests.helpers.scene import Scene, calls, nearly_out
from tests.helpers.spoiling import misread

RESTARTED_RUNS, RESTARTS = 2, 5
UNREPORTED = 2.0  # seconds for which a move is weighed before it reaches the log
SETTLING = 1.0  # seconds after a restart, until the piles have been read again


def after_the_spits(game, *kinds):
    return calls([event for event in game.log if event["type"] != "spit"], *kinds)


def interrupted(game, how):
    if how == "pause":
        game.referee.judge.pause(True)
        game.until(game.referee.judge.now + 0.5).referee.judge.pause(False)
    return game.restarted() if how == "restart" else game


@pytest.mark.parametrize("how", ["nothing", "pause", "restart"])
@pytest.mark.slow
def test_a_corrected_top_card_stays_corrected(how):
    scene = Scene().wait(3)
    game = Following.of(scene.run(scene.blue.play(0, 0)), misread("7C", "JC", 0.999)).until(scene.began + 0.5)
    game.correct(game.id_of("spit", "JC"), card="7C")
    game = interrupted(game, how).until()
    assert after_the_spits(game, "play", "foul", "found", "doubt", "take_back") == ["play 0 8H"]
    assert (list(map(str, game.state.position.centre[0])), game.state.exact) == (["7C", "8H"], True)


@pytest.mark.parametrize("how", ["nothing", "restart"])
@pytest.mark.slow
def test_a_misread_foul_that_is_taken_back_corrected_and_played_again_is_a_play(how):
    scene = Scene()
    back = scene.run(scene.blue.play(0, 0)).wait(1.5).run(scene.blue.take_back(0, 0)).wait(2).stage.t
    game = Following.of(scene.wait(2).run(scene.blue.play(0, 0)), misread("8H", "JH", 0.999)).until(back)
    game.correct(game.id_of("foul"), card="8H")
    assert after_the_spits(interrupted(game, how).until()) == ["play 0 8H", "take_back 0 8H", "play 0 8H"]


def test_the_next_card_is_judged_against_a_card_that_the_players_added():
    scene = Scene()
    laid = scene.run(scene.blue.play(0, 0)).wait(2).stage.t
    game = Following.of(scene.run(scene.blue.play(1, 0))).until(laid)
    game.correct(game.id_of("spit", "7C"), add="play", player=1, card="6H", pile=0)
    game.until()
    assert list(map(str, game.state.position.centre[0])) == ["7C", "6H", "8H", "9S"]
    assert [str(each.card) for each in game.referee.tracker.table.piles[0].cards] == ["7C", "6H", "8H", "9S"]


def test_a_foul_does_not_run_out_during_a_pause():
    scene = Scene()
    called = scene.run(scene.blue.play(1, 0)).wait(1).stage.t
    game = Following.of(scene.wait(9).run(scene.blue.take_back(1, 0))).until(called)
    game.referee.judge.pause(True)
    game.until(called + 8).referee.judge.pause(False)
    assert after_the_spits(game.until()) == ["foul 0 9S rank", "take_back 0 9S", "play_on"]


@pytest.mark.parametrize("how", ["pause", "restart", "stop"])
@pytest.mark.slow
def test_the_slap_is_still_awaited_after_a_break(how):
    scene = nearly_out()
    out = scene.run(scene.blue.play(4, 0)).wait(2).stage.t
    game = Following.of(scene.wait(12 if how == "pause" else 2).run(scene.slap(1, 1))).until(out)
    assert game.state.phase == "claiming"
    if how == "pause":
        game.referee.judge.pause(True)
        game.until(out + 11).referee.judge.pause(False)
    elif how == "stop":
        game.referee.finish("stopped")
    game = (game if how == "pause" else game.restarted()).until()
    assert after_the_spits(game, "slap", "doubt", "round_end") == ["slap 1", "round_end 0"]
    assert of_type(game.log, "round_end")[0]["range"] == [[16, 36], [16, 36]]  # as with no break


def test_a_slap_that_was_made_during_a_restart_is_not_guessed_at():
    scene = nearly_out()
    out = scene.run(scene.blue.play(4, 0)).wait(2).stage.t
    down = scene.run(scene.red.slap(1)).stage.t
    game = Following.of(scene.wait(2).run(scene.red.lift_hand()), wait=8).until(out).skip_to(down).restarted().until()
    assert after_the_spits(game, "slap", "doubt") == ["doubt no_slap_seen"]


@pytest.mark.parametrize(
    ("then", "expected"),
    [
        (lambda scene: scene.run(scene.blue.take_back(1, 0)), ["take_back 0 9S", "play_on"]),
        (lambda scene: scene.run(scene.red.play(0, 0)).wait(8), ["play 1 6D", "stands"]),  # it fits the card beneath
        (lambda scene: scene.wait(8), ["stands"]),
    ],
)
@pytest.mark.slow
def test_a_foul_is_still_outstanding_after_a_restart(then, expected):
    scene = Scene()
    called = scene.run(scene.blue.play(1, 0)).wait(1).stage.t
    game = Following.of(then(scene.wait(1))).until(called).restarted().until()
    assert after_the_spits(game) == ["foul 0 9S rank", *expected]


def test_a_tableau_foul_is_still_outstanding_after_a_restart():
    scene = Scene(rules=PRESETS["pairs"])
    called = scene.run(scene.blue.shift(0, 1)).wait(1.5).stage.t
    game = Following.of(scene.wait(8)).until(called).restarted().until()
    assert after_the_spits(game) == ["foul 0 8H tableau", "stands"]


@pytest.mark.slow
def test_a_foul_last_card_does_not_win_the_round_after_a_restart():
    scene = nearly_out(last="5S")
    asked = scene.run(scene.blue.play(4, 0)).wait(7).stage.t
    game = Following.of(scene.wait(11)).until(asked).restarted().until()
    assert after_the_spits(game, "foul", "stands", "claim", "round_end") == ["foul 0 5S rank", "stands"]


def test_a_restart_leaves_the_game_paused():
    scene = Scene()
    game = Following.of(scene.run(scene.blue.play(1, 0))).until(scene.began)
    game.referee.judge.pause(True)
    game = game.restarted().until()
    assert (game.state.paused, after_the_spits(game)) == (True, [])


def test_a_round_that_the_players_reopen_is_followed_again():
    scene = Scene().wait(3)
    game = Following.of(scene.run(scene.blue.play(0, 0))).until(scene.began)
    game.correct(game.lines[-1]["id"], add="round_end")
    assert game.until(scene.began + 1).state.phase == "waiting"
    game.correct(game.id_of("round_end"), undone=True)
    assert after_the_spits(game.until()) == ["play 0 8H"]


def rulings(before, lines):
    """Without the layout, which the driver logs, and the numbers that its lines shift. Cards that go back are named."""
    laid = {line["id"]: (line["t"], line.get("card")) for line in [*before, *lines]}
    lines = (line | {"cards": [laid[n] for n in line["cards"]]} if line["type"] == "ruling" else line for line in lines)
    unnumbered = ({name: value for name, value in line.items() if name not in ("id", "target")} for line in lines)
    return [line for line in unnumbered if line["type"] != "layout"]


@cache
def whole_match(seed):
    """Its sightings, its log, and what the tracker told the judge on each frame that it weighed."""
    rules = replace(PRESETS["family"], first_deal=(17, 35))
    habits = Habits().for_both(thinking=0.2, speed=13)
    seen = list(sightings(play_game(seed, rules, habits, rounds=2), seed, fps=15))
    game, told = Following(seen, rules), []
    see = game.referee.judge.see
    game.referee.judge.see = lambda *shown: told.append((len(game.lines), shown)) or see(*shown)
    return seen, rules, game.until().lines, told


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.slow
def test_a_judge_made_from_the_log_alone_rules_exactly_as_one_that_never_stopped(seed):
    *_, lines, told = whole_match(seed)
    assert len(of_type(lines, "claim")) == 2
    before_the_last_line = [frame for frame, (written, _) in enumerate(told) if written < len(lines)]
    for first in random.Random(seed).sample(before_the_last_line, 25):
        written = told[first][0]
        judge = Judge(list(map(from_plain, lines[:written])))
        for _, (update, framing) in told[first:]:
            judge.advance(update.t)
            judge.see(update, framing)
            if not judge.state.in_round:
                break
        again = rulings(lines[:written], all_as_plain(judge.collect()))
        assert again == rulings(lines[:written], lines[written:])[: len(again)]
        assert of_type(again, "round_end", "too_close")


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_a_match_that_is_restarted_at_random_lines_gets_the_same_calls(seed):
    seen, rules, whole, _ = whole_match(seed)
    kinds = ("foul", "false_start", "early_slap", "slap", "round_end", "match_end")
    rng = random.Random(seed)
    for _ in range(RESTARTED_RUNS):
        game = Following(seen, rules)
        restarts = sorted(line["decided"] for line in rng.sample(whole, RESTARTS))
        for t in restarts:
            game = game.until(t + 0.001).restarted()
        log = game.until().log
        # What was happening at the very moment of a restart may go uncalled, but nothing is called that was not.
        unseen = [
            e for e in of_type(whole, "foul", "slap") if any(-SETTLING < t - e["t"] < UNREPORTED for t in restarts)
        ]
        missing = Counter(calls(whole, *kinds)) - Counter(calls(log, *kinds))
        assert Counter(calls(log, *kinds)) <= Counter(calls(whole, *kinds))
        assert missing <= Counter(calls(unseen, *kinds))
        for end, true in zip(of_type(log, "round_end"), of_type(whole, "round_end"), strict=True):
            assert end["range"][0][0] <= true["cards"][0] <= end["range"][0][1]


@pytest.mark.slow
def test_a_match_teaches_the_referee_a_card_that_it_misreads():
    """Blue lays 8H, 9S and 10D on a seven, in each of two rounds, and the eight is always read as a jack."""
    scene = Scene("8H 9S 10D QC 6S")
    for place in range(3):
        scene.run(scene.blue.play(place, 0)).wait(1)
    seen = [misread("8H", "JH", 0.999)(sighting) for sighting in scene.wait(2).sightings()]
    first = Following(seen, scene.stage.rules).until()
    assert after_the_spits(first, "foul", "learned", "play") == [
        "foul 0 JH rank",
        "learned 8H",
        "play 0 9S",
        "play 0 10D",
    ]

    first.correct(first.lines[-1]["id"], add="round_end")
    again = [sighting.replaced(t=sighting.t + 60) for sighting in seen]
    second = Following(again, scene.stage.rules, first.lines).until()
    assert after_the_spits(second, "foul", "play")[3:] == ["play 0 8H", "play 0 9S", "play 0 10D"]
