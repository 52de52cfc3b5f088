"""The loudspeaker and the speech engine. The fakes behave as miniaudio's device and Windows' SAPI do."""

import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import miniaudio
import numpy as np
import pytest

from referee.speech import engine, engine_process, loudspeaker
from referee.speech.loudspeaker import Loudspeaker
from referee.speech.speech import voice_identifier
from tests.helpers.command import need, until


@pytest.fixture
def outputs(monkeypatch):
    """The devices that have been opened, and whether there is one to open."""
    outputs = SimpleNamespace(opened=[], available=True)

    class Device:
        def __init__(self, **_):
            if not outputs.available:
                raise miniaudio.MiniaudioError("failed to init device")
            self.running, self.played, self.gone = False, set(), threading.Event()
            outputs.opened.append(self)

        def start(self, feed):
            self.running = True
            threading.Thread(target=self.play, args=(feed,), daemon=True).start()

        def play(self, feed):
            while not self.gone.wait(0.005):
                self.played |= set(np.frombuffer(feed.send(100), np.int16).tolist())

        def close(self):
            self.running = False
            self.gone.set()

    monkeypatch.setattr(miniaudio, "PlaybackDevice", Device)
    monkeypatch.setattr(loudspeaker, "CHECK_SECONDS", 0.01)
    return outputs


@pytest.mark.parametrize("noticed", [True, False], ids=["miniaudio notices", "miniaudio does not notice"])
def test_speech_moves_to_the_new_output_and_is_known_to_be_silent_meanwhile(outputs, noticed):
    with closing(Loudspeaker.find()) as speaker:
        speaker.say(np.full(300, 1, np.int16), urgent=False)
        until(lambda: 1 in outputs.opened[-1].played)
        outputs.available = False
        outputs.opened[-1].gone.set()
        outputs.opened[-1].running = not noticed
        until(lambda: not speaker.working)
        speaker.say(np.full(300, 2, np.int16), urgent=False)
        assert speaker.seconds_left == 0
        outputs.available = True
        until(lambda: speaker.working)
        speaker.say(np.full(300, 3, np.int16), urgent=False)
        until(lambda: 3 in outputs.opened[-1].played)


def test_one_odd_windows_voice_does_not_hide_the_rest(monkeypatch):
    class COMError(Exception):
        pass

    def token(name, language):
        def attribute(_):
            if language is None:
                raise COMError
            return language

        return SimpleNamespace(Id=name.upper(), GetDescription=lambda: name, GetAttribute=attribute)

    tokens = [token("Sam", "409;9"), token("Broken", None), token("Hedda", "407"), token("Hazel", "809")]
    client = SimpleNamespace(CreateObject=lambda _: SimpleNamespace(GetVoices=lambda: tokens))
    monkeypatch.setitem(sys.modules, "comtypes", SimpleNamespace(client=client, COMError=COMError))
    monkeypatch.setitem(sys.modules, "comtypes.client", client)
    assert engine_process.windows_voices() == [
        ("Sam", "SAM", True),
        ("Hedda", "HEDDA", False),
        ("Hazel", "HAZEL", True),
    ]


@pytest.mark.parametrize(("platform", "waits"), [("win32", 0), ("linux", 1)])
def test_windows_does_not_wait_for_word_that_never_comes(monkeypatch, platform, waits):
    def ignore(*_):
        pass

    waited = []
    silent = SimpleNamespace(setProperty=ignore, connect=ignore, save_to_file=ignore, runAndWait=ignore)
    monkeypatch.setattr(engine_process.pyttsx3, "init", lambda: silent)
    monkeypatch.setattr(engine_process, "threading", SimpleNamespace(Event=lambda: SimpleNamespace(wait=waited.append)))
    monkeypatch.setattr(engine_process, "sys", SimpleNamespace(platform=platform))
    engine_process.save("Ann", None, "clip.wav")
    assert len(waited) == waits


def test_only_english_voices_are_offered_but_any_can_be_named():
    need(shutil.which("espeak-ng"), "no speech engine: install espeak-ng")
    offered = engine.voices()
    assert offered
    assert all("English" in name for name in offered)
    assert voice_identifier("German")


def test_the_first_call_to_the_engine_runs_alone(monkeypatch):
    """As comtypes does, this fails if two processes begin before either has written its files."""
    running, written = [], threading.Event()

    def run(request):
        running.append(request)
        written.wait(0.05)
        raced = len(running) > 1 and not written.is_set()
        written.set()
        return "" if raced else "fine"

    monkeypatch.setattr(engine, "_run", run)
    monkeypatch.setattr(engine, "_has_run", threading.Event())
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(engine._ask, [{}, {}])) == ["fine", "fine"]
