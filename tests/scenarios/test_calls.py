"""Each call, from a short scripted scene fed to the whole tracker and judge as sightings."""

from dataclasses import replace

import numpy as np
import pytest

from referee.judge.rounds import close_round
from referee.rules.house import PRESETS
from referee.table.sighting import FREE
from simulation.refereeing import refereed
from simulation.viewpoint import Viewpoint
from tests.helpers.logs import of_type, state_of
from tests.helpers.scene import JAM, TIDY, Scene, calls, nearly_out
from tests.helpers.spoiling import misread, without
from tests.helpers.written import Written


@pytest.fixture
def scene():
    return Scene()


def test_a_foul_carries_its_evidence_and_play_goes_on_once_it_is_back(scene):
    log = scene.run(scene.blue.play(1, 0)).wait(1).run(scene.blue.take_back(1, 0)).log()
    assert calls(log) == ["foul 0 9S rank", "take_back 0 9S", "play_on"]
    foul = next(event for event in log if event["type"] == "foul")
    assert (foul["on"], foul["pile"], foul["why"]) == ("7C", 0, "9S is not one rank above or below 7C.")
    assert foul["frames"][0] <= foul["t"] <= foul["frames"][-1] <= foul["decided"] < foul["t"] + 1
    assert foul["confidence"] > 0.85


def test_a_foul_under_a_house_rule_names_the_rule():
    scene = Scene("AH 9S 4D QC 6S", spits=("KD", "2D"))
    log = scene.run(scene.blue.play(0, 0)).log(rules=replace(PRESETS["family"], wrap=False))
    assert [e["why"] for e in log if e["type"] == "foul"] == [
        "AH cannot go on KD: in your rules the ace does not join the king."
    ]


def test_a_foul_left_for_eight_seconds_after_the_ruling_stands(scene):
    assert calls(scene.run(scene.blue.play(1, 0)).log(wait=7)) == ["foul 0 9S rank"]
    assert calls(scene.log(wait=3)) == ["foul 0 9S rank", "stands"]


@pytest.mark.parametrize(("place", "card"), [(2, "10H"), (0, "6D")])
def test_whoever_covers_a_foul_is_innocent_if_they_fit_it_or_the_card_beneath(scene, place, card):
    log = scene.run(scene.blue.play(1, 0)).wait(1).run(scene.red.play(place, 0)).log()
    assert calls(log) == ["foul 0 9S rank", f"play 1 {card}"]


def test_a_card_that_only_hovers_was_never_played(scene):
    assert calls(scene.run(scene.blue.hover(1, 0)).log()) == []


def test_a_misfit_that_touches_the_pile_and_is_pulled_away_is_no_foul(scene):
    assert calls(scene.run(scene.blue.touch(1, 0)).log(), "foul", "late") == []


def test_a_foul_is_weighed_again_once_the_evidence_is_in(scene):
    log = scene.run(scene.blue.play(1, 0)).log(wait=3)
    foul, again = of_type(log, "foul", "reweighed")
    assert again["target"] == foul["id"]
    assert again["confidence"] > foul["confidence"]


def test_a_doubt_names_the_card_the_player_and_the_pile(scene):
    (doubt,) = of_type(scene.run(scene.blue.play(0, 0)).log(spoil=misread("8H", "9H", 0.94)), "doubt")
    assert (doubt["card"], doubt["player"], doubt["pile"], doubt["on"]) == ("9H", 0, 0, "7C")


@pytest.mark.parametrize("behind", [0.1, 0.25, 0.4])
@pytest.mark.slow
def test_the_loser_of_a_race_is_late_even_when_the_winning_card_is_never_seen(scene, behind):
    scene.run(scene.blue.play(0, 0), scene.after(behind + 0.2, scene.red.play(1, 0)))
    assert calls(scene.run(scene.red.take_back(1, 0)).log()) == ["play 0 8H", "late 1 8C", "take_back 1 8C"]


def test_a_late_card_is_mentioned_only_if_it_stays(scene):
    log = scene.run(scene.blue.play(0, 0), scene.after(0.5, scene.red.play(1, 0))).log(wait=3)
    assert calls(log) == ["play 0 8H", "late 1 8C", "reminder 1 8C"]


