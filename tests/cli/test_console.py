"""Windows' consoles, played by fakes."""

import ctypes
import io
import sys
import threading
from types import SimpleNamespace

import pytest

from referee.cli import app, console, main, play
from referee.cli.interrupts import interruptible

ADDRESS = "rtsp://ann:pa$HOME%HOME%*@camera.invalid/?x"


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(console, "sys", type("sys", (), {"platform": "win32"}))


def test_wildcards_are_expanded_and_passwords_are_not(windows, tmp_path):
    videos = [tmp_path / "[old] a.mp4", tmp_path / "[old] b.mp4"]
    for video in videos:
        video.touch()
    typed = ["review", f"{tmp_path}/[old] *.mp4", "--camera", ADDRESS, "Who?"]
    assert console.as_a_shell_expands(typed) == ["review", *map(str, videos), "--camera", ADDRESS, "Who?"]


def test_typer_is_given_its_arguments_and_so_expands_nothing(monkeypatch):
    given = []
    monkeypatch.setattr("referee.cli.app", lambda arguments=None, **_: given.append(arguments))
    monkeypatch.setattr("referee.cli.tune", lambda: None)
    monkeypatch.setattr(sys, "argv", ["referee", "play", "--camera", ADDRESS])
    main()
    assert given == [["play", "--camera", ADDRESS]]


def test_a_suggested_command_has_the_quotes_that_cmd_knows(windows):
    names = ["family", "Grandma's", "red & blue", "A&B"]
    assert list(map(console.quoted, names)) == ["family", '"Grandma\'s"', '"red & blue"', '"A&B"']


def test_the_game_goes_on_while_text_is_selected(monkeypatch):
    let_go, printed_meanwhile = threading.Event(), []

    class Selected(io.StringIO):
        def write(self, text):
            assert let_go.wait(60)
            return super().write(text)

    def game(*_):
        print("One, two, three, spit!")
        print("Play on.")
        printed_meanwhile.append(screen.getvalue())
        let_go.set()

    monkeypatch.setattr(sys, "stdout", screen := Selected())
    monkeypatch.setattr(play, "run_demo", game)
    app(["demo"], standalone_mode=False)
    assert (printed_meanwhile, screen.getvalue()) == ([""], "One, two, three, spit!\nPlay on.\n")


def test_a_console_that_is_closed_stops_the_referee_and_waits_for_its_files(monkeypatch):
    handlers, stop = [], threading.Event()
    kernel = SimpleNamespace(SetConsoleCtrlHandler=lambda handler, added: handlers.append(handler))
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    monkeypatch.setattr(ctypes, "WINFUNCTYPE", lambda *types: lambda function: function, raising=False)
    with interruptible(stop):
        assert not handlers[0](0)  # Ctrl-C is left to Python
        (closing := threading.Thread(target=handlers[0], args=(2,))).start()
        assert stop.wait(10)
        assert closing.is_alive()
    closing.join()
