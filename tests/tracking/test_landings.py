"""What landed is seen before the rules are asked, so it does not depend on the ranks."""

import json
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from hypothesis import given, settings, strategies

from referee.judge.plain_events import from_plain
from referee.rules.cards import DECK, Card
from referee.rules.house import PRESETS
from referee.speech.written import reason_for
from referee.table import shapes
from referee.table.sighting import SeenCard
from referee.tracking.laid_cards import laid_at
from referee.tracking.tracks import Belief, Track
from simulation.game import play_game
from simulation.habits import Habits
from simulation.refereeing import refereed
from simulation.sightings import sightings
from tests.helpers.command import referee
from tests.helpers.logs import lines_of, of_type
from tests.helpers.samples import DEMO_TRUTH, start_of_the_demo
from tests.helpers.scene import JAM, Scene, calls

LANDINGS = ("spit", "play", "late", "foul")
SECONDS = 14  # of each game


@cache
def game_of(preset):
    game = play_game(3, PRESETS[preset], Habits().legal())
    del game.moments[SECONDS * 30 :]
    seen = list(sightings(game, 3))
    return seen, refereed(seen, PRESETS[preset])


def read_as(seen, names):
    """`names` has the wrong name for each card."""
    order, renamed = np.argsort([names[card].number for card in DECK]), {}

    def rename(item):
        return item if item.chances is None else renamed.setdefault(item, replace(item, chances=item.chances[order]))

    return [s.replaced(cards=list(map(rename, s.cards)), indices=tuple(map(rename, s.indices))) for s in seen]


def seen_to_land(log):
    landed = (event for event in of_type(log, *LANDINGS) if event["pile"] is not None and not event.get("inferred"))
    return {(Card.parse(event["card"]), event["pile"], event["type"] == "spit"): event["t"] for event in landed}


@pytest.mark.parametrize("preset", ["family", "speed"])
@pytest.mark.slow
@settings(max_examples=4)
@given(strategies.permutations(range(1, 14)))
def test_with_the_ranks_renamed_the_same_cards_land_on_the_same_piles_at_the_same_times(preset, ranks):
    seen, log = game_of(preset)
    names = {card: Card(ranks[card.rank - 1], card.suit) for card in DECK}
    expected = {(names[card], pile, spat): t for (card, pile, spat), t in seen_to_land(log).items()}
    assert len(expected) > 5
    assert seen_to_land(refereed(read_as(seen, names), PRESETS[preset])) == pytest.approx(expected, abs=0.1)


def test_a_spit_is_its_own_players_when_the_arms_cross():
    scene = Scene(*JAM).wait(2)
    log = scene.run(scene.blue.spit(1), scene.red.spit(0)).log()
    assert sorted(calls(log)) == ["spit 0 2S", "spit 1 7D"]


def test_a_log_in_which_several_cards_at_once_were_called_still_opens():
    scene = Scene()
    (foul,) = of_type(scene.run(scene.blue.play(1, 0)).log(), "foul")
    del foul["opening"]
    old = from_plain(foul | {"reason": "several_cards"})
    assert old.reason == "several_cards"
    assert reason_for(old)


def test_a_card_that_is_listed_as_laid_is_not_dated_as_if_it_had_been_uncovered():
    seen = SeenCard(shapes.upright(0j, 0.5, 0.7), 0.9, np.eye(len(DECK))[0])
    from_under_a_hand, as_if_uncovered = Track(12.0, seen, None), Track(12.0, seen, None)
    from_under_a_hand.believe(12.1, Belief(lying=3, old=-3, age=0.4))
    as_if_uncovered.believe(12.1, Belief(lying=3, old=2, age=1.5))
    assert (laid_at(from_under_a_hand), laid_at(as_if_uncovered)) == pytest.approx((11.7, 12.0))


@pytest.mark.slow
def test_detect_lists_the_cards_of_a_video_as_they_are_laid(tmp_path):
    video = start_of_the_demo(tmp_path / "Zoë's game.mp4", 12)
    run = referee("detect", "--json", "--draw", tmp_path / "drawn", video)
    rows = lines_of(run.stdout)
    assert {(row["video"], row["type"]) for row in rows} == {(str(video), "laid")}
    for true in (event for event in of_type(DEMO_TRUTH, *LANDINGS) if event["t"] < 11):
        (row,) = (row for row in rows if row["card"] == true["card"] and abs(row["t"] - true["t"]) < 0.7)
        assert row["t"] <= row["decided"] < true["t"] + 1
        assert np.shape(row["corners"]) == (4, 2)
    pictures = sorted((tmp_path / "drawn").iterdir())
    assert len(pictures) == len(rows)
    assert cv2.imread(str(pictures[0])).std() > 10


def test_detect_names_a_video_that_it_cannot_open(tmp_path):
    (tmp_path / "broken.mp4").write_text("not a video")
    run = referee("detect", "--json", tmp_path / "broken.mp4")
    assert run.returncode == 1
    assert json.loads(run.stdout)["type"] == "error"
    assert "broken.mp4" in run.stderr
