"""Corrections are new lines, and everything that follows from one is worked out again."""

import os
import random
import time

import pytest

from referee.base.errors import InputError
from referee.judge import events, rulings
from referee.judge.corrections import changeable, event_with_id
from referee.judge.judge import Judge
from referee.judge.plain_events import all_as_plain, from_plain
from referee.rules import DECK
from referee.rules.house import Rules
from referee.storage.archive import Archive
from referee.storage.locks import sole_writer
from referee.storage.logfile import read_log
from tests.helpers.command import referee, refused
from tests.helpers.following import WHEN
from tests.helpers.logs import log_of
from tests.helpers.written import Written, a_round


@pytest.fixture
def log():
    return a_round().judged()


def test_an_overrule_is_a_new_line_with_its_time_and_reason_and_can_be_taken_back(log):
    foul, before = log.only("foul"), list(log.lines)
    log.correct(foul, overruled=True)
    assert (log.card("9S").type, log.card("9S").waived) == ("play", True)
    log.correct(foul, overruled=False)
    assert log.only("foul") == foul
    assert log.lines[:-2] == before
    assert [(line.type, line.when, line.reason) for line in log.lines[-2:]] == [("correction", WHEN, "they say so")] * 2


def test_a_misread_card_clears_its_player_and_accuses_nobody_else(log):
    warnings = log.correct(log.only("foul"), card="eight of diamonds")
    assert (log.card("8D").type, log.all("foul")) == ("play", [])
    following = log.card("10S")
    assert (following.type, str(following.on), following.doubted) == ("play", "8D", True)
    assert warnings == ["At 0:08, 10S now lies on 8D, which does not fit."]


def test_a_misread_card_beneath_clears_the_foul_on_it(log):
    assert log.correct(log.card("7C"), card="8c") == []
    assert log.all("foul") == []


def test_a_foul_that_was_really_a_card_that_lost_a_race_is_late():
    log = Written().lay("play", 0, "8H", 0).lay("foul", 1, "QC", 0, after=0.4).judged()
    assert log.correct(log.only("foul"), card="6C") == []
    assert log.card("6C").type == "late"


def test_a_foul_that_was_really_a_card_that_fairly_covered_a_foul_is_a_play():
    log = Written().lay("foul", 0, "JH", 0).lay("foul", 1, "3C", 0).judged()
    assert log.correct(log.card("3C"), card="8C") == []
    assert (log.card("JH").type, log.card("8C").type) == ("foul", "play")


def test_a_card_corrected_to_the_one_beneath_it_gets_a_warning(log):
    assert log.correct(log.card("8H"), card="7H") == [
        "7H is now in the centre twice, at 0:32 and 0:34.",
        "At 0:34, 7H now lies on 7H, which does not fit.",
    ]


def test_a_cards_player_and_pile_can_be_changed_and_its_take_back_follows():
    written = Written().lay("foul", 0, "3H", 0).write(events.TakeBack(player=0, card="3H", pile=0))
    log = written.write(events.PlayOn(target=written.judged().only("foul").id)).judged()
    log.correct(log.only("foul"), player=1, pile=1)
    card, back = log.card("3H"), log.only("take_back")
    assert (card.type, card.player, str(card.on), back.player, back.pile) == ("play", 1, "2D", 1, 1)
    assert (log.all("play_on"), log.state.counts().centre) == ([], (1, 1))


def test_a_card_that_was_missed_clears_the_foul_after_it(log):
    assert log.correct(log.card("2D"), add="play", player=1, card="8D", pile=0) == []
    assert (log.card("8D").corrected, str(log.card("9S").on), log.all("foul")) == (True, "8D", [])
    assert log.only("round_end").cards == (1, 51)
    log.correct(log.card("8D"), removed=True)
    assert str(log.only("foul").card) == "9S"


def test_a_foul_that_was_missed_is_added_with_its_take_back():
    log = Written().lay("play", 0, "8H", 0).judged()
    log.correct(log.card("2D"), add="foul", player=1, card="KD", pile=1, at=4.5)
    log.correct(log.only("foul"), add="take_back", pile=1)
    assert (log.only("foul").t, log.only("foul").why) == (4.5, "KD is not one rank above or below 2D.")
    assert (str(log.only("take_back").card), log.state.counts().centre) == ("KD", (2, 1))


def test_a_removed_card_takes_its_take_back_with_it():
    log = Written().lay("foul", 0, "3H", 0).write(events.TakeBack(player=0, card="3H", pile=0)).judged()
    log.correct(log.only("foul"), removed=True)
    assert (log.all("foul", "take_back"), log.state.counts().centre) == ([], (1, 1))


