import re
import shutil

import numpy as np
import pytest

from referee.base.players import SEATS
from referee.judge import events
from referee.judge.countdown import BEAT
from referee.judge.state import State
from referee.rules import Card
from referee.speech import engine, sound
from referee.speech.lines import Line
from referee.speech.phrases import COUNT, RESTART, Say
from referee.speech.speech import PACES, Speech
from referee.speech.spoken import Narrator, is_aloud
from tests.helpers.command import need, referee, refused
from tests.helpers.written import ruled
from tools.record_voice import phrases

NINE_ON_SEVEN = events.Landing(player=0, card="9S", on="7C", pile=0)
FOUL = ruled("foul", NINE_ON_SEVEN)


def line_for(event, mode="normal"):
    return next(iter(Narrator().lines(event, State(phase="playing"), mode)), None)


def stop_for(foul, mode="normal"):
    """The whistle, the ruling and the restart."""
    narrator, stopped = Narrator(), State(phase="playing", outstanding=(foul,))
    steps = (
        (foul, stopped),
        (events.Ruling(cards=(foul.id,)), stopped),
        (events.PlayOn(target=0), State(phase="playing")),
    )
    return [line for event, state in steps for line in narrator.lines(event, state, mode)]


def test_a_foul_is_called_in_a_few_words():
    said = [line.text(("Ann", "Bo")) for line in stop_for(FOUL.changed(player=1, on=Card.parse("AC")))]
    assert said == ["Stop!", "Bo, nine on an ace. Take it back.", "Play on."]


def test_the_whistle_is_heard_at_once():
    whistle = Speech(SEATS).of(stop_for(FOUL)[0])[: sound.RATE // 10]
    assert abs(np.fft.rfft(whistle)).argmax() * 10 == pytest.approx(sound.WHISTLE_HZ, rel=0.1)


def test_plays_and_lost_races_pass_in_silence():
    landings = [ruled(kind, NINE_ON_SEVEN) for kind in ("play", "spit", "late")]
    assert list(map(line_for, [*landings, events.TableauMove(player=0, card="9S", on=None)])) == [None] * 4


def test_the_modes():
    hands = events.Note(reason="both_hands", player=1)
    assert stop_for(FOUL, "strict")[-1].text(SEATS) == "Three, two, one, go!"
    assert (line_for(hands), line_for(hands, "strict").text(SEATS)) == (None, "Red, one hand only, please.")
    pile = events.Note(reason="wrong_pile")
    assert (line_for(pile), line_for(pile, "strict").parts) == (None, (Say.WRONG_PILE,))
    assert [is_aloud(event, "quiet") for event in (FOUL, events.Count(reason="jam", alone=None))] == [False, True]


@pytest.mark.slow
def test_every_phrase_has_a_clip():
    """If this fails, run `python -m tools.record_voice`."""
    assert set(map(sound.shipped_path, phrases())) == set(sound.SHIPPED.iterdir())
    worded = {re.sub(r"\W", "", phrase.lower()): sound.shipped_path(phrase) for phrase in phrases()}
    assert len(set(worded.values())) == len(worded), "two phrases begin alike, and would share a clip"
    for words, path in worded.items():
        assert 0.15 < len(sound.load(path)) / sound.RATE < 1.2 + 0.12 * len(words), path.name


def test_advice_is_read_out_around_its_numbers():
    line = Line.reading("I see 8 of the 10 piles. The cards are too small (31 pixels wide).")
    assert line.parts == ("I see", "8", "of the", "10", "piles.", "The cards are too small.")


def test_no_phrase_asks_for_a_key():
    assert not [phrase for phrase in phrases() if re.search(r"\b(press|key|click|type|button)\b", phrase.lower())]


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
    speech = Speech(names := ("Unheard", "Unsaid"))
    assert not speech.says(names)
    assert np.array_equal(speech.of(stop_for(FOUL)[1], names), Speech(SEATS).of(stop_for(FOUL)[1]))


def test_the_systems_engine_says_names():
    need(shutil.which("espeak-ng"), "no speech engine: install espeak-ng")
    speech = Speech(names := ('<b>Zoë & "Bo"</b>', "Maximiliana the Third"))
    assert speech.says(names)
    assert len(speech.of(Line((1,)), names)) > 2 * len(Speech(SEATS).of(Line((1,))))
    assert np.array_equal(speech.of(Line((1,)), names), speech.of(Line((0,)), names[::-1]))


def test_a_system_voice_counts_at_once_and_takes_over_the_rest_as_it_is_recorded(monkeypatch):
    hum = np.full(sound.RATE // 4, 9000, np.int16)
    monkeypatch.setattr(engine, "voices", lambda english_only: {"Hum": "hum"})
    monkeypatch.setattr(engine, "spoken", lambda text, voice: hum)
    speech, stop = Speech(SEATS, "hum"), stop_for(FOUL)[1]
    assert set(speech.of(Line((), count=COUNT))) == {0, 9000} < set(speech.of(stop)) | {9000}
    speech.record_the_rest(lambda: True)
    assert set(speech.of(stop)) == {0, 9000}


@pytest.mark.slow
def test_an_unknown_voice_is_refused():
    refused(referee("play", "--voice", "Nobody at all"), "voice")
