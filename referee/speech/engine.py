"""The system's own voices, through pyttsx3. Clips are made before play and kept."""

import hashlib
import json
import re
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

import av
import numpy as np

from referee.base.arrays import Array
from referee.base.folders import cache_folder
from referee.speech import sound

TIMEOUT = 15  # seconds

_first_run, _has_run = threading.Lock(), threading.Event()


def voices(english_only: bool = True) -> dict[str, str]:
    """Their names and identifiers; empty when there is no speech engine."""
    lines = _ask({}).splitlines()
    listed = json.loads(lines[-1]) if lines else []
    return {name: identifier for name, identifier, english in listed if english or not english_only}


def spoken(text: str, voice: str | None) -> Array | None:
    """None when there is no engine, or it made no sound."""
    # Engines read brackets and tags as commands.
    text = re.sub(r"[<>\[\]\\]", " ", text)
    name = hashlib.sha256(json.dumps([text, voice]).encode()).hexdigest()[:24]
    kept = cache_folder() / "speech" / f"{name}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(kept))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "clip.wav")
        _ask({"text": text, "voice": voice, "path": str(path)})
        samples = _decoded(path)
    if samples is not None:
        with suppress(OSError):
            kept.parent.mkdir(parents=True, exist_ok=True)
            np.save(kept, samples)
    return samples


def _ask(request: dict[str, str | None]) -> str:
    """The first runs alone: on Windows, comtypes then writes its own files with no lock."""
    with _first_run:
        if not _has_run.is_set():
            answer = _run(request)
            _has_run.set()
            return answer
    return _run(request)


def _run(request: dict[str, str | None]) -> str:
    command = [sys.executable, "-P", str(Path(__file__).with_name("engine_process.py"))]
    try:
        done = subprocess.run(
            command, input=json.dumps(request), capture_output=True, text=True, timeout=TIMEOUT, check=True
        )
    except (subprocess.SubprocessError, OSError):
        return ""
    return done.stdout


def _decoded(path: Path) -> Array | None:
    """Whatever the engine wrote: macOS writes AIFF under any name."""
    try:
        return sound.tidied(sound.load(path))
    except (OSError, av.FFmpegError, ValueError):
        return None
