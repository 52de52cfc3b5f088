"""What the players hear of a match, from written logs and simulated sightings."""

from dataclasses import replace

import pytest

from referee.judge import events
from referee.judge.rounds import close_round
from referee.judge.state import State
from referee.rules.house import Rules
from referee.speech.lines import Line
from referee.speech.phrases import OF_SUIT, Say, rank_of
from referee.vision.advice import Advice
from simulation.habits import Habits, Waits
from simulation.motion import together, wait
from tests.helpers.listening import NAMES, Hosted, Table, told
from tests.helpers.written import Written, a_round

EVEN = Rules()


def later(written):
    written.log.now += 1
    return written


def ended(written):
    return later(later(written.play_out()).claim()).slap().end_round()


def test_a_round_is_summed_up_with_the_piles_the_score_and_a_short_deal():
    assert told(ended(Written())).endswith(
        "Blue was first. Take the right pile. Blue leads, 1 card to 51. Blue, what a run! "
        "Shuffle and deal. Blue, deal all your cards. One middle pile."
    )


@pytest.mark.parametrize(("unseen", "score"), [(1, "Blue leads, about 1"), (30, Say.LOST_COUNT)])
def test_the_score_is_only_as_sure_as_the_counts(unseen, score):
    assert score in told(ended(Written().write(*[events.Doubt(reason="lost_card")] * unseen)))


def test_a_pick_says_who_went_out_once():
    written = later(later(Written().play_out()).claim("pick", 0)).slap(picked=True).end_round()
    assert "Blue went out. Blue picks a pile. Blue leads" in told(written)


def test_a_claim_that_is_withdrawn_is_taken_back_aloud():
    written = later(later(Written().play_out()).claim("take", 1)).write(events.Resume())
    assert told(written).endswith("Red takes the pile. Sorry, the round isn't over. Play on.")


@pytest.mark.parametrize("together", [False, True])
def test_two_stops_end_in_one_play_on(together):
    written = later(Written().lay("foul", 0, "9S", 0).lay("foul", 1, "9H", 1))
    for foul in written.log.state.outstanding:
        (written if together else later(written)).write(events.Stands(target=foul.id, last_card=False))
    assert told(written).endswith("Stop! Blue, nine on a seven. Red, nine on a two. It stands. Play on.")
    assert told(written).count("Play on") == 1


@pytest.mark.parametrize("second_pile", [0, 1])
def test_one_whistle_does_for_two_fouls(second_pile):
    hosted, written = Hosted(), Written()
    for player, card in enumerate(("9S", "9H")):
        log = written.lay("foul", player, card, player * second_pile).log
        hosted.host.announce(log.lines[-1:], log.state)
        hosted.listen(log.state)
    assert (hosted.texts(), hosted.cut_off) == ([Say.STOP], [])


def test_a_stop_that_the_round_outruns_still_ends():
    written = later(Written().play_out().lay("foul", 1, "9H", 1)).claim()
    close_round(later(written).log)
    assert "nine on a two. It stands. I couldn't see the slap. Take a pile each." in told(written)


def test_a_lone_spitter_is_named_once_a_round():
    written, count = Written(), events.Count(reason="jam", alone=1)
    assert told(later(later(written).write(count)).write(count)).count("Red spits alone.") == 1


def a_match(*went_out):
    """Blue wins it."""
    written = Written(EVEN)
    for number, player in enumerate(went_out, 1):
        later(written).write(events.Deal(round=number, cards=(26, 26)))
        cards = (0, 52) if number == len(went_out) else (20, 32)
        later(written).write(events.RoundEnd(player=player, cards=cards, count_uncertainty=0, range=((0, 0), (0, 0))))
    return written.write(events.MatchEnd(player=0, sure=True))


def test_the_winner_is_named_and_a_rematch_offered():
    assert told(a_match(1, 0)).endswith("Blue wins the match! Deal again for a rematch.")


def test_a_third_defeat_running_earns_a_head_start():
    hosted = Hosted()
    assert [Say.MAY_HAVE_HEAD_START in told(a_match(1, 0), hosted) for _ in range(3)] == [False, False, True]


