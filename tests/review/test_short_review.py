"""The whole product on a real video file, briefly enough to be among the quick tests."""

from referee.media.choice import DEMO
from tests.helpers.command import referee
from tests.helpers.logs import log_of, plays
from tests.helpers.samples import DEMO_TRUTH, FOUL


def test_the_start_of_the_demo_is_reviewed_and_its_foul_is_in_the_report(tmp_path):
    run = referee("review", DEMO, "--to", FOUL["t"] + 1.5, "--out", tmp_path)
    assert run.returncode == 0, run.stderr
    said, true = ([event for event in log if event["t"] < FOUL["t"] + 0.3] for log in (log_of(tmp_path), DEMO_TRUTH))
    assert sorted(plays(said)) == sorted(plays(true))
    assert "seven on an ace" in (tmp_path / "report.html").read_text("utf-8")
