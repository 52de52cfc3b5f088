"""The simulator is the yardstick for the tracker, so its games are checked against the rules engine."""

import math
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from referee.judge.plain_events import LANDINGS
from referee.rules import DECK, round_ending
from referee.rules.house import PRESETS
from simulation.actions import Delivery
from simulation.game import play_game
from simulation.habits import Habits, Waits, any_habits
from simulation.moment import FOREARM, ONLOOKER, TICK, UPPER_ARM, Grip
from tests.helpers.replay import Replay
from tests.helpers.scene import Scene

QUICK = Habits(count_takes=1).for_both(thinking=0.08, speed=20, retreat=0.2, wrong_rank=0)


@cache
def legal_game(preset, seed, rounds=1):
    habits = replace(any_habits(np.random.default_rng(seed)).legal(), crossed=False)
    return play_game(seed, PRESETS[preset], habits.for_both(thinking=0.08, speed=18), rounds)


def quick_game(seed=0, **manner):
    return play_game(seed, habits=QUICK.for_both(**manner))


def told(scene):
    events = [event for event in scene.stage.truth.events if event["t"] > scene.began]
    return [
        " ".join(str(event[key]) for key in ("type", "player", "card", "reason") if key in event) for event in events
    ]


def pose_in(moment, name):
    return next(pose for pose in moment.cards if str(pose.card) == name)


@pytest.mark.parametrize(("preset", "seed"), [("family", 1), ("family", 2), ("pairs", 3), ("speed", 4), ("speed", 5)])
def test_a_legal_game_replays_through_the_rules_to_the_same_end(preset, seed):
    game = legal_game(preset, seed)
    replay = Replay(PRESETS[preset], game.deals[0])
    assert "foul" not in {event["type"] for event in game.events}
    for event in game.events:
        if "card" in event:
            replay.follow(event)
    replay.refill(0), replay.refill(1)
    assert round_ending(PRESETS[preset], replay.position).cleared == game.events[-1]["player"]


def test_players_lay_stock_cards_where_the_rules_allow_it():
    rules = replace(PRESETS["family"], play_from_stock=True)
    game = play_game(3, rules, QUICK)
    replay, spits = Replay(rules, game.deals[0]), [event for event in game.events if event["type"] == "spit"]
    for event in game.events:
        if "card" in event:
            replay.follow(event, together=[spit for spit in spits if abs(spit["t"] - event["t"]) < 0.5])
    stocks = {str(card) for side in game.deals[0].sides for card in side.stock}
    assert sum(event["type"] == "play" and event["card"] in stocks for event in game.events) >= 3
    assert all(len(moment.cards) == 52 for moment in game.moments)


def test_speed_is_won_by_laying_twenty_cards():
    events = legal_game("speed", 4).events
    winner = Counter(event["type"] for event in events if event["player"] == events[-1]["player"])
    assert events[-1]["type"] == "match_end"
    assert winner["play"] + winner["late"] - winner["take_back"] == 20


@pytest.mark.parametrize("game", [("family", 6, 2), ("speed", 4)])
def test_every_card_is_always_somewhere_and_none_jumps(game):
    game = legal_game(*game)
    assert len(game.layouts) == sum(event["type"] in ("round_end", "match_end") for event in game.events)
    spots = [{pose.card: (pose.x, pose.y) for pose in moment.cards} for moment in game.moments]
    assert all(len(moment.cards) == 52 for moment in game.moments)
    assert max(math.dist(before[card], now[card]) for before, now in pairwise(spots) for card in DECK) < 2


def test_a_landing_is_timed_when_its_card_comes_to_lie():
    game = legal_game("family", 1)
    for event in (event for event in game.events if event["type"] in LANDINGS):
        before, now = (pose_in(game.moments[round(event["t"] / TICK) + step], event["card"]) for step in (-1, 0))
        assert before.height > now.height == now.roll == 0
        assert (now.x > 0) == event["pile"]


