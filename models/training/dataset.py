"""Rendered scenes on disk. Every network cuts its samples from the same ones."""

import multiprocessing
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from models.training.decoys import with_decoys
from referee.base.arrays import Array
from referee.vision.networks import Networks
from simulation.scenes import Props, Scene, Truth, scene

SIDE = 384
NARROWEST, WIDEST = 46, 170  # pixels to a card
FANNED = 0.35  # the share of scenes
MOST_PHOTOS, PHOTO_SHOWN_ONCE_IN = 0.08, 2000  # their share of all samples, and each one's
SHARD = 500
TRUTH = np.dtype([("scene", "i4"), ("number", "i4"), ("corners", "f4", (4, 2)), ("seen", "f4"), ("under_cards", "f4")])
_props: list[Props] = []  # forked workers inherit it, which spares pickling a gigabyte of art


def render(folder: Path, props: Props, scenes: int) -> None:
    """Renders the shards that are still missing."""
    _props[:] = [props]
    cv2.setNumThreads(0)
    with multiprocessing.get_context("fork").Pool() as pool:
        pool.map(partial(_render_shard, folder, scenes), range(0, scenes, SHARD), chunksize=1)


def rendered(folder: Path, scenes: int) -> bool:
    return all((folder / f"{first:06}.npz").exists() for first in range(0, scenes, SHARD))


def _render_shard(folder: Path, scenes: int, first: int) -> None:
    if (folder / f"{first:06}.npz").exists():
        return
    rng = np.random.default_rng(first)
    fanned = rng.random(min(SHARD, scenes - first)) < FANNED
    widths = np.exp(rng.uniform(np.log(np.where(fanned, 90, NARROWEST)), np.log(WIDEST)))
    networks, manners = Networks(), zip(widths, fanned, strict=True)
    made = [with_decoys(networks, scene(rng, _props[0], SIDE, *manner)) for manner in manners]
    write_shard(folder, first, made, widths)


def write_shard(folder: Path, first: int, made: list[Scene], widths: Array) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    truths = folder / f"{first:06}.npz"
    np.save(truths.with_suffix(".npy"), np.stack([s.picture for s in made]))
    cards, indices = _table([s.cards for s in made]), _table([s.indices for s in made])
    np.savez(truths, cards=cards, indices=indices, widths=widths)


def _table(scenes: list[list[Truth]]) -> Array:
    rows = [(n, t.number, t.corners, t.seen, t.under_cards) for n, truths in enumerate(scenes) for t in truths]
    return np.array(rows, TRUTH)


def photos_beside(folder: Path, what: str) -> "Scenes | None":
    """Close-ups of the user's labelled cards or indices, if there are any."""
    photos = folder.with_name("photos") / what
    return Scenes(photos, what) if any(photos.glob("*.npz")) else None


def wants_a_photo(rng: np.random.Generator, photos: "Scenes") -> bool:
    """A few photos are not shown so often that they would be learned by heart."""
    return bool(rng.random() < min(MOST_PHOTOS, len(photos.pictures) / PHOTO_SHOWN_ONCE_IN))


class Scenes:
    """The pictures, and one table of either their `cards` or their `indices`."""

    def __init__(self, folder: Path, what: str) -> None:
        self.pictures: list[Array] = []
        self.card_widths: list[float] = []
        tables = []
        for path in sorted(folder.glob("*.npz")):
            shard = np.load(path)
            self.card_widths += list(shard["widths"])
            tables.append(shard[what])
            tables[-1]["scene"] += len(self.pictures)
            self.pictures += list(np.asarray(np.load(path.with_suffix(".npy"), mmap_mode="r")))
        self.truths = np.concatenate(tables)
        self._starts = np.searchsorted(self.truths["scene"], np.arange(len(self.pictures) + 1))

    def truths_of(self, number: int) -> Array:
        return self.truths[self._starts[number] : self._starts[number + 1]]
