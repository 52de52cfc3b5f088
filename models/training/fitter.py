"""The network that corrects a rough outline until it fits the uppermost card."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import smooth_l1_loss

from models.training.dataset import Scenes
from models.training.layers import Standardised, convolutions
from models.training.loop import DEVICE, as_batch, recoloured
from referee.base.arrays import Array, Picture
from referee.table import shapes
from referee.vision.formats import FIT_CROP, FIT_GAIN


class CardFitter:
    rate, batch = 0.003, 64

    def __init__(self, folder: Path) -> None:
        self.scenes = Scenes(folder, "cards")
        truths = self.scenes.truths
        self.cards = truths[(truths["under_cards"] < 0.05) & (truths["seen"] > 0.45)]
        body = convolutions([(16, 2), (32, 2), (32, 1), (48, 2), (48, 1), (64, 2)])
        head = nn.Sequential(nn.Linear(64 * 4 * 5, 96, bias=False), nn.BatchNorm1d(96), nn.ReLU(), nn.Linear(96, 6))
        self.net = nn.Sequential(Standardised(), body, nn.Flatten(), head)
        self.example = torch.rand(2, 3, *FIT_CROP.size[::-1])

    def sample(self, rng: Generator) -> tuple[Picture, Array]:
        """A crop, and the card's middle and half-sides in the rough outline's own terms, less what they would be."""
        truth = self.cards[rng.integers(len(self.cards))]
        true = np.stack(shapes.axes(truth["corners"]))
        true[1:] *= 1 - 2 * rng.integers(2)
        slip = rng.normal(0, (0.12, 0.12, 0.16, 0.07, 0.05, 0.05, 0.04)) * rng.uniform(0.15, 1.4)
        c, s = np.cos(slip[2]), np.sin(slip[2])
        sides = np.array([[1, slip[6]], [0, 1]]) @ true[1:] * np.exp(slip[3] + slip[4:6])[:, None] @ [[c, s], [-s, c]]
        middle = true[0] + slip[:2] * np.hypot(*true[2])
        crop = shapes.straightened(self.scenes.pictures[truth["scene"]], shapes.outline(middle, *sides), *FIT_CROP)
        true[0] -= middle
        return crop, (true @ np.linalg.inv(sides) - np.eye(3, 2, -1)).ravel()

    def loss(self, rng: Generator) -> Tensor:
        crops, corrections = zip(*(self.sample(rng) for _ in range(self.batch)), strict=True)
        wanted = torch.tensor(np.stack(corrections) * FIT_GAIN, dtype=torch.float32, device=DEVICE)
        return smooth_l1_loss(self.net(recoloured(rng, as_batch(list(crops)))), wanted, beta=0.1)

    def for_export(self) -> nn.Module:
        return self.net