def test_a_doubt_becomes_a_foul():
    written = Written().lay("doubted", 0, "JH", 0)
    log = written.write(events.Doubt(reason="may_not_build", player=1, card="4H", on="9C")).judged()
    for doubt in log.all("doubt"):
        assert log.correct(doubt, foul=True) == []
    assert [(foul.player, str(foul.card), foul.reason) for foul in log.all("foul")] == [
        (0, "JH", "rank"),
        (1, "4H", "tableau"),
    ]
    assert log.all("doubt") == []


def test_a_fair_card_that_is_called_a_foul_gets_a_warning(log):
    assert "JS is called a foul, but it fits on 10S" in log.correct(log.card("JS"), foul=True)[0]


def test_the_slaps_winner_changes_the_counts_and_the_next_deal():
    log = a_round().write(events.Deal(round=2, cards=(1, 51))).judged()
    log.correct(log.only("slap"), player=1)
    assert log.only("round_end").cards == log.all("deal")[1].cards == log.state.held == (16, 36)


def test_when_they_slapped_different_piles_the_counts_stay_whoever_was_first():
    log = a_round(contested=False).judged()
    log.correct(log.only("slap"), player=1)
    assert (log.only("slap").player, log.only("slap").pile, log.state.held) == (1, 0, (1, 51))


def test_a_slap_given_away_and_back_is_as_it_was(log):
    slap = log.only("slap")
    for _ in range(2):
        log.correct(slap, overruled=True)
    assert log.only("slap") == slap


def test_counts_that_were_typed_outlast_a_change_of_slap_and_it_says_so(log):
    log.correct(log.only("round_end"), cards=(3, 49))
    typed = log.lines[-1]
    (warning,) = log.correct(log.only("slap"), player=1)
    assert "The counts stay 3 and 49" in warning
    assert "because you gave them yourselves" in warning
    log.correct(typed, undone=True)
    assert log.state.held == (16, 36)


@pytest.mark.parametrize("seen", ["nothing yet", "the pick", "no slap"])
def test_an_early_slap_that_is_overruled_wins(seen):
    early = events.EarlySlap(player=1, pile=1, void=False, **rulings.call_fields(1, [30], ""))
    written = Written().play_out().write(early).claim("pick", 0)
    if seen == "the pick":
        written.slap(picked=True).end_round()
    elif seen == "no slap":
        written.write(events.Doubt(reason="no_slap_seen")).end_round()
    log = written.judged()
    before = log.state
    log.correct(log.only("early_slap"), overruled=True)
    assert (log.only("slap").player, log.only("claim").claim, log.all("doubt")) == (1, "slap", [])
    assert (log.state.held, log.state.exact, len(log.all("next_deal"))) == ((16, 36), True, 1)
    log.correct(log.only("early_slap"), overruled=False)
    assert log.state == before


@pytest.mark.parametrize("round_ended", [True, False])
def test_a_slap_that_was_missed_is_added(round_ended):
    written = Written().play_out().claim()
    log = (written.write(events.Doubt(reason="no_slap_seen")).end_round() if round_ended else written).judged()
    log.correct(log.lines[-1], add="slap", player=1, pile=1)
    assert (log.only("round_end").cards, log.state.exact, log.all("doubt")) == ((16, 36), True, [])
    with pytest.raises(InputError, match="already has a slap"):
        log.correct(log.lines[-1], add="slap", player=0, pile=1)


def test_a_deals_counts_can_be_set():
    log = a_round().write(events.Deal(round=2, cards=(1, 51))).judged()
    log.correct(log.all("deal")[1], cards=(5, 47))
    assert log.only("round_end").cards == log.state.held == (5, 47)
    warnings = log.correct(log.all("deal")[0], cards=(12, 40))
    assert log.all("deal")[0].cards == (12, 40)
    assert "Blue has laid more than the 12 cards" in warnings[0]


def test_a_round_that_ran_on_into_the_next_can_be_ended():
    log = Written().play_out().lay("spit", 1, "KD", 1).judged()
    log.correct(log.card("8H"), add="round_end", player=0, cards=(4, 48))
    assert [deal.cards for deal in log.all("deal")] == [(16, 36), (4, 48)]
    assert (log.only("round_end").player, log.state.rounds, log.state.counts().centre) == (0, 1, (0, 1))


def test_a_round_that_was_ended_too_soon_goes_on(log):
    log.correct(log.only("round_end"), removed=True)
    assert (log.state.phase, log.state.rounds, log.all("next_deal")) == ("playing", 0, [])


