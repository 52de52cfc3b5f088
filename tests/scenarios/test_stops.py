"""After a foul is called. Blue's nine goes on a seven, and Red's ten fits that nine."""

import pytest

from referee.judge.events import Foul
from referee.speech.phrases import Say
from tests.helpers.following import Following
from tests.helpers.listening import Hosted
from tests.helpers.scene import Scene, calls
from tests.helpers.written import Written
from tools.score_hearing import played

STOP = ("foul", "ruling", "take_back", "play_on", "stands")


def covered_foul(**cards):
    scene = Scene(**cards)
    return scene.run(scene.blue.play(1, 0), scene.after(0.6, scene.red.play(2, 0)))


def heard(scene, hosted=None):
    hosted = (hosted or Hosted()).begin_match()
    for sighting in scene.sightings():
        hosted.see(sighting)
    return hosted


def test_a_covered_foul_is_put_right_from_the_top_down():
    scene = covered_foul().wait(6)
    scene.run(scene.red.take_back(2, 0)).wait(4).run(scene.blue.take_back(1, 0)).wait(3)
    assert calls(scene.log(), *STOP) == ["foul 0 9S rank", "ruling", "take_back 1 10H", "take_back 0 9S", "play_on"]
    assert heard(scene).texts(*STOP) == [
        "Stop!",
        "Blue, nine on a seven.",
        "Red, take back your ten.",
        "Blue, your nine.",
        "Play on.",
    ]


def test_a_card_that_is_back_already_is_not_asked_for():
    scene = covered_foul().wait(0.7)
    said = heard(scene.run(scene.red.take_back(2, 0)).wait(6)).texts(*STOP)
    assert said == ["Stop!", "Blue, nine on a seven.", "Blue, your nine."]


def test_a_foul_stands_once_three_more_cards_have_landed():
    scene = Scene(red="10H JH QH AS 4H")
    scene.run(scene.blue.play(1, 0)).wait(2).run(scene.red.play(0, 0)).run(scene.red.play(1, 0))
    assert "stands" not in calls(scene.log(wait=1))
    assert calls(scene.run(scene.red.play(2, 0)).log(wait=1))[-2:] == ["play 1 QH", "stands"]


def test_a_foul_that_a_parent_adds_is_called_from_that_moment():
    scene = Scene()
    game = Following.of(scene.run(scene.blue.play(0, 0)).wait(16)).until(scene.stage.t - 6)
    game.correct(game.id_of("play"), foul=True)
    assert calls(game.until().log, *STOP) == ["foul 0 8H rank", "ruling"]


def test_a_foul_that_is_buried_too_deep_stops_nobody_and_is_mentioned_after_the_round():
    hosted, written = Hosted(), Written().play_out().claim().slap()
    foul = next(line for line in written.log.lines if isinstance(line, Foul))
    hosted.host.announce([foul], written.log.state)
    hosted.host.announce(written.end_round().log.lines[-2:], written.log.state)
    said = " ".join(hosted.stay(written.log.state, 30).texts("foul", "round_end"))
    assert Say.STOP not in said
    assert f"{Say.WAS_A_FOUL} Blue, nine on a seven." in said


@pytest.mark.slow
@pytest.mark.parametrize("seed", [2, 8])
def test_players_who_hear_put_every_called_foul_right(seed):
    score = played(seed).score
    assert score["put_right"] == score["fouls_called"] > 0
    assert (score["stuck"], score["untrue"]) == (0, 0)
