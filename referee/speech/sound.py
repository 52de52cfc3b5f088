"""Clips of speech as samples, and how they are joined."""

import io
import re
import wave
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import av
import numpy as np

from referee.base.arrays import Array

RATE = 22_050
SHIPPED = Path(__file__).with_name("clips")
LONGEST_NAME = 48  # letters of a phrase that name its clip
WHISTLE_LASTS, WHISTLE_HZ, WARBLE_HZ, WHISTLE_LEVEL = 0.25, 2800, 38, 12_000  # the first in seconds
LEAD = 0.2  # seconds of room before a beat, for the soft start of a word like "spit"


def shipped_path(phrase: str) -> Path:
    name = re.sub(r"[^a-z0-9]+", "-", phrase.lower().replace("'", ""))
    return SHIPPED / (name[:LONGEST_NAME].strip("-") + ".opus")


def shipped(phrase: str) -> Array:
    """A moment's silence stands for a phrase that has no clip, such as a number above 52."""
    path = shipped_path(phrase)
    return load(path) if path.exists() else silence(LEAD)


def load(path: Path) -> Array:
    """A sound file of any format."""
    resampler = av.AudioResampler("s16", "mono", RATE)
    with path.open("rb") as file, av.open(file, "r") as container:
        frames = [*container.decode(audio=0), None]
        return np.concatenate([out.to_ndarray()[0] for frame in frames for out in resampler.resample(frame)])


def as_wav(samples: Array) -> bytes:
    with wave.open(data := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())
    return data.getvalue()


def tidied(samples: Array) -> Array | None:
    """At an even loudness, with no silence at either end. None when it is all silence."""
    level = abs(samples.astype(np.float32))
    if level.max(initial=0) < 300:
        return None
    first, last = np.flatnonzero(level > 0.02 * level.max())[[0, -1]]
    return np.asarray(samples[max(first - 100, 0) : last + 300] * (26_000 / level.max()), np.int16)


def hurried(samples: Array, times: float) -> Array:
    """So many times as fast, at the same pitch."""
    if times == 1:
        return samples
    graph = av.filter.Graph()
    source = graph.add_abuffer(format="s16", layout="mono", sample_rate=RATE)
    graph.link_nodes(source, graph.add("atempo", str(times)), graph.add("abuffersink")).configure()
    frame = av.AudioFrame.from_ndarray(np.pad(samples, (0, RATE // 20))[None], "s16", "mono")
    frame.sample_rate, parts = RATE, []
    graph.push(frame)
    graph.push(None)
    with suppress(EOFError):
        while True:
            parts.append(graph.pull().to_ndarray()[0])
    return np.concatenate(parts)


def onset(samples: Array) -> int:
    """Where a word gets loud, which is where the ear puts the beat."""
    envelope = np.convolve(abs(samples.astype(np.float32)), np.ones(220), "same")
    return int((envelope > 0.5 * envelope.max()).argmax())


def silence(seconds: float) -> Array:
    return np.zeros(round(seconds * RATE), np.int16)


def whistle() -> Array:
    """A pea whistle: a high note that warbles."""
    t = np.arange(round(WHISTLE_LASTS * RATE)) / RATE
    note = np.sin(2 * np.pi * WHISTLE_HZ * t + 3 * np.sin(2 * np.pi * WARBLE_HZ * t))
    fade = np.minimum(np.minimum(t, WHISTLE_LASTS - t) / 0.01, 1)  # or it would click
    return np.asarray(WHISTLE_LEVEL * note * fade, np.int16)


def on_the_beat(words: Sequence[Array], beat: float) -> Array:
    """One buffer, so that nothing can make the beats uneven."""
    starts = [max(round((LEAD + n * beat) * RATE) - onset(word), 0) for n, word in enumerate(words)]
    mixed = np.zeros(max(start + len(word) for start, word in zip(starts, words, strict=True)), np.int32)
    for start, word in zip(starts, words, strict=True):
        mixed[start : start + len(word)] += word
    return mixed.clip(-32767, 32767).astype(np.int16)
