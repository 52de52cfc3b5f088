"""`referee review` and `referee demo` on the bundled round, with the shipped weights."""

import shutil
import signal
import subprocess
from itertools import islice

import pytest

from referee.api import video_events
from referee.media.choice import DEMO
from tests.helpers.command import COMMAND, referee, refused, until
from tests.helpers.logs import log_of, of_type, plays, state_of
from tests.helpers.samples import DEMO_TRUTH, ODD_NAME

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def log(review):
    return log_of(review)


def test_the_log_keeps_the_contract(log):
    assert list(log[0].items())[:3] == [("type", "start"), ("t", 0), ("format", 1)]
    assert [event["id"] for event in log] == list(range(len(log)))
    assert all(event["t"] <= event["decided"] for event in log)


def test_every_landing_and_the_result_are_right(log):
    assert sorted(plays(log)) == sorted(plays(DEMO_TRUTH))
    for kind, keys in (("slap", ("player", "pile", "contested")), ("round_end", ("player", "cards"))):
        true, said = ([[e[key] for key in keys] for e in of_type(events, kind)] for events in (DEMO_TRUTH, log))
        assert said == true


def test_the_state_is_a_fold_over_the_log(log):
    assert (state_of(log).rounds, list(state_of(log).held)) == (1, DEMO_TRUTH[-1]["cards"])


def test_stopping_early_changes_nothing_decided_before(log, tmp_path):
    referee("review", DEMO, "--to", "0:07", "--log-only", "--out", tmp_path, "--players", ODD_NAME, "=Al")
    assert [path.name for path in tmp_path.iterdir()] == ["events.jsonl"]
    assert log_of(tmp_path)[:-1] == [event for event in log if event["decided"] <= 7]


def test_the_python_api_gives_the_same_events(log):
    first = list(islice(video_events(DEMO, players=(ODD_NAME, "=Al")), 10))
    assert (first, len(first)) == (log[:10], 10)


def test_a_part_keeps_the_videos_own_times(tmp_path):
    referee("review", DEMO, "--from", "11.5", "--to", "15.5", "--out", tmp_path)
    (foul,), (true,) = of_type(log_of(tmp_path), "foul"), of_type(DEMO_TRUTH, "foul")
    assert foul["t"] == pytest.approx(true["t"], abs=0.3)
    assert (tmp_path / "report.html").read_text("utf-8").count("data:image/jpeg") == 3
    refused(referee("review", DEMO, "--from", "5:00", cwd=tmp_path), "only 60 s long")


def test_several_videos_each_get_a_folder_and_a_bad_one_stops_nothing(tmp_path):
    shutil.copy(DEMO, tmp_path / "Zoë 12:30.mp4")
    refused(referee("review", "Zoë 12:30.mp4", "gone.mp4", "Zoë 12:30.mp4", "--to", 1, cwd=tmp_path), "gone.mp4")
    reports = {path.parent.name for path in tmp_path.glob("*/report.html")}
    assert reports == {"Zoë 12-30-review", "Zoë 12-30-review-2"}


def log_so_far(out):
    return [event for draft in out.glob(".*/new") for event in log_of(draft)]


def test_ctrl_c_gives_a_report_of_what_was_read(tmp_path):
    with subprocess.Popen([*COMMAND, "review", DEMO, "--out", tmp_path], stdout=subprocess.PIPE, text=True) as process:
        until(lambda: of_type(log_so_far(tmp_path), "spit"))
        process.send_signal(signal.SIGINT)
        assert "was stopped at 0:" in process.communicate(timeout=120)[0]
    assert "This report is partial" in (tmp_path / "report.html").read_text("utf-8")


def test_the_demo_prints_its_calls_with_no_screen(home):
    run = referee("demo", "--no-page")
    assert (run.returncode, run.stderr, list(home.iterdir())) == (0, "", [])
    for words in ("One, two, three, spit!", "Stop!", "Red, seven on an ace.", "Play on.", "was first."):
        assert words in run.stdout


def test_a_folder_is_not_written_by_anyone_else_while_a_review_runs(tmp_path):
    with subprocess.Popen([*COMMAND, "review", DEMO, "--out", tmp_path], stdout=subprocess.DEVNULL) as first:
        until(lambda: of_type(log_so_far(tmp_path), "deal"))
        first.send_signal(signal.SIGSTOP)  # or it might finish first
        try:
            refused(referee("review", DEMO, "--out", tmp_path), "still writing")
        finally:
            first.send_signal(signal.SIGCONT)
            first.send_signal(signal.SIGINT)
    assert [event["type"] for event in of_type(log_of(tmp_path), "start", "correction", "end")] == ["start", "end"]
