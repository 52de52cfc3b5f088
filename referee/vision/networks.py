"""The networks, and what their outputs mean."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from referee.base.arrays import Array, Picture
from referee.base.errors import InputError
from referee.base.folders import SHIPPED
from referee.table import shapes
from referee.vision.formats import CROPS, FIT_CROP, FIT_GAIN, Kind
from referee.vision.runtime import Network

NAMES = ("card-finder", "card-fitter", "card-reader", "index-finder", "index-reader", "arm-finder")
DIGEST_SHOWN = 12  # hexadecimal digits of a SHA-256
BATCH = 16  # crops read at once
MOST_RAW_BOXES = 1500  # of a finder's, before they are merged
SAME_OBJECT, AGREEING = 0.55, 0.2  # how near two boxes are, in half-heights, to be merged and to be averaged
SAME_HEIGHT = 0.1  # the share by which the heights of averaged boxes may differ


@dataclass(frozen=True)
class ReaderOutput:
    """For each crop, a reader's chances of the 52 cards and of each Kind, and its last layer's features."""

    cards: Array
    kinds: Array
    features: Array


class Networks:
    """Loads the six networks from `folder`, using the shipped one for any that is not there."""

    def __init__(self, folder: Path = SHIPPED, threads: int = 1) -> None:
        self.paths = {name: folder / f"{name}.onnx" for name in NAMES}
        self.paths |= {name: SHIPPED / path.name for name, path in self.paths.items() if not path.exists()}
        self._networks = {name: Network(path, threads) for name, path in self.paths.items()}
        for name, network in self._networks.items():
            if (network.about.get("network"), network.about.get("format")) != (name, "1"):
                raise InputError(f"{self.paths[name]} is not a {name} network: export one with models.training.")

    @cached_property
    def description(self) -> str:
        """Which weights these are, with no file's name in it."""
        digests = {name: hashlib.sha256(path.read_bytes()).hexdigest() for name, path in self.paths.items()}
        own = [f"{name} {digests[name][:DIGEST_SHOWN]}" for name, path in self.paths.items() if path.parent != SHIPPED]
        return (
            ", ".join(own) or f"shipped {hashlib.sha256(''.join(digests.values()).encode()).hexdigest()[:DIGEST_SHOWN]}"
        )

    def find_cards(self, picture: Picture, least: float) -> tuple[Array, Array]:
        """The outlines of uncovered cards, and the score of each, best first."""
        middle, across, down, scores = self._find("card-finder", picture, least)
        across, down = shapes.turned(across, 0.5), shapes.turned(down, 0.5)
        across *= np.where(across[:, :1] * down[:, 1:] < across[:, 1:] * down[:, :1], -1, 1)  # or it would be mirrored
        return _merged(middle, across, down, scores)

    def fit_cards(self, picture: Picture, outlines: Array) -> Array:
        """Fits each of the finder's rough outlines to the uppermost card there, from a close crop."""
        if not len(outlines):
            return outlines
        crops = [shapes.straightened(picture, outline, *FIT_CROP) for outline in outlines]
        corrections = self._networks["card-fitter"](crops).reshape(-1, 3, 2) / FIT_GAIN + np.eye(3, 2, -1)
        middle, across, down = shapes.axes(outlines)
        shift, across, down = (corrections @ np.stack([across, down], 1)).transpose(1, 0, 2)
        return shapes.outline(middle + shift, across, down)

    def find_indices(self, picture: Picture, least: float) -> tuple[Array, Array]:
        return _merged(*self._find("index-finder", picture, least))

    def read_cards(self, picture: Picture, outlines: Array) -> ReaderOutput:
        return self._read("card-reader", picture, outlines)

    def read_indices(self, picture: Picture, outlines: Array) -> ReaderOutput:
        return self._read("index-reader", picture, outlines)

    def read_crops(self, reader: str, crops: list[Picture]) -> ReaderOutput:
        batches = [self._networks[reader](crops[start : start + BATCH]) for start in range(0, len(crops), BATCH)]
        outputs = np.concatenate(batches) if crops else np.zeros((0, 17 + len(Kind)), np.float32)
        ranks, suits, kinds, features = np.split(outputs, [13, 17, 17 + len(Kind)], axis=1)
        return ReaderOutput(
            (softmax(suits)[:, :, None] * softmax(ranks)[:, None]).reshape(-1, 52), softmax(kinds), features
        )

    def find_arms(self, picture: Picture) -> Array:
        """The log odds of an arm, at a quarter of the picture's size."""
        return np.asarray(self._networks["arm-finder"]([picture])[0, 0])

    def _find(self, name: str, picture: Picture, least: float) -> tuple[Array, Array, Array, Array]:
        h, w = picture.shape[:2]
        padded = cv2.copyMakeBorder(picture, 0, -h % 16, 0, -w % 16, cv2.BORDER_REPLICATE)
        found = self._networks[name]([padded])[0].T  # a box, the classes' scores, then three keypoints
        scores = found[:, 4:-6].max(1)
        best = np.flatnonzero(scores > least)
        best = best[np.argsort(-scores[best], kind="stable")][:MOST_RAW_BOXES]
        middle, across, down = found[best, -6:].reshape(-1, 3, 2).transpose(1, 0, 2)
        return middle - 0.5, across - middle, down - middle, scores[best]

    def _read(self, reader: str, picture: Picture, outlines: Array) -> ReaderOutput:
        return self.read_crops(reader, [shapes.straightened(picture, outline, *CROPS[reader]) for outline in outlines])


def softmax(logits: Array) -> Array:
    raised = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(raised / raised.sum(-1, keepdims=True))


def _merged(middle: Array, across: Array, down: Array, scores: Array) -> tuple[Array, Array]:
    """Non-maximum suppression: the best box of each group is kept, averaged with those that agree with it."""
    middles, downs = (vectors @ (1, 1j) for vectors in (middle, down))
    shares, best, free = [], [], np.ones(len(scores), bool)
    while free.any():
        first = int(free.argmax())
        apart, along = abs(middles - middles[first]) / abs(downs[first] or 1), (downs / (downs[first] or 1)).real
        group = free & (apart <= SAME_OBJECT)
        agree = group & (apart <= AGREEING) & (abs(abs(along) - 1) < SAME_HEIGHT)
        agree[first] = True
        shares.append(np.copysign(scores * agree, along))  # negative for a box that faces the other way
        best.append(first)
        free &= ~group
    facing = np.reshape(shares, (len(best), len(scores)))
    facing /= abs(facing).sum(1, keepdims=True)
    return shapes.outline(abs(facing) @ middle, facing @ across, facing @ down), scores[best]
