"""Mishaps while a review or a report is written: the old files stay whole, and the user's own are left alone."""

import errno
import os
import shutil
import signal
import subprocess
import sys
from contextlib import closing
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from referee.base.errors import InputError
from referee.base.players import SEATS
from referee.cli.report import report
from referee.cli.review import ReviewOptions, review_videos
from referee.media.choice import DEMO
from referee.media.frame import Frame
from referee.media.recording import Recording
from referee.media.video import Video
from referee.review.logged_match import read_match
from referee.review.report.files import Extras, renew_report
from referee.review.reviewing import Review
from referee.rules.house import Rules
from referee.storage.archive import Archive
from referee.storage.match_files import LIST, delete_match
from simulation.film import write_video
from tests.helpers.command import COMMAND, referee, refused, until
from tests.helpers.samples import FOUL, contents, start_of_the_demo

pytestmark = pytest.mark.slow
AROUND_THE_FOUL = ReviewOptions(FOUL["t"] - 2.4, FOUL["t"] + 1.2, None, Extras(clips=True))
WHOLE = ReviewOptions(0, None, None, Extras())
A_MOMENT = ReviewOptions(FOUL["t"] - 2.4, FOUL["t"] - 0.5, None, Extras())


@pytest.fixture(scope="module")
def run(networks):
    return lambda video, out, wanted=A_MOMENT: review_videos(Review(Rules(), SEATS, networks), [video], out, wanted)


@pytest.fixture(scope="module")
def first_review(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPIT_REFEREE_HOME", str(tmp_path_factory.mktemp("home")))
        assert run(DEMO, folder, AROUND_THE_FOUL)
    return folder


@pytest.fixture
def folder(first_review, tmp_path):
    """It holds a short review, with its clip."""
    return shutil.copytree(first_review, tmp_path / "review")


def test_an_earlier_review_is_moved_aside_whole(run, folder, capsys):
    before = contents(folder)
    assert run(DEMO, folder)
    del before[LIST]
    assert contents(folder / "earlier") == before
    assert Archive(folder).folders() == [folder]
    assert "moved to" in capsys.readouterr().out
    assert not run(folder / "video.mp4", folder, WHOLE)
    assert "choose another folder" in capsys.readouterr().err


def test_the_report_is_written_though_nobody_reads_what_is_printed(folder):
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run(
        [*COMMAND, "review", DEMO, "--from", "11", "--to", "13", "--out", folder], stdout=writer, stderr=-1
    )
    os.close(writer)
    assert (run.returncode, run.stderr) == (0, b"")
    assert (folder / "report.html").read_bytes() != (folder / "earlier" / "report.html").read_bytes()


def test_the_users_own_clips_and_video_are_left_alone(run, folder):
    for name in ("clips/birthday.mp4", "video.mp4"):
        shutil.copy(DEMO, folder / name)
    assert run(folder / "clips" / "birthday.mp4", folder)
    assert (folder / "clips/birthday.mp4").read_bytes() == (folder / "video.mp4").read_bytes() == DEMO.read_bytes()
    assert [path.name for path in (folder / "earlier").rglob("*.mp4")] == ["00m13s-foul.mp4"]
    assert "video-2.mp4" in (folder / "report.html").read_text("utf-8")


def test_a_video_with_no_table_moves_nothing(run, folder, tmp_path, capsys):
    before = contents(folder)
    write_video((Frame(n / 30, np.zeros((90, 160, 3), np.uint8)) for n in range(9)), tmp_path / "dark.mp4", (160, 90))
    assert not run(tmp_path / "dark.mp4", folder, WHOLE)
    assert "no Spit table" in capsys.readouterr().err
    assert contents(folder) == before


def test_the_wrong_video_is_refused_and_the_right_one_gives_a_bare_log_its_frames(folder, tmp_path):
    before = contents(folder)
    with closing(Recording(tmp_path / "other.mp4")) as other:  # the same table, half a minute later
        for frame in islice(Video(DEMO, 30, 46).frames(), 0, None, 10):
            other.add(frame.t, frame.picture)
    with pytest.raises(InputError, match=r"does not show the cards .* give round\.mp4"):
        report(folder, tmp_path / "other.mp4", clips=False)
    assert contents(folder) == before
    (folder / "video.mp4").unlink()
    report(folder, DEMO, clips=False)
    assert (folder / "report.html").read_text("utf-8").count("data:image/jpeg") == 3


@pytest.mark.skipif(sys.platform == "win32", reason="it limits the size of files as POSIX does")
def test_a_disk_that_fills_leaves_the_old_review_whole(folder):
    import resource

    before = contents(folder)
    small_disk = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))}
    refused(referee("review", DEMO, "--to", 0.15, "--out", folder, **small_disk), "video.mp4", "free some space")
    assert contents(folder) == before


