"""Bad input gets one sentence and a non-zero exit, and nothing is lost."""

import socket
import wave

import pytest

from referee.media.choice import DEMO
from referee.media.frame import Frame
from referee.media.photo import read_photo
from simulation.film import write_video
from tests.helpers.command import referee, refused
from tests.helpers.logs import log_of
from tests.helpers.samples import PHOTOS


@pytest.mark.parametrize("command", [["review"], ["play", "--no-page", "--camera"]])
@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "no file called"),
        (b"", "is empty"),
        (b"Dear diary" * 99, "not a video"),
        (b"#EXTM3U\nother.ts\n", "not a video"),
    ],
    ids=["missing", "empty", "text", "playlist"],
)
@pytest.mark.slow
def test_a_file_that_is_no_video(tmp_path, command, content, words):
    if content is not None:
        (tmp_path / "game.mp4").write_bytes(content)
    refused(referee(*command, "game.mp4", cwd=tmp_path), "game.mp4", words)
    assert not (tmp_path / "game-review").exists()


@pytest.mark.slow
def test_sound_and_stills_are_no_video(tmp_path):
    with wave.open(str(tmp_path / "talk.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(8000))
    refused(referee("review", "talk.wav", cwd=tmp_path), "not a video")
    refused(referee("review", PHOTOS / "table-01.jpg", cwd=tmp_path), "not a video")


@pytest.mark.slow
def test_a_camera_that_does_not_open():
    refused(referee("play", "--camera", "63", "--no-page"), "Camera 63 did not open")


@pytest.mark.slow
def test_a_stream_that_does_not_open_keeps_its_password_secret():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        run = referee(
            "play", "--no-page", "--camera", f"http://me:sesame@127.0.0.1:{closed.getsockname()[1]}/video?key=sesame"
        )
    refused(run, "did not open")
    assert "sesame" not in run.stderr + run.stdout


def test_a_misspelt_house_rule(tmp_path):
    (tmp_path / "ours.toml").write_text("warp = false")
    refused(referee("review", DEMO, "--rules", "ours.toml", cwd=tmp_path), "'warp'", "'wrap'")


@pytest.mark.slow
def test_a_port_that_is_taken():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused(referee("demo", "--no-browser", "--port", taken.getsockname()[1]), "--port")


@pytest.mark.slow
def test_a_folder_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    refused(referee("review", DEMO, "--out", tmp_path / "file" / "review"), "Cannot write")


def test_a_folder_is_not_replaced_by_a_file(tmp_path):
    refused(referee("rules", "--write", tmp_path), "not a file")
    assert tmp_path.is_dir()


@pytest.mark.slow
def test_cards_that_are_not_spit_are_not_refereed(tmp_path):
    picture = read_photo(PHOTOS / "table-01.jpg")
    write_video((Frame(n / 30, picture) for n in range(60)), tmp_path / "other.mp4", picture.shape[1::-1])
    refused(referee("review", tmp_path / "other.mp4", "--out", tmp_path), "no Spit table", "two facing rows")
    assert [event["type"] for event in log_of(tmp_path)] == ["start", "end"]
    assert not (tmp_path / "video.mp4").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        ["review"],
        ["play", "--players", "Al", "al"],
        ["demo", "--port", "70000"],
        ["review", "a", "--from", "soon"],
        ["review", "a", "--from", "9", "--to", "3"],
        ["review", "a", "--speed", "nan"],
        ["correct", "log", "3"],
    ],
)
@pytest.mark.slow
def test_wrong_usage_exits_with_2(arguments):
    run = referee(*arguments)
    assert (run.returncode, "Traceback" in run.stderr) == (2, False)