def test_the_players_can_name_the_matchs_winner(log):
    log.correct(log.lines[-1], add="match_end", player=1)
    assert (log.state.phase, log.state.winner) == ("over", 1)
    log.correct(log.only("match_end"), draw=True)
    assert (log.state.phase, log.state.winner) == ("over", None)


def test_counts_can_end_the_match_and_open_it_again(log):
    log.correct(log.only("round_end"), cards=(0, 52))
    assert (log.state.phase, log.state.winner, log.only("match_end").player) == ("over", 0, 0)
    log.correct(log.only("round_end"), cards=(2, 50))
    assert (log.state.phase, log.state.held, log.all("match_end")) == ("waiting", (2, 50), [])


def test_counts_that_end_the_match_void_a_deal_that_followed():
    log = a_round().write(events.Deal(round=2, cards=(1, 51))).lay("spit", 1, "2D", 1).judged()
    (warning,) = log.correct(log.only("round_end"), cards=(0, 52))
    assert (log.state.phase, log.state.winner, "count for nothing" in warning) == ("over", 0, True)


def test_counts_outrank_an_outright_win():
    log = Written(Rules(out_wins=True)).claim("match", 0).end_round().judged()
    assert log.state.phase == "over"
    log.correct(log.only("round_end"), cards=(21, 31))
    assert log.state.phase == "waiting"


@pytest.mark.parametrize(
    ("kind", "changes", "words"),
    [
        ("foul", {"card": "11H"}, "not a card"),
        ("foul", {"overruled": False}, "not been overruled"),
        ("foul", {"undone": True}, "no correction to undo"),
        ("foul", {"add": "play", "card": "4H"}, "without its pile"),
        ("round_end", {"cards": [3, 3]}, "add up to 52"),
        ("deal", {"overruled": True}, "cannot be corrected that way: give the counts"),
        ("start", {"add": "spit", "card": "4H", "pile": 0}, "No cards had been dealt"),
    ],
)
def test_a_correction_that_makes_no_sense_changes_nothing(log, kind, changes, words):
    with pytest.raises(InputError, match=words):
        log.correct(log.only(kind), **changes)
    assert log.judge.collect() == []


def any_change(rng, event):
    values = {"card": rng.choice(DECK), "player": rng.randrange(2), "pile": rng.randrange(2), "cards": (20, 32)}
    if rng.random() < 0.3 or not changeable(event):
        kind = rng.choice(["spit", "play", "late", "foul", "take_back", "move", "slap", "round_end", "match_end"])
        return {"add": kind} | {name: values[name] for name in rng.sample(sorted(values), rng.randrange(1, 4))}
    name = rng.choice(sorted(changeable(event)))
    return {name: values.get(name, True)}


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.slow
def test_any_corrections_read_back_the_same_and_can_all_be_undone(seed):
    rng, written = random.Random(seed), a_round().write(events.Deal(round=2, cards=(1, 51)))
    log = written.lay("spit", 1, "2D", 0).lay("doubted", 0, "9H", 0).judged()
    before, made = list(log.judge.corrected_events), []
    while len(made) < 8:
        event = event_with_id(log.judge.corrected_events, rng.choice(log.lines).id)
        try:
            log.correct(event, **any_change(rng, event))
        except InputError:
            continue
        made.append(log.lines[-1])
        assert Judge(list(map(from_plain, all_as_plain(log.lines)))).state == log.state
        assert sum(log.state.held) == len(DECK)
    for line in rng.sample(made, len(made)):
        log.correct(line, undone=True)
    assert all_as_plain(e for e in log.judge.corrected_events if e.type != "correction") == all_as_plain(before)


def test_an_undo_can_be_undone(log):
    log.correct(log.only("slap"), player=1)
    log.undo()
    assert log.state.held == (1, 51)
    log.undo()
    assert log.state.held == (16, 36)


@pytest.mark.slow
def test_a_foul_is_overruled_and_reinstated_from_the_command_line(tmp_path):
    correct = ("correct", tmp_path, a_round().save(tmp_path).only("foul").id)
    assert "Blue plays 9" in referee(*correct, "--overrule").stdout
    refused(referee(*correct, "--overrule"), "reinstate it")
    assert "nine on a seven" in referee(*correct, "--reinstate").stdout