def until_the_count(hosted, answer=lambda table: wait(0), habits=Habits()):  # noqa: B008 (it is frozen)
    table = Table(hosted.begin_match(), habits=habits)
    table.stage.meanwhile(answer(table))
    table.run(table.hearing("spit!"), seconds=60)
    return table


def hands_from(*sides, when=Say.HAND_IN):
    def answer(table):
        yield from table.hearing(when)
        yield from together(*map(table.hand_in, sides))

    return answer


@pytest.mark.slow
@pytest.mark.parametrize("takes_it", [True, False])
def test_the_loser_of_a_lopsided_match_is_offered_a_head_start(takes_it):
    hosted = Hosted()
    assert told(a_match(0, 0), hosted).endswith("Red, you can have a head start.")
    hosted.now, hosted.heard = 0, []
    hosted.announcer.say(Line((), urgent=True), "silence", NAMES)
    until_the_count(hosted, hands_from(*[1] * takes_it, when=Say.HAND_FOR_HEAD_START))
    assert ("Red, please pass Blue 4 cards from your stock." in hosted.texts()) == takes_it
    assert hosted.referee.state.held == hosted.settings.rules.first_deal == ((30, 22) if takes_it else (26, 26))


def test_players_with_no_names_are_told_who_is_who():
    table = until_the_count(hosted := Hosted())
    who, ready, count = hosted.texts()
    assert (ready, count) == ("Blue and Red, ready?", "One, two, three, spit!")
    for sentence, side in zip(who.split(". "), table.stage.position.sides, strict=True):
        tops = [pile.up[-1] for pile in side.tableau]
        assert any(f"the {rank_of(card)} {OF_SUIT[card.suit]}" in sentence + "." for card in tops)
    assert not hosted.cut_off


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sides", "players", "reply"),
    [
        ([0], NAMES, "Thank you."),
        ([1], NAMES[::-1], "Ann has the"),
        ([], NAMES, Say.OR_SWAP),
        ([0, 1], NAMES, Say.OR_SWAP),
    ],
)
def test_the_names_follow_the_hand_that_answers(sides, players, reply):
    until_the_count(hosted := Hosted(players=NAMES), hands_from(*sides))
    assert hosted.texts()[0] == "Ann, put your hand in the middle."
    assert reply in " ".join(hosted.texts())
    assert hosted.referee.state.players == players


@pytest.mark.slow
@pytest.mark.parametrize("spits", [False, True])
def test_a_hand_that_waits_near_the_middle_or_spits_is_no_answer(spits):
    restless = replace(Habits(), players=(Habits().players[0], replace(Habits().players[1], waits=Waits.NEAR_CENTRE)))
    table = Table((hosted := Hosted(players=NAMES)).begin_match(), habits=restless)
    table.run(table.hearing(Say.HAND_IN))
    table.run(together(wait(8), *[table.spit(1)] * spits))
    assert hosted.referee.state.players == NAMES


DARK, SHARP = (
    Advice("light", False, "It is too dark. Turn on another lamp."),
    Advice("focus", True, "The picture is sharp."),
)


def test_advice_is_spoken_while_no_table_is_found_but_not_for_ever():
    hosted = Hosted()
    hosted.advice = [SHARP, DARK]
    assert hosted.stay(State(), 3).texts() == []
    assert hosted.stay(State(), 200).texts() == [DARK.text] * 3


def test_whoever_aims_the_camera_is_told_when_it_is_right():
    hosted, dealt = Hosted(), State(phase="dealt")
    good, hosted.advice = hosted.advice, [DARK]
    hosted.stay(dealt, 12, busy=True).advice = good
    assert hosted.stay(dealt, 60, busy=True).texts() == [DARK.text, "I see all ten piles."]


def test_players_who_are_dealing_the_next_round_are_given_time():
    hosted, between_rounds = Hosted(), a_round().log.state
    hosted.advice = [DARK]
    assert hosted.stay(between_rounds, 40).texts() == []
    assert hosted.stay(between_rounds, 15).texts() == [DARK.text]
