import shutil

import numpy as np
import pytest
from conftest import need, referee, refused

from referee.judge import events, rulings
from referee.judge.countdown import BEAT
from referee.players import SEATS
from referee.rules import Card, Rules
from referee.voice import engine, sound
from referee.voice.lines import COUNT, FIXED, RESTART, Line, is_aloud, line_for
from referee.voice.speech import PACES, Speech

NINE_ON_SEVEN = events.Landing(player=0, card="9S", on="7C", pile=0)
FOUL = rulings.as_foul(Rules(), NINE_ON_SEVEN, "rank", 1, [0])


def test_a_foul_is_called_in_a_few_words():
    assert line_for(FOUL).text(SEATS) == "Stop. Blue, nine on a seven."
    assert line_for(FOUL.changed(player=1, on=Card.parse("AC"))).text(("Ann", "Bo")) == "Stop. Bo, nine on an ace."


def test_plays_and_lost_races_pass_in_silence():
    landings = [rulings.as_play(NINE_ON_SEVEN), rulings.as_spit(NINE_ON_SEVEN), rulings.as_late(NINE_ON_SEVEN, 1, [0])]
    assert list(map(line_for, [*landings, events.TableauMove(player=0, card="9S", on=None)])) == [None] * 4


def test_the_modes():
    back, hands = events.PlayOn(target=0), events.Note(reason="both_hands", player=1)
    assert [line_for(back, mode).text(SEATS) for mode in ("normal", "strict")] == ["Play on.", "Three, two, one, go!"]
    assert (line_for(hands), line_for(hands, "strict").text(SEATS)) == (None, "Red, one hand only, please.")
    assert [is_aloud(event, "quiet") for event in (FOUL, events.Count(reason="jam", alone=None))] == [False, True]


def test_every_phrase_has_a_clip():
    assert set(map(sound.shipped_path, FIXED)) == set(sound.SHIPPED.iterdir())
    for phrase in FIXED:
        clip = sound.load(sound.shipped_path(phrase))
        assert 0.15 < len(clip) / sound.RATE < 0.8 + 0.1 * len(phrase), phrase


@pytest.mark.parametrize("words", [COUNT, RESTART])
@pytest.mark.parametrize("pace", PACES)
def test_the_count_is_even(pace, words):
    speech, line = Speech(SEATS, pace=pace), Line((), count=words)
    heard = speech.of(line).astype(float)
    beats = []
    for word in words:  # find each word in the finished sound
        clip = sound.hurried(sound.load(sound.shipped_path(word)), PACES[pace]).astype(float)
        match = np.fft.irfft(np.fft.rfft(heard, 2**17) * np.fft.rfft(clip, 2**17).conj())
        beats.append((match.argmax() + sound.onset(clip)) / sound.RATE)
    assert np.diff(beats) == pytest.approx([BEAT / PACES[pace]] * 3, abs=0.005)
    assert beats[0] == pytest.approx(speech.first_beat(line), abs=0.1)


def test_with_no_engine_the_seats_colours_stand_in_for_names(monkeypatch):
    monkeypatch.setattr(engine.sys, "executable", "no-such-python")
    speech = Speech(("Unheard", "Unsaid"))
    assert not speech.says_names
    assert np.array_equal(speech.of(line_for(FOUL)), Speech(SEATS).of(line_for(FOUL)))


def test_the_systems_engine_says_names():
    need(shutil.which("espeak-ng"), "no speech engine: install espeak-ng")
    speech = Speech(('<b>Zoë & "Bo"</b>', "Maximiliana the Third"))
    assert speech.says_names
    assert len(speech.of(Line((1,)))) > 2 * len(Speech(SEATS).of(Line((1,))))


def test_an_unknown_voice_is_refused():
    refused(referee("play", "--voice", "Nobody at all"), "voice")
