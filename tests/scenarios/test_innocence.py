"""However little the referee sees of a legal game, nobody is accused. And the same sightings give the same events."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from referee.base.players import SEATS
from referee.engine.driver import Referee
from referee.rules.cards import DECK
from referee.rules.house import PRESETS
from referee.table.layout import Layout
from referee.table.looks import FoundTable
from simulation.game import play_game
from simulation.habits import any_habits
from simulation.refereeing import refereed, show
from simulation.sightings import sightings
from tests.helpers.spoiling import handless, hiding

SEEDS = range(300, 304)
LONGEST = 30  # seconds of each game


@cache
def legal_game(seed):
    rules = list(PRESETS.values())[seed % len(PRESETS)]
    game = play_game(seed, rules, any_habits(np.random.default_rng(seed)).legal())
    del game.moments[LONGEST * 30 :]
    assert not any(event["type"] == "foul" for event in game.events)
    return game, rules, list(sightings(game, seed))


def frames_dropped(rng, game, seen):
    for _ in range(4):
        since = rng.uniform(1, LONGEST)
        until = since + rng.uniform(0.1, 4)
        seen = [sighting for sighting in seen if not since < sighting.t < until]
    return seen


def places_hidden(rng, game, seen):
    dealt, gap = game.layouts[0], 1.0
    spots = [complex(*place) for place in (*dealt.near, *dealt.far)]
    for _ in range(4):
        spot = rng.choice([-gap, gap] if not spots or rng.random() < 0.5 else spots)
        since = rng.uniform(1, LONGEST)
        seen = list(map(hiding(spot, since, since + rng.uniform(0.3, 10), marked=rng.random() < 0.5), seen))
    return seen


def hands_removed(rng, game, seen):
    return map(handless, seen)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("spoil", [frames_dropped, places_hidden, hands_removed])
@pytest.mark.slow
def test_nobody_is_accused_in_a_legal_game(seed, spoil):
    game, rules, seen = legal_game(seed)
    log = refereed(spoil(np.random.default_rng(seed), game, seen), rules)
    assert any(event["type"] == "play" for event in log)
    assert [event for event in log if event["type"] in ("foul", "false_start", "early_slap")] == []
    lost_races = {event["card"] for event in game.events if event["type"] == "late"}
    assert {event["card"] for event in log if event["type"] == "reminder"} <= lost_races


@pytest.mark.parametrize("seed", SEEDS[:2])
@pytest.mark.slow
def test_cutting_a_game_short_changes_no_event_decided_before_the_cut(seed):
    _, rules, seen = legal_game(seed)
    cut = seen[len(seen) * 2 // 3].t

    def before_the_cut(log):
        return [event for event in log if event["decided"] < cut - 0.001]

    whole = before_the_cut(refereed(seen, rules))
    assert len(whole) > 10
    assert before_the_cut(refereed([sighting for sighting in seen if sighting.t <= cut], rules)) == whole


@pytest.mark.slow
def test_another_game_on_two_piles_accuses_nobody():
    """The players lay any card on any other, and the referee expects Spit with the tableaus out of view."""
    *_, seen = legal_game(303)
    shuffled = np.random.default_rng(0).permutation(len(DECK))
    renamed = {}

    def rename(item):
        if item.chances is None:
            return item
        return renamed.setdefault(item, replace(item, chances=item.chances[shuffled]))

    referee = Referee(PRESETS["family"], SEATS)
    referee.use_table(FoundTable(Layout(np.eye(3), (np.zeros((0, 2)), np.zeros((0, 2)))), in_play=False))
    for sighting in seen:
        cards, indices = list(map(rename, sighting.cards)), tuple(map(rename, sighting.indices))
        show(referee, sighting.replaced(cards=cards, indices=indices))
    kinds = [event.type for event in referee.judge.collect()]
    assert kinds.count("doubt") + kinds.count("spit") > 6  # misfits, which it did not take for plays
    assert "foul" not in kinds