def test_arms_keep_their_lengths_and_stay_above_the_table():
    for moment in legal_game("family", 2).moments[::5]:
        for hand in moment.hands:
            size = moment.bodies[hand.person].size
            assert math.dist(hand.shoulder, hand.elbow) == pytest.approx(UPPER_ARM * size)
            assert math.dist(hand.elbow, hand.wrist) == pytest.approx(FOREARM * size)
            assert min(hand.elbow[2], hand.wrist[2], hand.fingers[2]) >= 0


def test_the_same_seed_gives_the_same_game(plain_game):
    again = quick_game()
    assert (again.moments, again.events) == (plain_game.moments, plain_game.events)


def test_every_kind_of_foul_is_made():
    games = [quick_game(seed, wrong_rank=0.1, rare_fouls=0.4) for seed in (0, 1, 2)]
    reasons = {event["reason"] for game in games for event in game.events if event["type"] == "foul"}
    assert reasons == {"rank", "tableau", "sixth_pile", "opponents_card", "lone_spit"}


@pytest.mark.parametrize("stops", [True, False])
def test_some_tables_stop_at_a_call_and_others_play_on(stops):
    habits = replace(QUICK, stops_at_call=stops).for_both(wrong_rank=0.3, takes_back=1)
    events = play_game(2, habits=habits).events
    fouls = {event["card"]: event["t"] for event in events if event["type"] == "foul"}
    spells = [(fouls[e["card"]] + 1.5, e["t"]) for e in events if e["type"] == "take_back" and e["card"] in fouls]
    played = [e["t"] for e in events if e["type"] in ("play", "move")]
    assert spells
    assert any(start < t < end for start, end in spells if end - start < 2 for t in played) != stops


def in_centre(pose):
    return abs(pose.x) < 2 and abs(pose.y) < 1.2


def held_in_centre(moment):
    return [pose for pose in moment.cards if pose.height and in_centre(pose)]


def own_hands(moment):
    return [hand for hand in moment.hands if hand.person == 0]


def resting_in_centre(moment, grip):
    tips = [hand for hand in moment.hands if hand.grip == grip and abs(hand.fingers[1]) < 1]
    return any(hand.fingers[2] == 0 and math.hypot(*hand.moved) < 1e-6 for hand in tips)


def hanging_card(moment):
    return any(pose.height > 0.2 and math.hypot(*pose.moved) < 0.005 for pose in held_in_centre(moment))


def poised_card(moment):
    return any(0.05 < pose.height < 0.5 and math.hypot(*pose.moved) < 0.005 for pose in held_in_centre(moment))


def hanging_hand(moment):
    empty = [hand for hand in moment.hands if hand.grip == Grip.RELAXED and abs(hand.fingers[1]) < 1.5]
    return any(hand.fingers[2] > 0.5 and math.hypot(*hand.moved) < 0.005 for hand in empty)


HABITS = {
    "by_side": ({"by_side": 1}, lambda m: any(hand.grip == Grip.SIDE for hand in m.hands)),
    "by_corner": ({"by_corner": 1}, lambda m: any(hand.grip == Grip.CORNER for hand in m.hands)),
    "poises": ({"dithers": 1, "poises": 1}, poised_card),
    "pats": ({"pats": 1}, lambda m: any(hand.grip == Grip.PRESS and abs(hand.fingers[1]) < 0.6 for hand in m.hands)),
    "tosses": ({"tosses": 1}, lambda m: any(not p.height and any(p.moved) for p in m.cards)),
    "slides": ({"slides": 1}, lambda m: any(0 < p.height < 0.01 and math.hypot(*p.moved) > 0.4 for p in m.cards)),
    "dithers": ({"dithers": 1}, hanging_card),
    "hovers": ({"hovers": 0.5}, hanging_card),
    "lingers": ({"lingers": 1}, lambda m: resting_in_centre(m, Grip.PRESS)),
    "squares": ({"squares": 1}, lambda m: sum(not p.height and any(p.moved) for p in m.cards) > 3),
    "pairs_up": (
        {"pairs_up": 1},
        lambda m: any(a.moved[1] * b.moved[1] > 0.01 for a, b in pairwise(held_in_centre(m)) if abs(a.y - b.y) < 0.1),
    ),
    "both_hands": (
        {"both_hands": True, "stock_on_table": True},
        lambda m: all(hand.grip == Grip.PINCH for hand in own_hands(m)),
    ),
    "left_handed": ({"left_handed": True}, lambda m: any(h.right and h.grip == Grip.PACKET for h in m.hands)),
    "leans": ({"lean_every": 2}, lambda m: abs(m.bodies[0].head[1]) < 3.5),
    "waits": ({"waits": Waits.NEAR_CENTRE}, hanging_hand),
}


