"""Corrections are new lines, and everything that follows from one is worked out again."""

import json

import pytest
from conftest import log_of, of_type, referee, refused
from scene import Scene

from referee.errors import InputError
from referee.judge.log import Log
from referee.judge.referee import Referee
from referee.judge.state import fold
from referee.live.archive import Archive
from referee.players import SEATS
from referee.record.logfile import LogFile, read_story, sole_writer
from referee.rules.house import Rules
from referee.simulation.game import Game
from referee.simulation.refereeing import watch
from referee.simulation.sightings import sightings


def a_round():
    """Blue plays out, with one foul that is covered, and slaps the smaller pile."""
    judge = Referee(Rules(first_deal=(16, 36)), SEATS)
    write = judge.log.write
    write("deal", round=1, cards=[16, 36])
    write("spit", player=0, card="7C", pile=0)
    write("spit", player=1, card="2D", pile=1)
    grounds = {"reason": "rank", "why": "9S is not one rank above or below 7C.", "confidence": 0.9, "frames": [0]}
    write("foul", player=0, card="9S", on="7C", pile=0, **grounds)
    for card, on in zip(
        "10S JS QS KS AS 2S 3S 4S 5S 6S 7S 8S 7H 8H".split(),
        "9S 10S JS QS KS AS 2S 3S 4S 5S 6S 7S 8S 7H".split(),
        strict=True,
    ):
        write("play", player=0, card=card, on=on, pile=0)
    write("claim", cleared=0, claim="slap", player=None)
    write("slap", player=0, pile=1, contested=True, margin=0.1, why="", frames=[0], picked=False)
    write("round_end", player=0, cards=[1, 51], slack=0, range=[[1, 1], [51, 51]])
    write("next_deal", shuffle=True, confirm=False)
    return judge


def only(judge, kind):
    (event,) = of_type(judge.log.story, kind)
    return event


def test_an_overrule_is_a_new_line_and_can_be_undone():
    judge = a_round()
    before, foul = judge.log.collect(), only(judge, "foul")
    judge.correct(foul["id"], {"overrule": True})
    assert judge.log.story[foul["id"]]["type"] == "play"
    judge.correct(foul["id"], {"overrule": False})
    assert only(judge, "foul") == foul == before[foul["id"]]
    assert [event["type"] for event in judge.log.collect()] == ["correction"] * 2


def test_a_misread_card_clears_its_player_and_accuses_nobody_else():
    judge = a_round()
    target = only(judge, "foul")["id"]
    judge.correct(target, {"card": "eight of diamonds"})
    fixed, following = judge.log.story[target : target + 2]
    assert (fixed["type"], fixed["card"], "why" in fixed) == ("play", "8D", False)
    assert (following["type"], following["on"], following["doubted"]) == ("play", "8D", True)


def test_a_misread_card_beneath_clears_the_foul_on_it():
    judge = a_round()
    judge.correct(of_type(judge.log.story, "spit")[0]["id"], {"card": "8c"})
    assert of_type(judge.log.story, "foul") == []


def test_the_slaps_winner_changes_the_counts_and_the_next_deal():
    judge = a_round()
    judge.log.write("deal", round=2, cards=[1, 51])
    judge.correct(only(judge, "slap")["id"], {"winner": 1})
    assert only(judge, "round_end")["cards"] == of_type(judge.log.story, "deal")[1]["cards"] == [16, 36]
    assert judge.log.state.held == (16, 36)


def test_a_slap_given_away_and_back_is_as_it_was():
    judge = a_round()
    slap = only(judge, "slap")
    for _ in range(2):
        judge.correct(slap["id"], {"overrule": True})
    assert only(judge, "slap") == slap


def test_a_foul_is_overruled_and_reinstated_from_the_command_line(tmp_path):
    judge = a_round()
    LogFile(tmp_path / "events.jsonl").write(judge.log.collect())
    correct = ("correct", tmp_path, only(judge, "foul")["id"])
    assert "Blue plays 9" in referee(*correct, "--overrule").stdout
    refused(referee(*correct, "--overrule"), "--reinstate")
    assert "nine on a seven" in referee(*correct, "--reinstate").stdout


def test_counts_can_end_the_match_and_open_it_again():
    judge = a_round()
    target = only(judge, "round_end")["id"]
    judge.correct(target, {"cards": [0, 52]})
    assert (judge.log.state.phase, judge.log.state.winner, only(judge, "match_end")["player"]) == ("over", 0, 0)
    judge.correct(target, {"cards": [2, 50]})
    assert (judge.log.state.phase, judge.log.state.held, of_type(judge.log.story, "match_end")) == (
        "waiting",
        (2, 50),
        [],
    )


@pytest.mark.parametrize(
    ("kind", "wish", "words"),
    [
        ("foul", {"card": "11H"}, "not a card"),
        ("round_end", {"cards": [3, 3]}, "add up to 52"),
        ("deal", {"overrule": True}, "cannot be corrected"),
    ],
)
def test_a_correction_that_makes_no_sense_changes_nothing(kind, wish, words):
    judge = a_round()
    judge.log.collect()
    with pytest.raises(InputError, match=words):
        judge.correct(only(judge, kind)["id"], wish)
    assert judge.log.collect() == []


