"""Turning points, skills, races and the piles at a slap. The centre piles show a seven and a two."""

import pytest

from referee.judge import events
from referee.judge.changes import Changes
from referee.judge.plain_events import from_plain
from referee.review.advice.chances import Chance, Skill, chances_in
from referee.review.advice.piles import stakes_of
from referee.review.advice.skills import weakness
from referee.review.advice.turning_points import turning_points
from referee.review.logged_match import read_match
from referee.review.report.footage import Footage
from referee.review.report.page import entries_of, report_file
from referee.review.report.timeline import results, warnings
from referee.rules.house import Rules
from referee.storage.correcting import correct_log
from tests.helpers.scene import Scene, pile
from tests.helpers.written import Written, a_round


def showing(row):
    return Written(Rules()).write(events.Tableau(player=0, piles=tuple(map(pile, row.split()))))


def points_for_blue(log):
    return [point.text for point in turning_points(log, chances_in(log), 0)]


def test_a_play_that_spoils_a_longer_run_is_a_turning_point():
    log = showing("8H 9S 10D 6S KC").lay("play", 0, "6S", 0, after=1).log.lines
    assert points_for_blue(log) == [
        "Laid 6♠ on 7♣, with 1 card in that run. 8♥ on 7♣, then 9♠, then 10♦, would have shed 2 more."
    ]


def test_nothing_rests_on_a_card_that_was_not_seen():
    written = showing("8H 9S 10D 6S KC")
    written.write(events.Play(player=1, card="7H", pile=0, inferred=True)).lay("play", 0, "6S", 0, after=9)
    assert points_for_blue(written.log.lines) == []


def test_a_play_that_lies_there_until_the_next_spit_was_missed():
    scene = Scene(red="JD JC 10H 10S 7H")
    log = scene.run(scene.blue.play(0, 0)).wait(4).run(scene.spit()).log()
    assert points_for_blue(list(map(from_plain, log)))[-1].endswith("9♠ on 8♥ would have shed 1 card.")


def test_a_weakness_needs_several_missed_chances():
    def chances(missed):
        return [Chance(Skill.GAPS, 0, 1, taken=number >= missed, t=0) for number in range(5)]

    assert (weakness(chances(1), 0), weakness(chances(4), 0), weakness(chances(4), 1)) == (None, Skill.GAPS, None)


def test_a_slap_is_told_with_both_piles_and_what_the_other_would_have_meant():
    (stakes,) = stakes_of(a_round().log.lines)
    assert stakes.sentence(("Ann", "Bo")) == (
        "Ann took a pile of 1, and left one of 16. The other would have meant holding 16 cards, and not 1."
    )


def test_a_lost_race_has_its_margin_frames_and_clip(tmp_path):
    Written().lay("play", 0, "8H", 0).lay("late", 1, "6D", 0, after=0.25).save(tmp_path)
    (race,) = (entry.exhibit for entry in entries_of(read_match(tmp_path)))
    assert (race.note, race.clip) == ("Blue's 8♥ landed 0.25 s earlier.", (6.25 - 1.5, 6.25 + 1.5))
    assert [(shot.card, shot.t > 6) for shot in race.shots] == [("8H", True), ("6D", True)]


def test_disputing_a_slap_does_not_fault_the_cards_of_the_next_round(tmp_path):
    written = Written().play_out().claim().slap(contested=False).end_round()
    written.log.lines[-3] = written.log.lines[-3].changed(pile=0)
    written.write(events.Deal(round=2, cards=(16, 36))).lay("spit", 1, "2D", 0).lay("play", 0, "3D", 0).lay(
        "play", 0, "4D", 0
    )
    slap = written.save(tmp_path).only("slap")
    assert correct_log(tmp_path, slap.id, Changes(pile=1)).conflicts == []


def test_two_matches_in_one_log_have_a_result_each(tmp_path):
    written = a_round().write(events.MatchEnd(player=0, sure=True), events.Deal(round=1, cards=(16, 36)))
    written.lay("spit", 0, "7C", 0).lay("spit", 1, "2D", 1).play_out().claim().slap().end_round()
    written.write(events.MatchEnd(player=1, sure=True)).save(tmp_path)
    assert results(written.log.lines) == ["Match 1: Blue wins the match", "Match 2: Red wins the match"]
    assert "<caption>Match 2</caption>" in report_file(read_match(tmp_path), Footage(()))


@pytest.mark.parametrize("certainty", ["known", "unknown"])
def test_a_late_start_is_said_and_names_no_leader(certainty):
    written = Written(Rules())
    log = written.write(events.Found(card="9S", pile=0)).end_round().log.lines
    log[1] = log[1].changed(certainty=certainty)
    log[-2] = log[-2].changed(cards=(20, 32), count_uncertainty=0 if certainty == "known" else 40)
    late = certainty == "unknown"
    assert results(log) == [f"{'The score is not known' if late else 'Blue leads'} after 1 round"]
    assert any("begins after the match did" in warning for warning in warnings(log)) == late
