"""A learned deck: a picture of each of its cards, and a classifier fitted to them in seconds."""

import hashlib
import io
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from referee.base.arrays import Array, Picture
from referee.base.errors import InputError
from referee.base.folders import cache_folder, data_folder
from referee.base.numpy_files import read_arrays
from referee.base.players import name_key, one_name
from referee.rules.cards import DECK
from referee.table import shapes
from referee.vision.formats import CROPS, Crop, Kind
from referee.vision.networks import Networks, ReaderOutput, softmax

FORMAT = 1
MOST_BYTES = 500_000_000  # of a deck, unpacked
KEPT = {"card-reader": Crop((168, 232), 1.3), "index-reader": Crop((80, 120), 1.8)}
VARIATIONS = 110  # of each card
SHARPNESS = 16


@dataclass(frozen=True)
class Samples:
    """Straightened pictures, cut as KEPT says, and the place in DECK of each."""

    numbers: Array
    pictures: Array


_UNFIT_FOR_A_FILE = re.compile(r'[<>:"/\\|?*]|^\.|\.$')


def deck_path(name: str) -> Path:
    if _UNFIT_FOR_A_FILE.search(name := one_name(name)):
        raise InputError(
            f"{name!r} cannot name a deck: leave out slashes, colons and the like, and any dot at its ends."
        )
    folder = data_folder() / "decks"
    known = (path for path in folder.glob("*.npz") if name_key(path.stem) == name_key(name))
    return next(known, folder / f"{name_key(name)}.npz")


def packed(deck: dict[str, Samples]) -> bytes:
    """Pictures are stored, not the classifier, so that a deck outlives the weights it was learned with."""
    arrays = {f"{reader}.{part}": getattr(s, part) for reader, s in deck.items() for part in ("numbers", "pictures")}
    np.savez_compressed(file := io.BytesIO(), format=FORMAT, **arrays)
    return file.getvalue()


def load_deck(name: str) -> dict[str, Samples]:
    """The samples for each reader."""
    path = deck_path(name)
    if not path.is_file():
        known = ", ".join(sorted(other.stem for other in path.parent.glob("*.npz")))
        raise InputError(
            f"No deck is called {name!r}: {f'use one of {known}, or ' * bool(known)}run `referee learn-deck`."
        )
    stored = read_arrays(path, MOST_BYTES)
    if "format" in stored and stored["format"].tolist() != FORMAT:
        raise InputError(f"{path} was made by a newer referee: update this one.")
    if not all(_has_samples(stored, reader) for reader in KEPT):
        raise InputError(f"{path} is damaged: run `referee learn-deck` again, or leave out --deck.")
    return {reader: Samples(stored[f"{reader}.numbers"], stored[f"{reader}.pictures"]) for reader in KEPT}


def _has_samples(stored: dict[str, Array], reader: str) -> bool:
    numbers, pictures = stored.get(f"{reader}.numbers"), stored.get(f"{reader}.pictures")
    if numbers is None or pictures is None:
        return False
    if numbers.size == 0:  # no corner index may have been found
        return numbers.ndim == 1
    (width, height), _ = KEPT[reader]
    are_cards = numbers.ndim == 1 and numbers.dtype.kind in "iu" and np.isin(numbers, range(len(DECK))).all()
    return bool(are_cards) and pictures.dtype == np.uint8 and pictures.shape == (len(numbers), height, width, 3)