@pytest.mark.slow
def test_a_card_is_added_and_undone_from_the_command_line(tmp_path):
    spit = a_round().save(tmp_path).card("2D").id
    run = referee("correct", tmp_path, spit, "--add", "play", "--card", "9s", "--pile", 1, "--reason", "we saw it")
    assert "Warning: 9" in run.stderr
    assert "twice" in run.stderr
    line = log_of(tmp_path)[-1]
    assert (line["changes"], line["reason"]) == ({"add": "play", "card": "9S", "pile": 1}, "we saw it")
    assert "undone" in referee("correct", tmp_path, line["id"], "--undo").stdout
    assert read_log(tmp_path).conflicts == []


@pytest.mark.slow
def test_a_log_is_corrected_and_reported_from_the_command_line(tmp_path):
    slap = a_round().save(tmp_path).only("slap").id
    assert "Blue 1, Red 51" in referee("report", tmp_path).stdout
    refused(referee("correct", tmp_path, slap, "--winner", "Green"), "name Blue or Red")
    assert referee("correct", tmp_path, slap, "--winner", "red").returncode == 0
    assert log_of(tmp_path)[-1]["changes"] == {"player": 1}
    run = referee("report", tmp_path / "events.jsonl")
    assert "Blue 16, Red 36" in run.stdout
    assert "moved to" in run.stdout
    assert (tmp_path / "earlier" / "report.html").read_bytes() != (tmp_path / "report.html").read_bytes()


def test_a_match_in_play_is_not_corrected_behind_its_back(tmp_path):
    a_round().save(tmp_path)
    with sole_writer(tmp_path / "events.jsonl"):
        refused(referee("correct", tmp_path, 4, "--overrule"), "press C")


@pytest.mark.parametrize(("reason", "days_old"), [("abandoned", 0), ("stopped", 7)])
@pytest.mark.slow
def test_correcting_a_past_match_does_not_make_it_the_one_to_resume(tmp_path, reason, days_old):
    foul = a_round().write(events.Live(), events.End(reason=reason)).save(tmp_path).only("foul").id
    os.utime(tmp_path / "events.jsonl", (played := time.time() - days_old * 86400, played))
    assert referee("correct", tmp_path, foul, "--overrule").returncode == 0
    assert Archive(tmp_path).unfinished() is None
    assert next(Archive(tmp_path).matches()).ended.timestamp() == pytest.approx(played, abs=1)


def test_only_a_live_match_that_was_broken_off_is_taken_up(tmp_path):
    def unfinished(name, *lines):
        a_round().write(*lines).save(tmp_path / name)
        with (tmp_path / name / "events.jsonl").open("ab") as file:
            file.write(bytes(50))  # as a power cut can leave it
        return Archive(tmp_path / name).unfinished() is not None

    assert unfinished("a", events.Live(), events.End(reason="stopped"))
    assert not unfinished("b", events.Live(), events.End(reason="abandoned"))
    assert not unfinished("c", events.End(reason="stopped"))
    assert not unfinished("d", events.Live(when=WHEN.replace(year=2020)))


@pytest.mark.parametrize(
    ("kind", "changes", "words"),
    [
        ("deal", {"cards": (0, 52)}, "are no deal"),
        ("foul", {"add": "foul", "card": "KH", "player": 0, "pile": 0, "at": 599}, "runs only to 0:34"),
    ],
)
def test_what_cannot_have_happened_is_refused(log, kind, changes, words):
    with pytest.raises(InputError, match=words):
        log.correct(log.only(kind), **changes)


@pytest.mark.parametrize("whose", [0, 1])
def test_a_card_corrected_to_one_that_lies_in_a_row_gets_a_warning(whose):
    written = Written().lay("play", 0, "8S", 0).write(events.Tableau(player=whose, piles=[["8H"]]))
    log = written.judged()
    assert log.correct(log.card("8S"), card="8D") == []
    assert "8H is laid at 0:06, but is still face up" in log.correct(log.card("8D"), card="8H")[0]


def test_a_slow_motion_review_is_corrected_on_the_tables_clock():
    log = Written(speed=4).lay("play", 0, "8S", 0).lay("late", 1, "6S", 0, after=2.0).judged()
    assert (log.correct(log.card("6S"), card="6H"), log.card("6H").type) == ([], "late")


@pytest.mark.parametrize("added", [False, True])
def test_a_card_that_was_found_is_made_a_foul_in_one_step(added):
    log = Written().write(events.Found(card="9S", pile=0)).judged()
    changes = {"add": "foul", "card": "9S", "pile": 0} if added else {"foul": True}
    assert log.correct(log.only("found"), player=1, **changes) == []
    foul = log.only("foul")
    assert (str(foul.card), str(foul.on), foul.player, len(log.state.landings[0])) == ("9S", "7C", 1, 2)
