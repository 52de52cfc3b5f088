"""The players set the pace."""

import pytest

from referee.base.errors import InputError
from referee.judge import events
from referee.judge.countdown import Audience
from referee.rules.house import PRESETS, Rules
from referee.speech.phrases import Say
from simulation.game import play_game
from simulation.habits import Habits
from simulation.sightings import sightings
from tests.helpers.following import Following
from tests.helpers.listening import Hosted, told
from tests.helpers.scene import JAM, Scene, calls
from tests.helpers.written import Written, a_round


def listened_to(scene, **settings):
    hosted = Hosted(**settings).begin_match()
    for sighting in scene.sightings():
        hosted.see(sighting)
    return hosted


def test_a_pair_who_count_themselves_are_not_counted_at():
    scene = Scene(*JAM).wait(6)
    assert (len(listened_to(scene).texts("count")), listened_to(scene, own_count=True).texts("count")) == (1, [])


def test_the_referee_stops_counting_for_a_pair_who_never_wait_and_says_so_once():
    scene = Scene(*JAM, stocks=("2S 7H 2H 7S", "7D 2C KH KS"))
    for _ in range(3):
        scene.wait(1.2).run(scene.spit())
    said = listened_to(scene.wait(8)).texts("count", "note")
    assert said[-1] == Say.OWN_COUNT
    assert said.count(Say.OWN_COUNT) == 1


def test_a_paused_game_is_not_counted_into():
    judge = Written().judged().judge
    judge.pause(True)
    with pytest.raises(InputError, match="press Play on"):
        judge.count()


def test_a_new_deal_cuts_the_summing_up_short():
    hosted, written = Hosted(), a_round()
    hosted.host.announce(written.log.lines[-3:], written.log.state)
    hosted.stay(written.log.state, 1)
    hosted.stay(written.write(events.Deal(round=2, cards=(1, 51))).log.state, 15)
    assert hosted.texts("slap", "round_end", "next_deal") == ["Blue was first. Take the right pile."]


def test_a_comeback_is_cheered():
    written = Written(Rules(first_deal=(34, 18)))
    written.log.now += 1
    written.write(events.RoundEnd(player=0, cards=(20, 32), count_uncertainty=0, range=((20, 20), (32, 32))))
    assert told(written).endswith("Blue leads, 20 cards to 32. What a comeback!")


def test_a_hint_is_never_followed_by_the_offer_of_a_count():
    scene = Scene().wait(12)
    assert listened_to(scene).texts("offer") == [Say.OFFER]
    assert listened_to(scene, hints="Blue").texts("offer") == []


def test_nothing_is_logged_as_play_while_set_up_is_open():
    scene = Scene()
    opened = scene.stage.t
    closed = scene.run(scene.blue.play(1, 0)).wait(1).run(scene.blue.take_back(1, 0)).wait(1).stage.t
    game = Following.of(scene.wait(1).run(scene.blue.play(0, 0))).until(opened)
    game.referee.judge.audience = Audience(setting_up=True)
    game.until(closed).referee.judge.audience = Audience()
    assert calls(game.until().log, "play", "foul", "take_back") == ["play 0 8H"]


@pytest.mark.slow
def test_a_round_whose_deal_was_not_seen_is_joined_and_its_counts_are_a_range():
    rules = PRESETS["family"]
    played = play_game(3, rules, Habits().legal(), rounds=2)
    first_end = next(event["t"] for event in played.events if event["type"] == "round_end")
    second_spit = next(event["t"] for event in played.events if event["type"] == "spit" and event["t"] > first_end)
    game = Following(sightings(played, mistakes=0), rules).until(first_end + 2.5).skip_to(second_spit + 1).until()
    first, second = (event for event in game.log if event["type"] == "round_end")
    assert (first["slack"], second["slack"] > 0) == (0, True)