@dataclass(frozen=True)
class Likeness:
    """Linear discriminants over a reader's features: how far a crop is from each card of the deck."""

    numbers: Array
    projection: Array
    means: Array

    @classmethod
    def fit(cls, networks: Networks, reader: str, samples: Samples) -> "Likeness":
        key = hashlib.sha256(
            networks.paths[reader].read_bytes() + samples.numbers.tobytes() + samples.pictures.tobytes()
        )
        kept = cache_folder() / "decks" / f"{key.hexdigest()[:24]}.npz"
        with suppress(InputError, TypeError):  # it was never kept, or is damaged, and so is fitted again
            return cls(**read_arrays(kept, MOST_BYTES))
        rng, numbers, groups = np.random.default_rng(0), np.unique(samples.numbers), []
        for number in numbers:
            own = samples.pictures[samples.numbers == number]
            crops = [_varied(rng, own[n % len(own)], reader) for n in range(VARIATIONS)]
            groups.append(Networks.read_crops(networks, reader, crops).features)
        features = np.array(groups, np.float64)
        means = features.mean(1)
        within = np.cov((features - means[:, None]).reshape(-1, means.shape[1]).T)
        # Shrinkage: real pictures vary in ways that these made-up ones do not.
        values, vectors = np.linalg.eigh(within + 0.1 * np.trace(within) / len(within) * np.eye(len(within)))
        whitening = vectors / np.sqrt(values)
        projection = whitening @ np.linalg.svd((means - means.mean(0)) @ whitening, full_matrices=False)[2][:-1].T
        fitted = cls(numbers, projection.astype(np.float32), (means @ projection).astype(np.float32))
        with suppress(OSError):
            kept.parent.mkdir(parents=True, exist_ok=True)
            np.savez(kept, **vars(fitted))
        return fitted

    def improved(self, read: ReaderOutput) -> ReaderOutput:
        """A crop that is near a learned card is that card; any other keeps the reader's own answer."""
        if not len(read.cards):
            return read
        distances = (((read.features @ self.projection)[:, None] - self.means) ** 2).sum(2)
        strange = np.full((len(distances), 1), 3.0 * self.means.shape[1] + 12)
        # Heavy tails, because no real picture is as near as the made-up ones were.
        logits = -SHARPNESS * np.log(np.hstack([distances, strange]) + self.means.shape[1] / 4)
        known = 1 - softmax(logits)[:, -1:]
        cards = read.cards * (1 - known)
        cards[:, self.numbers] += known * softmax(logits[:, :-1] + 0.25 * np.log(read.cards[:, self.numbers] + 0.01))
        kinds = read.kinds.copy()
        # Strange art passes for a joker or for no card at all.
        for kind, share in ((Kind.JOKER, 1), (Kind.BACK, 1), (Kind.NOTHING, 0.7)):
            moved = kinds[:, kind] * known[:, 0] * share
            kinds[:, kind] -= moved
            kinds[:, Kind.FACE] += moved
        return ReaderOutput(cards, kinds, read.features)


def _varied(rng: Generator, kept: Picture, reader: str) -> Picture:
    """The card as a camera might show it another day: askew, smaller, blurred, dim, on a heap or under a finger."""
    (w, h), margin = KEPT[reader]
    whole, slip = reader == "card-reader", 1 if reader == "card-reader" else 2
    picture, outline = kept.copy(), shapes.upright(complex(w, h) / 2, w / 2 / margin, h / 2 / margin)
    if whole and rng.random() < 0.7:
        (x0, y0), (x1, y1) = outline[0].astype(int), outline[2].astype(int)
        picture[:] = rng.uniform(0, 255, 3) if rng.random() < 0.6 else np.percentile(kept, 85, (0, 1))
        picture[y0:y1, x0:x1] = kept[y0:y1, x0:x1]
    if whole and rng.random() < 0.25:
        finger = ((rng.uniform(0, w), rng.choice([0.0, h])), (rng.uniform(0.3, 1) * w, rng.uniform(0.4, 1) * h), 0.0)
        cv2.ellipse(picture, finger, (rng.uniform(0.3, 1) * np.array([150, 175, 230])).tolist(), -1)
    middle, across, down = shapes.axes(outline)
    turn = rng.normal(0, 0.04 * slip) + np.pi * rng.integers(2) * whole
    spin = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    across, down = (np.stack([across, down]) * np.exp(rng.normal(0, 0.035 * slip, (2, 1)))) @ spin
    askew = shapes.outline(middle + rng.normal(0, 0.012 * slip * h, 2), across, down)
    crop = cv2.GaussianBlur(shapes.straightened(picture, askew, *CROPS[reader]), (0, 0), 0.2 + 1.1 * rng.random() ** 2)
    lit = crop * rng.uniform(0.4, 1.15) * np.exp(rng.normal(0, 0.08, 3)) + rng.uniform(0, 25)
    return np.asarray(np.clip(lit + rng.normal(0, rng.uniform(0, 5), (*crop.shape[:2], 1)), 0, 255), np.uint8)