@pytest.fixture(scope="module")
def plain_game():
    return quick_game()


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.slow
def test_a_habit_shows_in_those_who_have_it(habit, plain_game):
    manner, shows = HABITS[habit]
    with_it, without = (sum(map(shows, game.moments[:600])) for game in (quick_game(**manner), plain_game))
    assert with_it > 3 * without + 2


def test_an_onlooker_reaches_over_the_table():
    moments = play_game(0, habits=replace(QUICK, onlooker=True)).moments
    assert any(hand.person == ONLOOKER and abs(hand.fingers[0]) < 4 for moment in moments for hand in moment.hands)


@pytest.mark.parametrize(("behind", "call"), [(0.3, "late 1 8C"), (1.5, "foul 1 8C rank")])
def test_a_beaten_card_is_late_only_within_the_race_window(behind, call):
    scene = Scene()
    scene.run(scene.blue.play(0, 0), scene.after(behind, scene.red.play(1, 0)))
    assert told(scene) == ["play 0 8H", call]


@pytest.mark.parametrize(("place", "call"), [(2, "play 1 10H"), (0, "play 1 6D"), (4, "foul 1 4H rank")])
def test_whoever_covers_a_foul_may_fit_it_or_the_card_beneath(place, call):
    scene = Scene()
    assert told(scene.run(scene.blue.play(1, 0)).wait(1).run(scene.red.play(place, 0))) == ["foul 0 9S rank", call]


def test_two_cards_carried_together_are_two_plays():
    carried = Scene()
    assert told(carried.run(carried.blue.play_two(0, 1, 0))) == ["play 0 8H", "play 0 9S"]


def test_a_card_that_touches_the_pile_and_is_pulled_away_was_never_played():
    scene = Scene()
    scene.run(scene.blue.touch(1, 0))
    assert min(pose.height for moment in scene.moments if in_centre(pose := pose_in(moment, "9S"))) < 0.01
    assert told(scene) == []


def test_sprinters_lay_eight_cards_in_two_seconds():
    events = play_game(4, PRESETS["speed"], Habits().legal().sprinting()).events
    times = [event["t"] for event in events if event["type"] in LANDINGS]
    assert min(last - first for first, last in zip(times, times[7:], strict=False)) < 2


def test_scripts_return_a_spit_to_the_stock_and_undo_a_shift():
    scene = Scene()
    before = scene.stage.position
    scene.run(scene.spit(alone=0)).run(scene.blue.take_back(None, 0))
    scene.run(scene.blue.shift(2, 3)).run(scene.blue.undo_shift(2, 3))
    assert told(scene) == ["foul 0 2S lone_spit", "take_back 0 2S", "foul 0 4D tableau"]
    assert scene.stage.position == before


def test_a_card_on_the_bare_spot_beside_a_lone_pile_is_a_foul():
    scene = Scene("- - 4D - -", spits=(None, "2D"))
    assert told(scene.run(scene.blue.play(2, 0, delivery=Delivery.SLID))) == ["foul 0 4D rank"]


def test_the_first_hand_of_a_slap_is_underneath():
    scene = Scene()
    scene.run(scene.red.slap(0), scene.after(0.1, scene.blue.slap(0))).wait(0.1)
    heights = {hand.person: hand.fingers[2] for hand in scene.moments[-1].hands if hand.grip == Grip.FLAT}
    assert heights[1] == pytest.approx(0) and heights[0] > 0.3
