"""Records the shipped clips: `python -m tools.record_voice en_US-ljspeech-medium.onnx`. Needs piper-tts."""

import sys

import numpy as np
from piper import PiperVoice, SynthesisConfig

from referee.arrays import Array
from referee.voice import sound
from referee.voice.lines import FIXED

TAKES = 7
RUN_UP = {"go!": "Ready, set, "}  # alone, this word comes out as another


def _last_word(take: Array) -> Array:
    loud = np.flatnonzero(np.convolve(abs(take.astype(float)), np.ones(220) / 220, "same") > 0.04 * take.max())
    starts = loud[1:][np.diff(loud) > sound.RATE // 50]
    return take[max(starts[starts < loud[-1] - sound.RATE // 6], default=300) - 300 :]


def main() -> None:
    voice, manner = PiperVoice.load(sys.argv[1]), SynthesisConfig(length_scale=0.95, noise_scale=0.4, noise_w_scale=0.5)
    for phrase in FIXED:
        if sound.shipped_path(phrase).exists():
            continue
        text = RUN_UP.get(phrase, "") + (phrase if phrase[-1] in ".!?" else phrase + ".")
        takes = [
            np.concatenate([part.audio_int16_array for part in voice.synthesize(text, manner)]) for _ in range(TAKES)
        ]
        takes = [_last_word(take) if phrase in RUN_UP else take for take in takes]
        # Piper sometimes swallows a lone word or babbles after it; the take of middling length does neither.
        heard = sorted((clip for take in takes if (clip := sound.tidied(take)) is not None), key=len)
        sound.shipped_path(phrase).write_bytes(sound.as_wav(heard[len(heard) // 2]))


if __name__ == "__main__":
    main()
