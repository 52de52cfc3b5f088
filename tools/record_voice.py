"""Records any missing clips, and deletes those no longer said. It needs piper-tts:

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

from referee.arrays import Array
from referee.vision import advice
from referee.voice import sound
from referee.voice.lines import Line
from referee.voice.phrases import FIXED

SHORT_PHRASE, TAKES = 16, 7  # letters; and how many takes of such a phrase are made
RUN_UP = {"go!": "Ready, set, "}  # alone, this word comes out as another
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


def _last_word(take: Array) -> Array:
    loud = np.flatnonzero(np.convolve(abs(take.astype(float)), np.ones(220) / 220, "same") > 0.04 * take.max())
    starts = loud[1:][np.diff(loud) > sound.RATE // 50]
    return take[max(starts[starts < loud[-1] - sound.RATE // 6], default=300) - 300 :]


def recorded(voice: Any, manner: Any, phrase: str) -> Array:
    text = RUN_UP.get(phrase, "") + re.sub(r"\bcm\b", "centimetres", phrase)
    text += "" if text[-1] in ".!?" else "."

    def take() -> Array:
        sentences = [(part.audio_int16_array, sound.silence(0.1)) for part in voice.synthesize(text, manner)]
        whole = np.concatenate([clip for sentence in sentences for clip in sentence])
        return _last_word(whole) if phrase in RUN_UP else whole

    # Piper sometimes swallows a lone word or babbles after it; the take of middling length does neither.
    takes = [take() for _ in range(TAKES if len(phrase) < SHORT_PHRASE else 1)]
    heard = sorted((clip for samples in takes if (clip := sound.tidied(samples)) is not None), key=len)
    return heard[len(heard) // 2]


def save(samples: Array, path: Path) -> None:
    frame = av.AudioFrame.from_ndarray(samples[None], "s16", "mono")
    frame.sample_rate = sound.RATE
    with av.open(path, "w") as file:
        stream = file.add_stream("libopus", rate=24_000, layout="mono", bit_rate=BIT_RATE)
        file.mux([*stream.encode(frame), *stream.encode(None)])


def main() -> None:
    from piper import PiperVoice, SynthesisConfig

    voice, manner = PiperVoice.load(sys.argv[1]), SynthesisConfig(length_scale=0.95, noise_scale=0.4, noise_w_scale=0.5)
    wanted = {sound.shipped_path(phrase): phrase for phrase in phrases()}
    for path in set(sound.SHIPPED.iterdir()) - set(wanted):
        path.unlink()
    for path, phrase in wanted.items():
        if not path.exists():
            save(recorded(voice, manner, phrase), path)


if __name__ == "__main__":
    main()
