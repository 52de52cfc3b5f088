"""Each call, from a short scripted scene fed to the whole tracker and judge as sightings."""

import numpy as np
import pytest

from referee.judge.state import fold
from referee.rules.cards import Card
from referee.rules.house import PRESETS
from referee.rules.moves import Play, Shift
from referee.rules.play import force
from referee.rules.position import Pile, Position, Side
from referee.simulation.game import Game, together
from referee.simulation.players import undone
from referee.simulation.sightings import refereed, sightings
from referee.simulation.stage import TICK, Habits, Stage, facing, pile_point, place_point, rest_point

FAMILY = PRESETS["family"]


class Scene:
    """Blue holds 8H 9S 4D QC 6S and Red 6D 8C 10H AS 4H; the centre shows 7C and 2D."""

    def __init__(self, blue="8H 9S 4D QC 6S", red="6D 8C 10H AS 4H"):
        self.stage = stage = Stage(np.random.default_rng(0), FAMILY, Habits())
        sides = [Side(tuple(Pile(up=(Card.parse(c),)) for c in row.split()), (), 26) for row in (blue, red)]
        stage.position = Position(tuple(sides), ((Card.parse("7C"),), (Card.parse("2D"),)))
        self.moments = []
        self.run(stage.wait(1.5))

    def run(self, *scripts):
        for _ in together(*scripts):
            self.moments.append(self.stage.moment())
            self.stage.t += TICK
        return self

    def carry(self, move, to, delay=0, let_go=True):
        stage, hand = self.stage, self.stage.hands[move.player]
        yield from stage.wait(delay)
        yield from stage.reach(move.player, place_point(move.player, move.place))
        hand.holds = stage.position.sides[move.player].tableau[move.place].up[-1:]
        yield from stage.reach(move.player, to)
        if let_go:
            stage.position = force(stage.position, move)
        else:
            yield from stage.wait(0.6)
            yield from stage.reach(move.player, place_point(move.player, move.place))
        hand.holds = ()
        yield from stage.wait(0.15)
        yield from stage.reach(move.player, rest_point(move.player))

    def play(self, player, place, pile=0, **options):
        return self.carry(Play(player, place, pile), pile_point(pile) + (0, 0.12 * facing(player)), **options)

    def shift(self, player, place, onto):
        return self.carry(Shift(player, place, onto), place_point(player, onto))

    def take_back(self, player, place, pile=0):
        stage = self.stage
        yield from stage.reach(player, pile_point(pile))
        yield from stage.wait(0.1)
        stage.hands[player].holds = stage.position.centre[pile][-1:]
        stage.position = undone(stage.position, Play(player, place, pile))
        yield from stage.reach(player, place_point(player, place))
        stage.hands[player].holds = ()
        yield from stage.reach(player, rest_point(player))

    def slap(self, player, pile, delay):
        yield from self.stage.wait(delay)
        self.stage.hands[player].flat = True
        yield from self.stage.reach(player, pile_point(pile) - (0, 0.8 * facing(player)), 20)
        yield from self.stage.wait(1)
        yield from self.stage.reach(player, rest_point(player))

    def log(self, wait=2.0, rules=FAMILY, spoil=lambda seen: seen):
        self.run(self.stage.wait(wait))
        return refereed(map(spoil, sightings(Game(self.moments, []))), rules)


def calls(log, *kinds):
    kinds = kinds or ("spit", "play", "late", "foul", "take_back", "move", "play_on", "reminder", "stands")
    return [" ".join(str(e[key]) for key in ("type", "player", "card") if key in e) for e in log if e["type"] in kinds]


@pytest.fixture
def scene():
    return Scene()


def test_a_foul_names_both_cards_and_play_goes_on_once_it_is_back(scene):
    log = scene.run(scene.play(0, 1)).run(scene.stage.wait(1)).run(scene.take_back(0, 1)).log()
    assert calls(log) == ["foul 0 9S", "take_back 0 9S", "play_on"]
    foul = next(event for event in log if event["type"] == "foul")
    assert (foul["on"], foul["pile"], foul["reason"]) == ("7C", 0, "rank")
    assert foul["decided"] - foul["t"] < 1


def test_a_foul_left_for_five_seconds_stands(scene):
    assert calls(scene.run(scene.play(0, 1)).log(wait=6)) == ["foul 0 9S", "stands"]


@pytest.mark.parametrize(("place", "card"), [(2, "10H"), (0, "6D")])
def test_whoever_covers_a_foul_is_innocent_if_they_fit_it_or_the_card_beneath(scene, place, card):
    log = scene.run(scene.play(0, 1)).run(scene.stage.wait(1)).run(scene.play(1, place)).log()
    assert calls(log) == ["foul 0 9S", f"play 1 {card}"]


