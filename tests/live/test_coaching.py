"""Teaching the game: the coached round, explanations and hints."""

from dataclasses import replace

import pytest

from referee.judge import events
from referee.judge.state import State
from referee.rules.house import PRESETS, Rules
from referee.rules.landings import FACE_DOWN
from referee.speech.phrases import Teach
from tests.helpers.command import referee, refused
from tests.helpers.listening import NAMES, Beginners, Hosted, told
from tests.helpers.scene import pile
from tests.helpers.written import Written

LESSONS = (
    Teach.DEAL, Teach.TOO_FEW_PILES, Teach.TURN_UP_ALL, Teach.STILL_DOWN, Teach.SPIT, Teach.SPIT_TOO, Teach.FIT,
    Teach.UNCOVER, Teach.GAP, Teach.STUCK, Teach.WHY_RANK, Teach.GOOD, Teach.SLAP, Teach.SLAP_NOW, Teach.DONE,
)  # fmt: skip


@pytest.mark.slow
def test_beginners_who_get_every_step_wrong_are_coached_to_the_slap():
    hosted = Hosted(players=NAMES, coach=True).begin_match()
    beginners = Beginners(hosted)
    beginners.run(beginners.learn())
    heard, log = " ".join(hosted.texts()), hosted.referee.judge.corrected_events
    assert [lesson for lesson in LESSONS if lesson not in heard] == [], hosted.transcript()
    assert heard.count(Teach.WHY_RANK) == 1 < heard.count("Stop!")
    assert [event.player for event in log if event.type == "slap"] == [0]
    assert (hosted.settings.players, hosted.settings.coach) == (NAMES[::-1], False)


def test_before_the_table_is_found_the_coach_counts_the_piles_and_the_faces():
    hosted = Hosted(coach=True).stay(State(), 55, face_down=7)
    assert hosted.texts("coach")[-1].startswith("I see 7 piles.")
    assert hosted.stay(State(), 12, face_down=10).texts("coach")[-1] == Teach.TURN_UP_ALL
    assert hosted.stay(State(), 20, face_up=8, face_down=2).texts("coach")[-1].startswith("I see 8 cards face up.")


def test_speed_is_refereed_and_not_taught():
    hosted = Hosted(coach=True, rules=PRESETS["speed"]).stay(State(PRESETS["speed"]), 3)
    assert hosted.texts("coach") == []


def two_fouls_each():
    written = Written()
    for player, card in ((0, "9S"), (0, "KS"), (1, "9H"), (1, "5H")):
        foul = written.lay("foul", player, card, player).log.lines[-1]
        for line in (events.Ruling(cards=(foul.id,)), events.TakeBack(player=player, card=card, pile=player)):
            written.log.now += 1
            written.write(line)
    return written


def test_a_foul_is_explained_once_and_only_to_a_learner():
    assert Teach.WHY_RANK not in told(two_fouls_each())
    heard = told(two_fouls_each(), Hosted(hints="Red"))
    assert heard.count(Teach.WHY_RANK) == 1
    assert f"Red, nine on a two. Take it back. {Teach.WHY_RANK}" in heard


def showing(blue, red, written=None):
    """The centre piles show a seven and a two."""
    written = written or Written(PRESETS["family"])
    for player, row in enumerate((blue, red)):
        piles = tuple(FACE_DOWN if text == "back" else pile(text) for text in row.split())
        written.write(events.Tableau(player=player, piles=piles))
    return written.log.state


@pytest.mark.parametrize(
    ("row", "hint"),
    [
        ("10H 8C back JS 4H", "Red, try your eight on a seven."),
        ("10H 5C back JS 4H", "Red, turn up your face-down card."),
        ("10H 5C - JS 4H", "Red, fill your gap with the top card of a bigger pile."),
    ],
)
def test_hints_are_for_one_player_and_wait_for_them_to_look(row, hint):
    hosted, state = Hosted(hints="Red"), showing("8H 9S 4D QC 6S", row)
    assert hosted.stay(state, 2).texts() == []
    assert hosted.stay(state, 60).texts() == [hint] * 2


def test_no_hint_is_given_unasked_or_on_a_table_in_doubt():
    rows = "8H 9S 4D QC 6S", "10H 8C 5C JS 3H"
    state, fouled = showing(*rows), showing(*rows, Written().lay("foul", 0, "9D", 0))
    assert Hosted().stay(state, 20).texts() == Hosted(hints="Somebody else").stay(state, 20).texts() == []
    for doubtful in (fouled, replace(state, break_reason="blind"), replace(state, paused=True)):
        assert Hosted(hints="Red").stay(doubtful, 20).texts("hint") == []


@pytest.mark.slow
def test_hints_for_someone_who_is_not_playing_are_refused():
    refused(referee("play", "--players", *NAMES, "--hints", "Cy", "--camera", "no-such.mp4"), "Cy", "Ann or Bo")


@pytest.mark.slow
def test_hints_find_their_player_however_an_accent_was_typed():
    run = referee("play", "--players", "Zo\u00eb", "Bo", "--hints", "zoe\u0308", "--camera", "no-such.mp4")
    refused(run, "no-such.mp4")


def test_the_coach_shares_out_a_head_start_by_name():
    hosted = Hosted(coach=True, players=("Ann", "Bo"), rules=Rules(first_deal=(20, 32)))
    hosted.stay(State(hosted.settings.rules, hosted.settings.players), 2)
    assert hosted.texts()[0].endswith("Ann starts with 20 cards. Bo starts with 32 cards.")