def test_after_the_race_window_a_beaten_card_is_a_foul(scene):
    assert calls(scene.run(scene.blue.play(0, 0)).run(scene.red.play(1, 0)).log()) == ["play 0 8H", "foul 1 8C rank"]


def test_a_card_that_the_camera_missed_does_not_make_the_next_one_a_foul(scene):
    log = scene.run(scene.blue.play(0, 0)).run(scene.blue.play(1, 0)).log(spoil=without("8H"))
    assert calls(log) == ["play 0 8H", "play 0 9S"]


def test_a_misfit_is_a_doubt_if_its_second_best_reading_would_fit(scene):
    log = scene.run(scene.blue.play(0, 0)).log(spoil=misread("8H", "9H", 0.94))
    assert calls(log, "foul", "doubt") == ["doubt 0 9H may_not_fit"]


@pytest.mark.xfail(strict=True, reason="any unsure reading lowers the confidence, so this is only a doubt")
def test_a_misfit_is_a_foul_if_no_likely_reading_would_fit(scene):
    log = scene.run(scene.blue.play(1, 0)).log(spoil=misread("9S", "10S", 0.06))
    assert calls(log, "foul") == ["foul 0 9S rank"]


def test_one_misread_card_accuses_neither_its_player_nor_the_next(scene):
    log = scene.run(scene.blue.play(0, 0)).wait(1).run(scene.blue.play(1, 0)).log(spoil=misread("8H", "JH", 0.98))
    assert calls(log, "foul", "doubt", "learned", "stands") == ["doubt 0 JH may_not_fit", "learned 8H"]


def test_a_misfit_that_was_never_seen_on_the_pile_is_a_doubt(scene):
    log = scene.run(scene.blue.play(1, 0)).log(wait=5, spoil=without("9S"))
    assert calls(log, "foul", "doubt") == ["doubt 0 9S lost_card"]


@pytest.mark.parametrize(("preset", "call"), [("family", "move 0 8H"), ("pairs", "foul 0 8H tableau")])
def test_a_tableau_move_is_judged_by_the_preset(scene, preset, call):
    scene.stage.rules = PRESETS[preset]
    assert calls(scene.run(scene.blue.shift(0, 1)).log(rules=PRESETS[preset])) == [call]


def test_a_run_is_logged_by_its_bottom_card(scene):
    scene = Scene("8H 9S 4D 10D 6S")
    assert calls(scene.run(scene.blue.shift(0, 1)).wait(1).run(scene.blue.shift(1, 3, 2)).log()) == [
        "move 0 8H",
        "move 0 9S",
    ]


def test_a_sixth_pile():
    scene = Scene("8H 9S 4D QC JC,6S")
    assert calls(scene.run(scene.blue.sixth_pile(4)).log(), "foul", "play_on") == ["foul 0 6S sixth_pile", "play_on"]


def test_the_opponents_card(scene):
    assert calls(scene.run(scene.blue.play(1, 0, owner=1)).log()) == ["foul 0 8C opponents_card"]


def test_one_alone_may_not_spit(scene):
    assert calls(scene.wait(4).run(scene.spit(alone=0)).log(), "spit", "foul") == ["foul 0 2S lone_spit"]


def test_spitting_past_a_play_is_only_noted(scene):
    assert calls(scene.run(scene.spit()).log(), "foul", "note") == ["note mutual_pass"]


@pytest.mark.parametrize(("piles", "expected"), [((0, 1), []), ((1, 0), []), ((0, 0), ["note wrong_pile"])])
@pytest.mark.slow
def test_two_spits_on_one_pile_are_only_noted(piles, expected):
    scene = Scene(*JAM).wait(2)
    scene.run(scene.blue.spit(piles[0]), scene.after(0.5, scene.red.spit(piles[1])))
    assert calls(scene.log(wait=4), "spit", "foul", "note") == ["spit 0 2S", "spit 1 7D", *expected]