@pytest.mark.parametrize("free_bytes", [40_000_000, 1_000_000])
def test_a_nearly_full_disk_is_enough_or_the_reserve_is_named(run, tmp_path, monkeypatch, capsys, free_bytes):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=free_bytes))
    done = run(DEMO, tmp_path)
    assert done == (tmp_path / "report.html").exists() == (free_bytes > 5_000_000)
    assert done != ("the 5 MB that are kept free" in capsys.readouterr().err)


@pytest.mark.parametrize("barred", [("open", "rename"), ("rename",)], ids=["all along", "at the last moment"])
def test_a_spreadsheet_that_is_open_in_excel_leaves_the_old_report_whole(folder, monkeypatch, barred):
    def as_on_windows(method):
        def checked(path, *arguments, **options):
            if path == folder / "events.csv":
                raise PermissionError(errno.EACCES, "Permission denied", str(path))
            return method(path, *arguments, **options)

        return checked

    before = contents(folder)
    with monkeypatch.context() as patch:
        for name in barred:
            patch.setattr(Path, name, as_on_windows(getattr(Path, name)))
        with pytest.raises(InputError, match=r"events\.csv is open in another program"):
            report(folder, None, clips=False)
    assert contents(folder) == before


def test_another_game_is_never_an_old_copy_and_deleting_takes_only_the_matchs_own_files(run, folder, tmp_path):
    first = contents(folder)
    shutil.copytree(folder, tmp_path / "other")
    (tmp_path / "other").rename(folder / "earlier-today-review")
    (folder / "earlier drafts").mkdir()
    (folder / "earlier drafts" / "report.html").write_text("mine")
    assert run(start_of_the_demo(tmp_path / "cy-and-di.mp4", 0.3), folder, WHOLE)
    assert sorted(read_match(each).video_name for each in Archive(folder).folders()) == [
        "cy-and-di.mp4",
        *[DEMO.name] * 2,
    ]
    (folder / "report.html").write_text("mine now")

    delete_match(folder)
    assert [contents(each) for each in Archive(folder).folders()] == [first, first]
    assert [path.read_text() for path in (folder / "report.html", *folder.glob("earlier drafts/*"))] == [
        "mine now",
        "mine",
    ]
    assert [path.name for path in folder.iterdir() if path.is_file()] == ["report.html"]


@pytest.mark.parametrize("has_list", [True, False], ids=["today's", "an earlier release's"])
def test_a_spreadsheet_with_the_users_notes_is_theirs(folder, has_list):
    if not has_list:
        (folder / LIST).unlink()
    noted = (folder / "events.csv").read_bytes().replace(b"\r\n", b",Gran saw it\r\n", 3)
    (folder / "events.csv").write_bytes(noted)
    renew_report(folder)
    assert b"seven on an ace" in (folder / "events-2.csv").read_bytes()
    delete_match(folder)
    assert contents(folder) == {"events.csv": noted}


def test_a_game_that_an_earlier_release_took_for_an_old_copy_is_a_match_again(run, folder, tmp_path):
    (folder / LIST).unlink()
    out = tmp_path / "out"
    assert run(start_of_the_demo(tmp_path / "b.mp4", 0.3), out, WHOLE)
    (out / LIST).unlink()
    shutil.copytree(out, tmp_path / "same")
    (tmp_path / "same").rename(out / "earlier-2")
    folder.rename(out / "earlier")
    before = contents(out / "earlier")
    assert set(Archive(out).folders()) == {out, out / "earlier"}
    delete_match(out)
    assert ([path.name for path in out.iterdir()], contents(out / "earlier")) == (["earlier"], before)


@pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGHUP", "SIGKILL"])
def test_a_review_that_is_cut_off_leaves_no_hidden_video(tmp_path, name):
    with subprocess.Popen([*COMMAND, "review", DEMO, "--out", tmp_path / "out"]) as process:
        until(lambda: list(tmp_path.glob("out/.*/*/video.mp4")))
        process.send_signal(getattr(signal, name))
    assert (tmp_path / "out" / "report.html").exists() == (name == "SIGHUP")
    referee("report", tmp_path / "elsewhere")  # any start will do, and need not name the folder
    assert list(tmp_path.rglob(".*")) == []


@pytest.mark.skipif(sys.platform == "win32", reason="it limits the size of files as POSIX does")
def test_house_rules_that_cannot_be_written_leave_the_users_file(tmp_path):
    import resource

    (tmp_path / "ours.toml").write_text("wrap = false")
    full = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))}
    refused(referee("rules", "--write", tmp_path / "ours.toml", **full), "free some space")
    assert contents(tmp_path) == {"ours.toml": b"wrap = false"}
