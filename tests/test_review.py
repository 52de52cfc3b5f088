"""`referee review` and `referee demo` on the bundled round, with the shipped weights."""

import av
import numpy as np
import pytest
from conftest import DEMO_TRUTH, lines_of, plays, referee

from referee.cli.play import DEMO
from referee.judge.state import fold
from referee.sources.video import Video


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    out = tmp_path_factory.mktemp("review")
    assert referee("review", DEMO, "--rules", "family", "--out", out, "--log-only").returncode == 0
    assert [path.name for path in out.iterdir()] == ["events.jsonl"]
    return lines_of((out / "events.jsonl").read_text())


def test_the_log_keeps_the_contract(log):
    assert list(log[0].items())[:3] == [("type", "start"), ("t", 0), ("format", 1)]
    assert [event["id"] for event in log] == list(range(len(log)))
    assert all(event["t"] <= event["decided"] for event in log)


def test_every_landing_and_the_result_are_right(log):
    assert sorted(plays(log)) == sorted(plays(DEMO_TRUTH))
    for kind, keys in (("slap", ("player", "pile", "contested")), ("round_end", ("player", "cards"))):
        true, said = ([[e[key] for key in keys] for e in events if e["type"] == kind] for events in (DEMO_TRUTH, log))
        assert said == true


def test_the_state_is_a_fold_over_the_log(log):
    assert (fold(log).rounds, list(fold(log).held)) == (1, DEMO_TRUTH[-1]["cards"])


def copied(path, seconds, rotation=0):
    """The start of the demo, without encoding it again."""
    with av.open(DEMO) as source, av.open(path, "w") as copy:
        stream = copy.add_stream_from_template(source.streams.video[0])
        stream.set_display_rotation(rotation)
        for packet in source.demux(video=0):
            if packet.dts is not None and packet.dts * packet.time_base < seconds:
                packet.stream = stream
                copy.mux(packet)
    return path


def test_cutting_a_video_short_changes_nothing_decided_before_the_cut(log, tmp_path):
    referee("review", copied(tmp_path / "cut 12:30 é.mp4", 15), "--out", tmp_path)
    early = [event for event in lines_of((tmp_path / "events.jsonl").read_text()) if event["decided"] < 14.5]
    assert len(plays(early)) > 5
    assert early == [event for event in log if event["decided"] < 14.5]


def test_a_video_stored_sideways_is_turned_upright(tmp_path):
    plain, turned = (next(Video(path).frames()).picture for path in (DEMO, copied(tmp_path / "turned.mp4", 1, 90)))
    assert np.array_equal(turned, np.rot90(plain))


def test_the_demo_prints_its_calls_with_no_screen():
    run = referee("demo", "--no-page")
    assert run.returncode == 0
    for words in ("One, two, three, spit!", "Stop. ", "Play on.", "was first."):
        assert words in run.stdout
