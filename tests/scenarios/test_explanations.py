"""Tables at which the first explanation to hand is the wrong one."""

import math
from dataclasses import replace

import pytest

from referee.rules.cards import DECK, Card
from referee.rules.house import PRESETS
from referee.table import shapes
from referee.table.sighting import SeenCard
from simulation.refereeing import refereed
from tests.helpers.logs import state_of
from tests.helpers.scene import Scene, calls, nearly_out
from tests.helpers.spoiling import handless, hiding, misread, without

JAM = ("9S 4D QC 10C 5S", "10H 4H 5H JD JS")


def test_a_lone_spit_that_goes_back_to_the_stock_leaves_the_next_two_spits_fair():
    scene = Scene(*JAM).wait(2)
    scene.run(scene.spit(alone=0)).wait(1.8).run(scene.blue.take_back(None, 0)).wait(0.5)
    again = scene.stage.t
    log = scene.run(scene.spit()).log(wait=4)
    assert sorted(calls([event for event in log if event["t"] > again], "spit", "play", "foul")) == [
        "spit 0 2S",
        "spit 1 7D",
    ]
    assert state_of(log).counts().stocks == (9, 9)


def test_a_card_that_was_never_read_on_its_tableau_is_played_and_not_spat():
    def only_in_the_centre(seen):
        on_tableaus = (card for card in seen.cards if card.chances is not None and abs(card.middle.imag) > 1)
        missed = [card for card in on_tableaus if DECK[card.chances.argmax()] == Card.parse("8H")]
        return replace(seen, cards=[card for card in seen.cards if card not in missed])

    scene = Scene("8H/ 9S 4D QC 6S").wait(1)
    log = scene.run(scene.blue.turn_up(0)).run(scene.blue.play(0, 0)).log(wait=4, spoil=only_in_the_centre)
    assert calls(log, "spit", "play", "foul") == ["play 0 8H"]
    assert state_of(log).counts().stocks == (10, 10)


def test_under_solitaire_the_other_player_may_spit_alone_after_stock_cards_went_on_a_tableau():
    scene = Scene(*JAM, stocks=("3C 4S 8H 3S", "3H KS KD 7D 2H"), rules=PRESETS["solitaire"])
    scene.wait(2).run(scene.blue.draw(1), scene.spit(alone=1)).wait(3)
    log = scene.run(scene.blue.draw(0), scene.spit(alone=1)).log(wait=4)
    assert calls(log, "spit", "foul") == ["spit 1 2H", "spit 1 7D"]


def test_with_one_centre_pile_a_last_card_put_beside_it_is_no_spit_and_does_not_end_the_round():
    rules = replace(PRESETS["family"], first_deal=(1, 51))
    scene = Scene("9S - - - -", spits=(None, "2D"), rules=rules)
    log = scene.run(scene.blue.play(0, 0)).log(wait=3)
    assert calls(log, "spit", "play", "foul", "claim", "round_end") == ["foul 0 9S rank"]


def test_a_card_misread_as_one_that_lies_covered_in_the_centre_is_no_take_back():
    scene = Scene("8H 9S 4D QC 8D/6S", "6D 5C 10H AS 4H")
    scene.run(scene.blue.play(0, 0)).run(scene.blue.play(1, 0)).run(scene.red.play(2, 0)).wait(1)
    log = scene.run(scene.blue.shift(4, 0)).run(scene.blue.turn_up(4)).log(wait=6, spoil=misread("8D", "8H", 0.999))
    assert calls(log, "take_back", "foul", "late", "found") == []
    assert list(map(str, state_of(log).position.centre[0])) == ["7C", "8H", "9S", "10H"]


def test_one_card_can_make_a_second_tableau_foul_straight_away():
    scene = Scene()
    scene.run(scene.blue.shift(0, 2)).wait(1.5).run(scene.blue.undo_shift(0, 2)).wait(1)
    log = scene.run(scene.blue.shift(0, 3)).log()
    assert calls(log, "foul", "move") == ["foul 0 8H tableau", "foul 0 8H tableau"]


