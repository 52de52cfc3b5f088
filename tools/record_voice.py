"""Records any missing clips, and deletes those no longer said. It needs piper-tts and onnx:

python -m tools.record_voice en_US-ljspeech-medium.onnx
"""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av
import numpy as np

from referee.base.arrays import Array
from referee.speech import sound
from referee.speech.lines import Line
from referee.speech.phrases import FIXED
from referee.vision import advice

SHORT_PHRASE = 20  # letters
RUN_UP, RUN_OUT = "And then she said,", "to the children."
BIT_RATE = 20_000


def phrases() -> list[str]:
    """All that need a clip. The advice on aiming is read from its source, so that its sentences stand only there."""
    source = ast.parse(Path(advice.__file__).read_text(encoding="utf-8"))
    sentences = [text for text in _texts(source) if re.search(r"[a-z][.?!]\)?( |$)", text)]
    return [*FIXED, *(str(part) for text in sentences for part in Line.reading(text).parts)]


def _texts(node: ast.AST) -> Iterator[str]:
    """The strings in some code, apart from docstrings. A number stands for whatever an f-string fills in."""
    match node:
        case ast.Constant(value=str(text)):
            yield text
        case ast.JoinedStr():
            yield "".join(str(part.value) if isinstance(part, ast.Constant) else "0" for part in node.values)
        case ast.Expr(value=ast.Constant()):
            return
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _texts(child)


def recorded(voice: Any, manner: Any, phrase: str) -> Array:
    """Piper garbles a few words said alone, so those are said within a sentence, and cut out of it."""
    text = re.sub(r"\bcm\b", "centimetres", phrase)
    if len(text) > SHORT_PHRASE and text[0].isupper():
        sentences = [(part.audio_int16_array, sound.silence(0.1)) for part in voice.synthesize(text, manner)]
        return np.concatenate([clip for sentence in sentences for clip in sentence])
    ends_a_sentence = text[-1] in ".!?"
    pieces = (RUN_UP, text) if ends_a_sentence else (RUN_UP, text + ",", RUN_OUT)
    spelled = [[letter for sentence in voice.phonemize(piece) for letter in (*sentence, " ")] for piece in pieces]
    numbered = [voice.phonemes_to_ids(phonemes) for phonemes in spelled]
    before, wanted, *after = (ids[2:-1] for ids in numbered)  # each has marks for its beginning and end
    ids = [*numbered[0][:2], *before, *wanted, *(after[0] if after else ()), numbered[0][-1]]
    audio, lengths = voice.phoneme_ids_to_audio(ids, manner, include_alignments=True)
    starts, loudness = np.cumsum([0, *lengths]), np.convolve(abs(audio), np.ones(sound.RATE // 50), "same")

    def pause_before(piece_begins: int) -> int:
        """The quietest moment in the comma and the space, each of which takes two ids."""
        first, last = starts[piece_begins - 4], starts[piece_begins + 1]
        return int(first + loudness[first:last].argmin())

    begin = pause_before(2 + len(before))
    end = None if ends_a_sentence else pause_before(2 + len(before) + len(wanted))
    return np.asarray(audio[begin:end] * (30_000 / abs(audio).max()), np.int16)


def save(samples: Array, path: Path) -> None:
    frame = av.AudioFrame.from_ndarray(samples[None], "s16", "mono")
    frame.sample_rate = sound.RATE
    with av.open(path, "w") as file:
        stream = file.add_stream("libopus", rate=24_000, layout="mono", bit_rate=BIT_RATE)
        file.mux([*stream.encode(frame), *stream.encode(None)])


def main() -> None:
    from piper import PiperVoice, SynthesisConfig

    voice = PiperVoice.load(sys.argv[1], include_alignments=True)
    manner = SynthesisConfig(length_scale=0.95, noise_scale=0.4, noise_w_scale=0.5)
    wanted = {sound.shipped_path(phrase): phrase for phrase in phrases()}
    for path in set(sound.SHIPPED.iterdir()) - set(wanted):
        path.unlink()
    for path, phrase in wanted.items():
        if not path.exists() and (clip := sound.tidied(recorded(voice, manner, phrase))) is not None:
            save(clip, path)


if __name__ == "__main__":
    main()
