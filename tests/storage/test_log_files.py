"""Logs on disk: cut off, damaged, from a later release, and from the first."""

import json
import shutil

import pytest

from referee.base.players import SEATS
from referee.engine.driver import Referee
from referee.judge.plain_events import all_as_plain
from referee.review.report.timeline import warnings
from referee.rules.house import Rules
from referee.storage.logfile import LogFile, read_lines, read_log
from referee.storage.settings import remembered, settings_path
from tests.helpers.command import referee, refused
from tests.helpers.logs import log_of
from tests.helpers.samples import ROOT
from tests.helpers.written import a_round

RELEASED = ROOT / "fixtures" / "released"


def test_a_match_resumes_from_its_log_cut_at_any_byte(tmp_path):
    log, path = a_round().judged(), tmp_path / "events.jsonl"
    log.correct(log.only("foul"), overruled=True)
    LogFile(path).write(log.lines)
    whole = path.read_bytes()
    line_ends = [n for n, byte in enumerate(whole) if byte == ord("\n")]
    for size in sorted({*range(0, len(whole), 23), *line_ends, *(end + 1 for end in line_ends)}):
        path.write_bytes(whole[:size])
        kept = all_as_plain(log.lines[: whole[: size + 1].count(b"\n")])
        file = LogFile(path)
        assert all_as_plain(file.history) == kept
        resumed = Referee(Rules(), SEATS, file.history)
        file.write(resumed.judge.collect())
        assert log_of(tmp_path)[: len(kept)] == kept
        assert read_log(path).state == resumed.state
        if any(event["type"] == "slap" for event in kept):  # the round is finished as it would have been
            endings = [event for event in read_lines(path) if event.type in ("round_end", "next_deal")]
            assert (resumed.state.held, len(endings)) == ((1, 51), 2)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda line: line[:30] + "\0\0\n", "Line 7 "),
        (
            lambda line: line.replace('"10S"', '"1OS"'),
            "left out: card cannot be '1OS'",
        ),
        (lambda line: line.replace('"pile": 0', '"pile": 7'), "pile cannot be 7"),
        (lambda line: "", "missing from the log before line 7"),
        (lambda line: line + line, "Line 8 "),
    ],
)
def test_a_damaged_line_is_named_and_the_rest_is_read(tmp_path, damage, words):
    whole, path = a_round().save(tmp_path), tmp_path / "events.jsonl"
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join([*lines[:6], damage(lines[6]), *lines[7:]]))
    events = read_log(path).events
    assert any(words in warning for warning in warnings(events))
    assert all_as_plain(events[-15:]) == all_as_plain(whole.lines[-15:])


@pytest.mark.slow
def test_a_log_with_a_damaged_line_is_reported_and_can_still_be_corrected(tmp_path):
    foul, path = a_round().save(tmp_path).only("foul"), tmp_path / "events.jsonl"
    path.write_text(damaged := path.read_text().replace('"card": "10S"', '"card": "1OS"'))
    assert referee("correct", tmp_path, foul.id, "--overrule").returncode == 0
    assert "Line 7" in referee("report", tmp_path).stdout
    assert "Line 7" in (tmp_path / "report.html").read_text()
    assert path.read_text().startswith(damaged)


def test_a_log_saved_by_notepad_with_a_later_releases_lines_reads_the_same(tmp_path):
    before, path = a_round().save(tmp_path).state, tmp_path / "events.jsonl"
    lines = [event | {"mood": "fine"} for event in log_of(tmp_path)]
    lines.append({"type": "applause", "t": 99, "decided": 99, "id": len(lines)})
    path.write_text("".join(json.dumps(line) + "\r\n" for line in lines), "utf-8-sig")
    assert read_log(path).state == before


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "no events"),
        (b"Dear diary\n", "Line 1"),
        (b'{"type": "start", "t": 0, "decided": 0, "id": 0, "format": 9}\n', "update the referee"),
    ],
)
@pytest.mark.slow
def test_a_file_that_is_no_log(tmp_path, content, words):
    (tmp_path / "events.jsonl").write_bytes(content)
    refused(referee("report", tmp_path), words)
    assert (tmp_path / "events.jsonl").read_bytes() == content


@pytest.mark.parametrize(
    ("name", "held", "rounds"),
    [("live-match", (21, 31), 1), ("live-resumed", (26, 26), 0), ("review-corrected", (20, 32), 1)],
)
@pytest.mark.slow
def test_a_log_of_the_first_release_opens_whole(tmp_path, name, held, rounds):
    folder = shutil.copytree(RELEASED / name, tmp_path / name)
    for written, read in zip(log_of(folder), all_as_plain(read_lines(folder)), strict=True):
        if "rules" in written:
            assert written.pop("rules").items() <= read.pop("rules").items()
        assert read == written
    state = read_log(folder).state
    assert (state.players, state.held, state.rounds) == (("Ann", "Bo"), held, rounds)
    assert referee("report", folder).returncode == 0
    assert (folder / "events.jsonl").read_bytes() == (RELEASED / name / "events.jsonl").read_bytes()


def test_the_first_releases_corrections_mean_what_they_meant():
    events = {event.id: event for event in read_log(RELEASED / "review-corrected").events}
    assert (events[33].type, events[20].type, str(events[12].card), events[123].player) == ("foul", "play", "QD", 1)


def test_the_first_releases_settings_open_whole():
    stored = json.loads((RELEASED / "home" / "settings.json").read_text())
    settings_path().parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(RELEASED / "home" / "settings.json", settings_path())
    read = json.loads(json.dumps(remembered().as_json()))
    assert stored.pop("rules").items() <= read.pop("rules").items()
    assert stored.items() <= ({"format": 1} | read).items()


@pytest.mark.parametrize("content", [b"", bytes(200), b'{"format": 1, "play'])
def test_settings_that_are_empty_or_cut_off_are_set_aside(content, capsys):
    settings_path().parent.mkdir(parents=True, exist_ok=True)
    settings_path().write_bytes(content)
    assert remembered() is None
    assert "settings-damaged.json" in capsys.readouterr().err
    assert [path.read_bytes() for path in settings_path().parent.iterdir()] == [content]
