"""The two readers: one names a straightened card, the other a single corner index."""

from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from models.training.dataset import SIDE, Scenes, photos_beside, wants_a_photo
from models.training.decoys import NOTHING
from models.training.layers import Standardised, convolutions
from models.training.loop import DEVICE, as_batch, quickly, recoloured
from referee.base.arrays import Array, Picture
from referee.table import shapes
from referee.vision.formats import CARD_CROP, INDEX_CROP, Crop, Kind
from simulation.scenes import BACK, JOKER

MOST_COVERED = 0.1  # of a card that is to be named
IGNORED = -100


class _Net(nn.Module):
    def __init__(self, layers: list[tuple[int, int]], crop: Crop) -> None:
        super().__init__()
        self.standardised, self.body = Standardised(), convolutions(layers)
        self.places = nn.Conv2d(layers[-1][0], 12, 1)
        cells = self.body(torch.zeros(2, 3, *crop.size[::-1]))[0, 0].numel()
        joined = nn.Linear(2 * layers[-1][0] + 12 * cells, 160, bias=False)
        self.head = nn.Sequential(joined, nn.BatchNorm1d(160), nn.ReLU(), nn.Linear(160, 13 + 4 + len(Kind)))

    def forward(self, crops: Tensor) -> Tensor:
        maps = self.body(self.standardised(crops))
        # Pooling finds a glyph anywhere; the places count pips.
        features = torch.cat([maps.amax((2, 3)), maps.mean((2, 3)), self.places(maps).flatten(1)], 1)
        return torch.cat([self.head(features), features], 1)


class Reader:
    rate = 0.003
    batch = 64
    what: str
    crop: Crop
    layers: list[tuple[int, int]]
    slip: tuple[float, float, float]  # how far a finder errs: in place, in size and in turn
    refused: float  # the share of the samples
    unreadable_share: float  # of those; the rest are cut astray at random

    def __init__(self, folder: Path) -> None:
        self.scenes = Scenes(folder, self.what)
        self.net = _Net(self.layers, self.crop)
        self.example = torch.rand(2, 3, *self.crop.size[::-1])
        self.photos = photos_beside(folder, self.what)
        self.readable, self.unreadable = self.sort(self.scenes.truths)

    def sort(self, truths: Array) -> tuple[Array, Array]:
        """Those to name, and those to refuse."""
        raise NotImplementedError

    def sample(self, rng: Generator) -> tuple[Picture, int]:
        refuse = rng.random() < self.refused
        pool = self.unreadable if refuse and rng.random() < self.unreadable_share else self.readable
        scenes = self.scenes
        if self.photos and not refuse and wants_a_photo(rng, self.photos):
            scenes, pool = self.photos, self.photos.truths[self.photos.truths["under_cards"] < MOST_COVERED]
        truth = pool[rng.integers(len(pool))]
        middle, across, down = shapes.axes(truth["corners"])
        place, size, turn = np.array(self.slip) * rng.choice([0.5, 1, 1.7])
        turn = rng.normal(0, turn) + (np.pi * rng.integers(2) if self.what == "cards" else 0)
        middle = middle + rng.normal(0, place, 2) * np.hypot(*down)
        scene, grow = truth["scene"], np.exp(rng.normal(0, size) + rng.normal(0, size * 0.6, 2))
        if refuse and pool is self.readable:
            scene, middle, turn, grow = self._astray(rng, scene, middle, down, grow)
        c, s = np.cos(turn), np.sin(turn)
        across, down = np.stack([across * grow[0] + down * rng.normal(0, 0.02), down * grow[1]]) @ [[c, s], [-s, c]]
        crop = shapes.straightened(scenes.pictures[scene], shapes.outline(middle, across, down), *self.crop)
        if np.hypot(*down) > self.crop.size[1] * 0.55 and rng.random() < 0.2:
            small = rng.uniform(0.55, 0.9)
            crop = cv2.resize(cv2.resize(crop, None, fx=small, fy=small, interpolation=cv2.INTER_AREA), self.crop.size)
        return crop, NOTHING if refuse else int(truth["number"])

    def _astray(
        self, rng: Generator, scene: int, middle: Array, down: Array, grow: Array
    ) -> tuple[int, Array, float, Array]:
        """Somewhere a finder might wrongly point: across a card, at part of one, or at none."""
        if rng.random() < 0.15:
            return scene, middle, rng.choice([-1, 1]) * rng.uniform(1, 1.6 if self.what == "cards" else np.pi), grow
        if rng.random() < 0.2 and self.what == "cards":
            return scene, middle + rng.normal(0, 0.3, 2) * np.hypot(*down), 0, grow * rng.choice([0.35, 0.5, 2.2])
        truths = self.scenes.truths_of(scene)
        others, reach = truths["corners"][truths["seen"] > 0.3].mean(1), np.hypot(*down)
        while True:
            spot = middle + rng.normal(0, 2.5 * reach, 2) if rng.random() < 0.7 else rng.uniform(0, SIDE, 2)
            if np.linalg.norm(others - spot, axis=1).min() > 0.7 * reach:
                return scene, spot, rng.choice([0, np.pi, rng.uniform(0, 7)]), grow

    def loss(self, rng: Generator) -> Tensor:
        crops, labels = zip(*(self.sample(rng) for _ in range(self.batch)), strict=True)
        numbers = torch.tensor(labels, device=DEVICE)
        with quickly():
            outputs = self.net(recoloured(rng, as_batch(list(crops))))
        rank, suit, kind, _ = outputs.float().tensor_split([13, 17, 17 + len(Kind)], 1)
        face = numbers < BACK
        kinds = (numbers == BACK) * Kind.BACK + (numbers == JOKER) * Kind.JOKER + (numbers == NOTHING) * Kind.NOTHING
        return (
            cross_entropy(rank, torch.where(face, numbers % 13, IGNORED), label_smoothing=0.005)
            + cross_entropy(suit, torch.where(face, numbers // 13, IGNORED), label_smoothing=0.005)
            + cross_entropy(kind, kinds) / 2
        )

    def for_export(self) -> nn.Module:
        return self.net


class CardReader(Reader):
    what, crop, slip = "cards", CARD_CROP, (0.035, 0.04, 0.045)
    refused, unreadable_share = 0.14, 0.4
    layers = [(16, 2), (24, 1), (48, 2), (48, 1), (80, 2), (80, 1), (128, 2)]

    def sort(self, truths: Array) -> tuple[Array, Array]:
        readable = truths[(truths["under_cards"] < MOST_COVERED) & (truths["seen"] > 0.45)]
        # Backs are easy, so most are left out.
        readable = readable[(readable["number"] != BACK) | (readable["scene"] % 3 == 0)]
        return readable, truths[(truths["under_cards"] > 0.25) & (truths["under_cards"] < 0.5) & (truths["seen"] > 0.4)]


class IndexReader(Reader):
    what, crop, slip = "indices", INDEX_CROP, (0.07, 0.09, 0.09)
    refused, unreadable_share = 0.2, 0.65
    layers = [(16, 1), (32, 2), (32, 1), (64, 2), (64, 1), (96, 2)]

    def sort(self, truths: Array) -> tuple[Array, Array]:
        tall = 2 * np.linalg.norm(shapes.axes(truths["corners"])[2], axis=1)
        # Half-hidden ones are named too, so that it learns to doubt a suit that it cannot see.
        return truths[(truths["seen"] > 0.5) & (tall > 15)], truths[truths["seen"] < 0.4]
