"""The learned model of landings: a small recurrent network that keeps a memory of each track.

It is shown `features.py`, so it never sees a rank or a rule. `python -m models.training.landings` trains it.
"""

from functools import cache
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from referee.base.arrays import Array
from referee.base.folders import SHIPPED
from referee.table.sighting import Sighting
from referee.tracking.features import Features
from referee.tracking.tracks import Belief, Track

WEIGHTS = "landing-model.npz"


@cache
def _weights(path: Path) -> dict[str, Array]:
    with np.load(path) as arrays:
        return dict(arrays)


class LandingModel:
    def __init__(self, began: float, folder: Path = SHIPPED) -> None:
        self._features, self._weights = Features(began), _weights(folder / WEIGHTS)
        self._memories: WeakKeyDictionary[Track, Array] = WeakKeyDictionary()
        self._blank = np.zeros(self._weights["memory.weight_hh_l0"].shape[1], np.float32)

    def see(self, sighting: Sighting) -> list[Track]:
        """Every track, each with its belief brought up to date."""
        tracks, features = self._features.see(sighting)
        if tracks:
            memories, beliefs = self.step(features, np.array([self._memories.get(t, self._blank) for t in tracks]))
            for track, memory, belief in zip(tracks, memories, beliefs.tolist(), strict=True):
                self._memories[track] = memory
                track.believe(sighting.t, Belief(*belief))
        return self._features.tracks.all

    def step(self, features: Array, memories: Array) -> tuple[Array, Array]:
        """The new memories, and the beliefs. The middle layer is a gated recurrent unit, as PyTorch defines it."""
        seen = np.maximum(self._layer("look.{}", features), 0)
        from_seen, from_memory = self._layer("memory.{}_ih_l0", seen), self._layer("memory.{}_hh_l0", memories)
        gates = 2 * len(self._blank)
        reset, kept = np.hsplit((1 + np.tanh((from_seen[:, :gates] + from_memory[:, :gates]) / 2)) / 2, 2)
        memories = kept * memories + (1 - kept) * np.tanh(from_seen[:, gates:] + reset * from_memory[:, gates:])
        weighed = np.maximum(self._layer("weigh.{}", np.hstack([seen, memories])), 0)
        return memories, self._layer("answer.{}", weighed)

    def _layer(self, name: str, inputs: Array) -> Array:
        return np.asarray(inputs @ self._weights[name.format("weight")].T + self._weights[name.format("bias")])