def test_the_next_card_is_judged_against_the_corrected_one():
    scene, judge = Scene(blue="8H 9S 4D QC JS"), Referee(Rules(), SEATS)
    seen = list(sightings(Game(scene.run(scene.blue.play(4, 0)).wait(2).moments, [])))
    watch(judge, [sighting for sighting in seen if sighting.t < scene.began])
    judge.correct(next(e["id"] for e in judge.log.story if e.get("card") == "7C"), {"card": "10C"})
    watch(judge, [sighting for sighting in seen if sighting.t >= scene.began])
    assert [(e["type"], e["card"], e["on"]) for e in of_type(judge.log.story, "play", "foul")] == [
        ("play", "JS", "10C")
    ]
    assert str(judge.tracker.beam.best.position.centre[0][0]) == "10C"


def test_a_match_resumes_from_its_log_cut_at_every_byte(tmp_path):
    judge, path = a_round(), tmp_path / "events.jsonl"
    judge.correct(only(judge, "foul")["id"], {"overrule": True})
    events = judge.log.collect()
    LogFile(path).write(events)
    whole = path.read_bytes()
    for size in range(len(whole) + 1):
        path.write_bytes(whole[:size])
        kept = json.loads(json.dumps(events[: whole[: size + 1].count(b"\n")]))
        file = LogFile(path)
        assert file.history == kept
        resumed = Referee(Rules(), SEATS, file.history)
        file.write(resumed.log.collect())
        again = LogFile(path).history
        assert again[: len(kept)] == kept
        assert fold(read_story(path)) == resumed.log.state
        assert resumed.log.state.centre == Log(kept).state.centre
        if of_type(kept, "slap"):  # the round is finished as it would have been
            assert (resumed.log.state.held, len(of_type(again, "round_end", "next_deal"))) == ((1, 51), 2)


def test_counts_that_end_the_match_void_a_deal_that_followed():
    judge = a_round()
    judge.log.write("deal", round=2, cards=[1, 51])
    judge.log.write("spit", player=1, card="2D", pile=1)
    judge.correct(only(judge, "round_end")["id"], {"cards": [0, 52]})
    assert (judge.log.state.phase, judge.log.state.winner) == ("over", 0)


def test_counts_outrank_an_outright_win():
    judge = Referee(Rules(out_wins=True), SEATS)
    judge.log.write("claim", cleared=0, claim="match", player=0)
    target = judge.log.write("round_end", player=0, cards=[20, 32], slack=0)["id"]
    judge.log.write("match_end", player=0, sure=True)
    judge.correct(target, {"cards": [21, 31]})
    assert judge.log.state.phase == "waiting"


def test_a_match_in_play_is_not_corrected_behind_its_back(tmp_path):
    LogFile(path := tmp_path / "events.jsonl").write(a_round().log.collect())
    with sole_writer(path):
        refused(referee("correct", tmp_path, 4, "--overrule"), "press C")


def test_only_a_live_match_that_was_broken_off_is_taken_up(tmp_path):
    def unfinished(name, *kinds, reason):
        judge = a_round()
        for kind in kinds:
            judge.log.write(kind)
        judge.finish(reason)
        LogFile(path := tmp_path / name / "events.jsonl").write(judge.log.collect())
        path.write_bytes(path.read_bytes() + bytes(50))  # as a power cut can leave it
        return Archive(tmp_path / name).unfinished() is not None

    assert unfinished("a", "live", reason="stopped")
    assert not unfinished("b", "live", reason="abandoned")
    assert not unfinished("c", reason="stopped")


def test_a_log_is_corrected_and_reported_from_the_command_line(tmp_path):
    judge = a_round()
    LogFile(tmp_path / "events.jsonl").write(judge.log.collect())
    assert "Blue 1, Red 51" in referee("report", tmp_path).stdout
    refused(referee("correct", tmp_path, only(judge, "slap")["id"], "--winner", "Green"), "name Blue or Red")
    assert referee("correct", tmp_path, only(judge, "slap")["id"], "--winner", "red").returncode == 0
    assert log_of(tmp_path)[-1]["changes"] == {"player": 1}
    run = referee("report", tmp_path / "events.jsonl")
    assert "Blue 16, Red 36" in run.stdout
    assert "moved to" in run.stdout
    assert (tmp_path / "earlier" / "report.html").read_bytes() != (tmp_path / "report.html").read_bytes()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "no events"),
        (b"Dear diary\n", "Line 1"),
        (b'{"type": "start", "t": 0, "decided": 0, "id": 0, "format": 9}\n', "update the referee"),
    ],
)
def test_a_file_that_is_no_log(tmp_path, content, words):
    (tmp_path / "events.jsonl").write_bytes(content)
    refused(referee("report", tmp_path), words)
    assert (tmp_path / "events.jsonl").read_bytes() == content