@pytest.mark.parametrize("face_down", [False, True])
@pytest.mark.slow
def test_a_king_that_goes_by_in_lost_frames_does_not_make_the_ace_a_foul(face_down):
    row = "KH/QC AS 4D 9C 6S" if face_down else "KH AS 4D 9C QC"
    scene = Scene(row, "6D 8C 10H 5S 4H", spits=("JD", "2D"), stocks=("2S 2C", "3H 3S"))
    scene.run(scene.blue.play(0 if face_down else 4, 0)).wait(1)
    lost_from = scene.stage.t
    if face_down:
        scene.run(scene.blue.turn_up(0))
    scene.run(scene.blue.play(0, 0)).run(scene.blue.play(1, 0))
    lost_until = scene.stage.t
    seen = (replace(sighting, indices=()) for sighting in scene.wait(5).sightings())
    log = refereed((sighting for sighting in seen if not lost_from < sighting.t < lost_until), scene.stage.rules)
    assert [event["card"] for event in log if event["type"] == "foul"] == []
    assert str(state_of(log).top(0).card) == "AS"
    assert any(event["type"] == "doubt" or event.get("inferred") for event in log)


def test_a_card_that_is_never_read_whole_is_known_by_its_corner():
    def only_its_corner(seen):
        whole = [card for card in seen.cards if card.chances is None or DECK[card.chances.argmax()] != (8, "H")]
        return replace(seen, cards=whole)

    scene = Scene("8H/AC 9S 4D QC 6S")
    scene.run(scene.blue.play(0, 1)).run(scene.blue.turn_up(0)).run(scene.blue.play(0, 0)).run(scene.blue.play(1, 0))
    assert calls(scene.log(spoil=only_its_corner)) == ["play 0 AC", "play 0 8H", "play 0 9S"]


def test_two_cards_carried_together_and_laid_in_turn_are_two_plays():
    scene = Scene()
    assert calls(scene.run(scene.blue.play_two(0, 1, 0)).log()) == ["play 0 8H", "play 0 9S"]


def test_cards_are_followed_with_no_hand_in_sight():
    scene = Scene()
    log = scene.run(scene.blue.play(0, 0)).run(scene.blue.play(1, 0)).run(scene.red.play(2, 0)).log(4, spoil=handless)
    assert calls(log) == ["play 0 8H", "play 0 9S", "play 1 10H"]


@pytest.mark.parametrize("spoil", [handless, lambda seen: seen])
def test_a_misfit_that_is_held_over_the_pile_for_a_long_time_was_never_played(spoil):
    scene = Scene()
    assert calls(scene.run(scene.blue.hover(1, 0, 2.0)).log(spoil=spoil), "foul", "late") == []


def race_whose_winner_shows_only_when_the_late_card_goes_back():
    scene = Scene()
    began, places = scene.stage.t, scene.layouts[0]
    scene.run(scene.blue.play(0, 0), scene.after(0.15, scene.red.play(0, 0))).wait(1.5)
    covered_until = scene.stage.t
    seen_again = scene.run(scene.red.take_back(0, 0)).stage.t + 0.5

    def spoil(seen):
        seen = hiding(complex(*places.near[0]), began, math.inf, marked=True)(seen)
        if not began < seen.t < seen_again:
            return seen
        unseen = Card.parse("8H" if seen.t < covered_until else "6D")
        cards = [card for card in seen.cards if card.chances is None or card.chances.argmax() != unseen.number]
        return without(str(unseen))(replace(seen, cards=cards))

    return scene.log(wait=5, spoil=spoil)


def test_the_unseen_winner_of_a_race_is_no_foul():
    log = race_whose_winner_shows_only_when_the_late_card_goes_back()
    assert "play 0 8H" in calls(log)
    assert calls(log, "foul") == []


@pytest.mark.xfail(strict=True, reason="the late card was reported as a play before the winner showed")
def test_the_loser_of_a_race_is_late_although_the_winner_is_unseen():
    log = race_whose_winner_shows_only_when_the_late_card_goes_back()
    assert sorted(calls(log)) == ["late 1 6D", "play 0 8H", "take_back 1 6D"]


def test_a_stock_that_is_put_down_behind_an_emptied_place_does_not_keep_the_round_going():
    scene = nearly_out()
    behind = complex(*scene.layouts[0].near[0]) + 1.2j
    stock, emptied = SeenCard(shapes.upright(behind, 0.5, 0.72), 0.9, None), scene.wait(1).stage.t

    def with_a_stock(seen):
        return replace(seen, cards=[*seen.cards, stock]) if seen.t > emptied else seen

    log = scene.run(scene.blue.play(4, 0)).wait(1).run(scene.slap(1, 1)).log(wait=3, spoil=with_a_stock)
    assert calls(log, "slap", "resume") == ["slap 1"]