@pytest.mark.parametrize(("piles", "expected"), [((0, 0), []), ((1, 1), []), ((0, 1), ["note wrong_pile"])])
@pytest.mark.slow
def test_a_lone_spitter_chooses_a_pile_and_keeps_to_it(piles, expected):
    scene = Scene(*JAM, stocks=("", "2C 7H 7D"), rules=replace(PRESETS["family"], first_deal=(16, 36)))
    for pile in piles:
        scene.wait(3).run(scene.red.spit(pile))
    assert calls(scene.log(wait=4), "spit", "foul", "note") == ["spit 1 7D", "spit 1 7H", *expected]


@pytest.mark.parametrize(("pause", "heard", "expected"), [(0, True, ["false_start"]), (0, False, []), (0.9, True, [])])
@pytest.mark.slow
def test_a_false_start_is_ruled_only_against_a_count_that_was_heard(pause, heard, expected):
    scene = Scene(*JAM, habits=TIDY.for_both(speed=16))
    log = scene.wait(1.8 + pause).run(scene.spit()).log(heard=heard)
    assert [call.split()[0] for call in calls(log, "false_start")] == expected


def test_a_jam_brings_a_count_and_a_playable_card_does_not():
    assert calls(Scene(*JAM).log(), "count") == ["count jam"]
    assert calls(Scene().log(), "count") == []


def test_stillness_brings_an_offer_that_reveals_nothing(scene):
    assert calls(scene.log(wait=9), "offer", "count") == ["offer"]


def test_a_card_twice_pauses_the_calls():
    scene = Scene()
    log = scene.wait(2.5).run(scene.blue.play(1, 0)).log(spoil=misread("4H", "8H", 0.999))
    assert [event["reason"] for event in log if event["type"] in ("check", "foul")] == ["duplicate"]


def test_a_joker_is_pointed_out(scene):
    assert calls(scene.log(wait=3, spoil=lambda seen: replace(seen, joker=seen.t > scene.began)), "check") == [
        "check joker"
    ]


def test_nothing_is_ruled_on_what_happened_out_of_sight(scene):
    def blocked(seen):
        return replace(seen, cards=[]) if 0 < seen.t - scene.began < 3.5 else seen

    log = scene.run(scene.blue.play(1, 0)).log(wait=5, spoil=blocked)
    assert calls(log, "blind", "sighted", "foul") == ["blind", "sighted"]
    assert str(state_of(log).top(0).card) == "9S"
    assert not state_of(log).exact


def test_a_video_may_begin_in_mid_round(scene):
    del scene.moments[:-20]
    log = scene.wait(1).run(scene.blue.play(0, 0)).run(scene.red.play(4, 0)).log()
    assert calls(log) == ["play 0 8H", "foul 1 4H rank"]
    assert state_of(log).count_uncertainty > 10


def slap_won_by(first, same_pile):
    scene = nearly_out()
    scene.run(scene.blue.play(4, 0)).run(*(scene.reach(p, spot) for p, spot in enumerate((3.5j, -3.5j))))
    log = scene.run(scene.slap(first, 1), scene.slap(1 - first, int(same_pile), 0.2)).log()
    (slap,) = (event for event in log if event["type"] == "slap")
    return slap, log


HIDDEN_HAND = pytest.mark.xfail(strict=True, reason="the second hand merges with the first, so it is not timed")


@pytest.mark.parametrize(
    ("first", "same_pile"), [(0, False), (1, False), (1, True), pytest.param(0, True, marks=HIDDEN_HAND)]
)
@pytest.mark.slow
def test_a_slap_has_its_margin(first, same_pile):
    assert slap_won_by(first, same_pile)[0]["margin"] == pytest.approx(0.2, abs=0.04)


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("same_pile", [True, False])
@pytest.mark.slow
def test_the_first_hand_wins_the_slap(first, same_pile):
    slap, log = slap_won_by(first, same_pile)
    assert (slap["player"], slap["pile"], slap["contested"]) == (first, 1, same_pile)
    assert calls(log, "round_end") == ["round_end 0"]


