"""The standings, from logs written by hand."""

import csv
import io
import math
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from referee.judge import events
from referee.judge.changes import Changes
from referee.judge.results import round_end
from referee.review.standings import index
from referee.review.standings.index import Index
from referee.review.standings.spreadsheets import matches_csv, players_csv
from referee.review.standings.table import FIRST_RATING, Standings
from referee.review.standings.trends import trends_of
from referee.storage.archive import Archive
from referee.storage.correcting import correct_log
from tests.helpers.samples import ROOT
from tests.helpers.written import Written

NEW_YEAR = datetime(2025, 1, 1, 12, tzinfo=UTC)


def played(root, day, players, winner, sure=True):
    """Saves a match in which the first player lays 14 cards and fouls once. A `winner` of "none" leaves it open."""
    written = Written(players=players, filmed=NEW_YEAR + timedelta(days=day)).play_out()
    if winner != "none":
        written.write(events.MatchEnd(player=winner, sure=sure))
    return written.save(root / f"day-{day}")


def standings_in(root):
    return Standings(Index(Archive(root)).look(math.inf).results)


def rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def test_wins_ratings_and_head_to_head_follow_players_from_seat_to_seat(tmp_path):
    played(tmp_path, 1, ("Ann", "Bo"), 0)
    played(tmp_path, 2, ("Bo", "ANN"), 1, sure=False)
    played(tmp_path, 3, ("Bo", "Ann"), None)
    played(tmp_path, 4, ("Cy", "Ann"), "none")
    standings = standings_in(tmp_path)
    ann, bo, cy = standings.players
    assert [(player.name, dict(player.outcomes)) for player in (ann, bo, cy)] == [
        ("Ann", {"won": 2, "drew": 1, "unfinished": 1}),
        ("Bo", {"lost": 2, "drew": 1}),
        ("Cy", {"unfinished": 1}),
    ]
    assert ann.rating > cy.rating == FIRST_RATING > bo.rating
    assert ann.appearances[2].rating < ann.appearances[1].rating  # a draw with a weaker player
    (rivalry,) = standings.rivalries(3)
    assert (rivalry.players, rivalry.wins, rivalry.draws, rivalry.unsure) == (("Ann", "Bo"), (2, 0), 1, 1)


@pytest.mark.parametrize(("best_of", "series", "current"), [(3, (1, 1), (1, 0)), (5, (1, 0), (0, 0))])
def test_a_series_ends_when_most_of_it_is_won_in_the_order_played(tmp_path, best_of, series, current):
    for day, winner in reversed(list(enumerate([0, 0, 1, 1, 0]))):
        played(tmp_path, day, ("Ann", "Bo"), winner)
    (rivalry,) = standings_in(tmp_path).rivalries(best_of)
    assert (rivalry.series, rivalry.current) == (series, current)


def test_bests_and_trends(tmp_path):
    for day, winner in enumerate([0, 1, 0, "none", 0]):
        played(tmp_path, day, ("Ann", "Bo"), winner)
    ann = standings_in(tmp_path).player("ann")
    bests = {best.title: (best.value, best.appearance.result.folder) for best in ann.bests()}
    assert bests["Most wins in a row"] == ("2", "day-4")
    assert bests["Most cards in 3 seconds"] == ("2", "day-0")
    rating, pace, fouls = trends_of(ann)
    assert (len(rating.points), len(pace.points)) == (4, 5)
    assert (pace.latest, fouls.latest) == pytest.approx((14 / 32 * 60, 100 / 14), rel=0.1)


def test_a_correction_flows_through_and_is_marked(tmp_path):
    end = played(tmp_path, 1, ("Ann", "Bo"), 0, sure=False).only("match_end")
    looking = Index(Archive(tmp_path))
    (before,) = looking.look().results
    correct_log(tmp_path / "day-1", end.id, Changes(player=1))
    (after,) = looking.look().results
    assert [(each.winner, each.corrected, each.unsure) for each in (before, after)] == [
        (0, False, True),
        (1, True, False),
    ]


def test_each_match_of_a_long_video_counts(tmp_path):
    written = Written().play_out().write(events.MatchEnd(player=0, sure=True), events.Deal(round=1, cards=(26, 26)))
    written.lay("spit", 0, "7C", 0).write(events.MatchEnd(player=1, sure=True), events.Deal(round=1, cards=(26, 26)))
    written.save(tmp_path / "long")
    blue = standings_in(tmp_path).player("Blue")
    assert [(each.outcome, each.performance.plays) for each in blue.appearances] == [("won", 14), ("lost", 0)]


def test_every_match_is_counted_and_no_log_is_read_twice(tmp_path, monkeypatch, home):
    played(tmp_path, 0, ("Ann", "Bo"), 0)
    for number in range(1, 45):
        shutil.copytree(tmp_path / "day-0", tmp_path / f"copy-{number}")
    hurried = Index(Archive(tmp_path)).look(patience=0)
    assert (len(hurried.results), hurried.unread) == (1, 44)
    assert standings_in(tmp_path).player("Ann").outcomes["won"] == 45
    with monkeypatch.context() as patch:
        patch.setattr(index, "summary_of", lambda folder: pytest.fail(f"{folder} was read again"))
        assert standings_in(tmp_path).player("Ann").outcomes["won"] == 45
    (cache,) = home.rglob("standings/*.json")
    cache.write_text('{"cut off')
    assert standings_in(tmp_path).player("Ann").outcomes["won"] == 45


def test_released_logs_count_and_a_ruined_one_is_named(tmp_path):
    shutil.copytree(ROOT / "fixtures" / "released", tmp_path, dirs_exist_ok=True)
    (tmp_path / "home" / "events.jsonl").write_text("Dear diary\n")
    summaries = Index(Archive(tmp_path)).look(math.inf)
    assert {result.folder for result in summaries.results} == {
        "live-match",
        "live-resumed",
        "review-corrected",
        "under",
    }
    assert "Line 1" in summaries.by_folder[tmp_path / "home"].trouble


def test_the_spreadsheets_run_no_name(tmp_path):
    played(tmp_path, 1, ("=1+1<b>", "Bo"), 0)
    standings = standings_in(tmp_path)
    assert [(row["player"], row["won"]) for row in rows(players_csv(standings))] == [("'=1+1<b>", "1"), ("Bo", "0")]
    told = [(row["opponent"], row["outcome"], row["fouls"]) for row in rows(matches_csv(standings))]
    assert told == [("Bo", "won", "1"), ("'=1+1<b>", "lost", "0")]


@pytest.mark.parametrize(
    ("certainty", "cards", "best"), [("assumed", (16, 36), "1"), ("known", (9, 43), None), ("unknown", (16, 36), None)]
)
def test_a_video_that_starts_late_sets_no_record_for_rounds(tmp_path, certainty, cards, best):
    written = Written().write(events.Deal(round=1, cards=cards, certainty=certainty)).lay("spit", 0, "7C", 0)
    written.write(round_end(0, (0, 52), 0), events.MatchEnd(player=0, sure=True)).save(tmp_path / "a")
    bests = {each.title: each.value for each in standings_in(tmp_path).player("Blue").bests()}
    assert bests.get("Fewest rounds to a win") == best


def test_two_reviews_of_one_video_count_once(tmp_path):
    for name, video in (("a", "one"), ("b", "one"), ("c", "another")):
        Written(video="a.mp4", fingerprint=video).write(events.MatchEnd(player=0, sure=True)).save(tmp_path / name)
    assert standings_in(tmp_path).player("Blue").outcomes["won"] == 2