def test_a_card_that_only_hovers_was_never_played(scene):
    assert calls(scene.run(scene.play(0, 1, let_go=False)).log()) == []


@pytest.mark.parametrize("behind", [0.1, 0.25, 0.6])
def test_the_loser_of_a_race_is_late_even_when_the_winning_card_is_never_seen(scene, behind):
    log = scene.run(scene.play(0, 0), scene.play(1, 1, delay=behind + 0.2)).run(scene.take_back(1, 1)).log()
    assert calls(log) == ["play 0 8H", "late 1 8C", "take_back 1 8C"]


def test_a_late_card_is_mentioned_only_if_it_stays(scene):
    log = scene.run(scene.play(0, 0), scene.play(1, 1, delay=0.5)).log(wait=3)
    assert calls(log) == ["play 0 8H", "late 1 8C", "reminder 1 8C"]


def test_after_the_race_window_a_beaten_card_is_a_foul(scene):
    assert calls(scene.run(scene.play(0, 0), scene.play(1, 1, delay=1.8)).log()) == ["play 0 8H", "foul 1 8C"]


def test_a_card_that_the_camera_missed_does_not_make_the_next_one_a_foul(scene):
    def miss_the_eight(seen):
        eight = Card.parse("8H").number
        seen.cards[:] = [c for c in seen.cards if abs(c.middle.imag) > 1 or c.chances.argmax() != eight]
        return seen

    log = scene.run(scene.play(0, 0)).run(scene.play(0, 1)).log(spoil=miss_the_eight)
    assert calls(log) == ["play 0 8H", "play 0 9S"]


@pytest.mark.parametrize(("preset", "call"), [("family", "move 0 8H"), ("pairs", "foul 0 8H")])
def test_a_tableau_move_is_judged_by_the_preset(scene, preset, call):
    assert calls(scene.run(scene.shift(0, 0, 1)).log(rules=PRESETS[preset])) == [call]


def test_a_jam_brings_a_count_and_a_playable_card_does_not():
    assert calls(Scene("9S 4D QC 10C 5S", "10H 4H 5H JD JS").log(), "count") == ["count"]
    assert calls(Scene().log(), "count") == []


def test_stillness_brings_an_offer_that_reveals_nothing(scene):
    assert calls(scene.log(wait=9), "offer", "count") == ["offer"]


def test_nothing_is_ruled_on_what_happened_out_of_sight(scene):
    def block_the_view(seen):
        if 1.6 < seen.t < 5:
            seen.cards.clear()
        return seen

    log = scene.run(scene.play(0, 1)).log(wait=5, spoil=block_the_view)
    assert calls(log, "blind", "sighted", "foul") == ["blind", "sighted"]
    assert fold(log).centre[0][-1]["card"] == "9S"
    assert not fold(log).exact


def cleared_by_blue():
    scene = Scene("8H 9S 10D JC QS", "6D 5C 5H 4S 4H")
    for place in range(5):
        scene.run(scene.play(0, place))
    return scene


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("same_pile", [True, False])
def test_the_first_hand_wins_the_slap(first, same_pile):
    scene = cleared_by_blue()
    log = scene.run(scene.slap(first, 1, 0), scene.slap(1 - first, int(same_pile), 0.15)).log()
    (slap,) = (event for event in log if event["type"] == "slap")
    assert (slap["player"], slap["pile"], slap["contested"]) == (first, 1, same_pile)
    assert calls(log, "round_end") == ["round_end 0"]


def test_a_dead_heat_is_slapped_again():
    scene = cleared_by_blue()
    for player in (0, 1):
        scene.run(scene.stage.reach(player, np.array([1, 3.5 * facing(player)])))
    scene.run(scene.slap(0, 1, 0), scene.slap(1, 1, 0)).run(scene.stage.wait(1))
    log = scene.run(scene.slap(1, 1, 0), scene.slap(0, 1, 0.3)).log()
    assert calls(log, "too_close", "slap") == ["too_close", "slap 1"]


def test_a_round_is_not_won_with_a_foul_card():
    scene = Scene("8H 9S 10D JC 5S", "6D 5C 5H 4S 4H")
    for place in range(5):
        scene.run(scene.play(0, place))
    log = scene.run(scene.stage.wait(1)).run(scene.take_back(0, 4)).log()
    assert calls(log, "foul", "claim", "round_end") == ["foul 0 5S"]