@pytest.mark.parametrize("tilt", [8, 55])
@pytest.mark.parametrize("reach", [0.35, 0.05], ids=["palm", "fingers"])
@pytest.mark.slow
def test_a_quick_slap_counts_from_any_camera(reach, tilt):
    scene = nearly_out(habits=TIDY.for_both(slap_press=0.1, slap_reach=reach))
    scene.run(scene.blue.play(4, 0)).run(scene.slap(1, 0), scene.slap(0, 1, 0.2)).wait(2)
    log = refereed(scene.sightings(viewpoint=Viewpoint(tilt, bearing=90)), scene.stage.rules)
    assert [(slap["player"], slap["pile"]) for slap in log if slap["type"] == "slap"] == [(1, 0)]


def test_a_card_that_was_on_its_way_as_the_round_ended_is_no_slap():
    scene = nearly_out()
    scene.run(scene.blue.play(4, 0), scene.after(0.5, scene.red.hover(0, 1, seconds=0.1)))
    log = scene.run(scene.slap(0, 1), scene.slap(1, 1, 0.3)).log()
    assert calls(log, "early_slap", "slap") == ["slap 0"]


def test_no_winner_is_named_if_the_other_pile_was_covered_first_by_a_hand_that_was_not_seen():
    scene = nearly_out()
    scene.run(scene.blue.play(4, 0)).wait(0.5)
    began = scene.stage.t

    def spoil(seen):
        return replace(seen, arms=np.where((seen.arms == 1) & (seen.t > began), FREE, seen.arms))

    log = scene.run(scene.slap(1, 1), scene.slap(0, 0, 0.4)).log(spoil=spoil)
    assert calls(log, "slap", "doubt") == ["doubt no_slap_seen"]


def test_a_dead_heat_is_slapped_again():
    scene = nearly_out()
    scene.run(scene.blue.play(4, 0)).run(*(scene.reach(p, spot) for p, spot in enumerate((1 + 3.5j, 1 - 3.5j))))
    log = (
        scene.run(scene.slap(0, 1), scene.slap(1, 1)).wait(2.5).run(scene.slap(1, 1), scene.slap(0, 1, 0.3)).log(wait=3)
    )
    assert calls(log, "too_close", "slap") == ["too_close None", "slap 1"]


def test_a_slap_before_the_last_card_lets_the_other_player_pick():
    scene = nearly_out()
    log = scene.run(scene.after(0.1, scene.blue.play(4, 0)), scene.slap(1, 1)).run(scene.slap(0, 1)).log()
    assert calls(log, "early_slap", "slap") == ["early_slap 1", "slap 0"]


def test_a_slap_in_mid_round_is_void(scene):
    log = scene.run(scene.slap(1, 0)).log(wait=4)
    assert calls(log, "early_slap", "slap", "round_end") == ["early_slap 1"]
    assert [event["void"] for event in log if event["type"] == "early_slap"] == [True]


def test_a_round_is_not_won_with_a_foul_card():
    scene = nearly_out(last="5S")
    log = scene.run(scene.blue.play(4, 0)).wait(1).run(scene.blue.take_back(4, 0)).log()
    assert calls(log, "foul", "claim", "round_end") == ["foul 0 5S rank"]


@pytest.mark.slow
def test_a_foul_last_card_is_asked_about_and_the_round_waits_for_an_answer():
    scene = nearly_out(last="5S")
    log = scene.run(scene.blue.play(4, 0)).wait(17).run(scene.blue.take_back(4, 0)).log()
    assert calls(log, "foul", "stands", "claim", "round_end", "play_on") == ["foul 0 5S rank", "stands", "play_on"]
    assert [event["last_card"] for event in log if event["type"] == "stands"] == [True]


def test_a_slap_lets_a_foul_last_card_stand():
    scene = nearly_out(last="5S")
    log = scene.run(scene.blue.play(4, 0)).wait(7).run(scene.slap(1, 1)).log()
    assert calls(log, "stands", "slap", "round_end") == ["stands", "slap 1", "round_end 0"]


def test_a_foul_that_is_still_there_when_the_round_ends_stands():
    written = Written().lay("foul", 1, "9H", 1).play_out().claim()
    foul = written.log.state.outstanding[0]
    close_round(written.log)
    assert [line.target for line in written.log.lines if line.type == "stands"][-1] == foul.id
