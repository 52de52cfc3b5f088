"""The network that marks arms and hands, sleeves included."""

from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, interpolate

from models.training.dataset import SIDE, Scenes
from models.training.layers import conv
from models.training.loop import DEVICE, as_batch, recoloured
from referee.arrays import Array, Picture
from referee.vision.formats import ARM_CARD_WIDTH, ARM_STRIDE


class _Net(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(conv(3, 16, 2), conv(16, 24, 2))
        self.coarse = nn.Sequential(conv(24, 32, 2), conv(32, 32), conv(32, 32, 1, 2), conv(32, 32, 1, 3), conv(32, 24))
        self.head = nn.Sequential(conv(24, 16), nn.Conv2d(16, 1, 1))

    def forward(self, pictures: Tensor) -> Tensor:
        # In logarithms a dim room is only an offset.
        fine = self.fine(torch.log(pictures + 0.06) + 0.8)
        logits: Tensor = self.head(fine + interpolate(self.coarse(fine), scale_factor=2.0))
        return logits


class ArmFinder:
    rate, batch, side = 0.005, 32, 96

    def __init__(self, folder: Path) -> None:
        self.scenes = Scenes(folder, "cards")
        self.wide = np.flatnonzero(np.array(self.scenes.card_widths) < 110)
        self.net = _Net()
        self.example = torch.rand(1, 3, self.side, self.side)

    def sample(self, rng: Generator) -> tuple[Picture, Array]:
        number = rng.choice(self.wide)
        zoom = ARM_CARD_WIDTH * rng.uniform(0.85, 1.2) / self.scenes.card_widths[number]
        span = int(min(SIDE, self.side / zoom)) // 4
        y, x = rng.integers(SIDE // 4 - span + 1, size=2)
        half = cv2.resize(self.scenes.pictures[number], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        picture = cv2.resize(half[2 * y : 2 * (y + span), 2 * x : 2 * (x + span)], (self.side,) * 2)
        arms = self.scenes.arms[number][y : y + span, x : x + span].astype(np.float32)
        arms = cv2.resize(arms, (self.side // ARM_STRIDE,) * 2, interpolation=cv2.INTER_AREA)
        if rng.random() < 0.15:  # coloured light, gloves and paint: the shape must be enough
            picture = picture[..., rng.permutation(3)]
        turns = int(rng.integers(4))
        return np.rot90(picture, turns), np.rot90(arms, turns)

    def loss(self, rng: Generator) -> Tensor:
        pictures, arms = zip(*(self.sample(rng) for _ in range(self.batch)), strict=True)
        logits = self.net(recoloured(rng, as_batch(list(pictures))))
        return binary_cross_entropy_with_logits(logits[:, 0], torch.from_numpy(np.stack(arms)).to(DEVICE)) * 10

    def for_export(self) -> nn.Module:
        return self.net
