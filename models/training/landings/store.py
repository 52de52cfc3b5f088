"""Keeps clips in the work folder, so that each is filmed once. They are pickles, so open only your own."""

import gzip
import pickle
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from models.training.landings.clips import Clip


def stored(folder: Path, seed: int, make: Callable[[int], Clip]) -> Clip:
    path = folder / f"{seed}.pickle.gz"
    if path.exists():
        clip: Clip = pickle.loads(gzip.decompress(path.read_bytes()))
        return clip
    clip = make(seed)
    bare = replace(clip, seen=[replace(sighting) for sighting in clip.seen])  # without what they have cached
    folder.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".part").write_bytes(gzip.compress(pickle.dumps(bare), 1))
    path.with_suffix(".part").replace(path)
    return bare
