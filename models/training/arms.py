"""The network that marks people: hands, arms and sleeves, and a head or a body that leans over the table."""

from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, interpolate

from models.training.hands.samples import any_part, composed, run_out_of_view
from models.training.hands.stock import CUTOUTS, TABLES, Stock
from models.training.layers import conv
from models.training.loop import DEVICE, as_batch
from referee.base.arrays import Array, Picture
from referee.vision.formats import ARM_STRIDE
from simulation.chance import pick

PEOPLE_IN_A_SAMPLE = (0, 1, 1, 1, 1, 1, 2, 2, 2)
# The side of a batch's pictures and their number. Small ones are more varied; large ones have cells far from any edge.
BATCHES = ((96, 22), (112, 16), (112, 16), (160, 8))
PAST_THE_EDGE = 0.15  # the share of samples that run out of the camera's view
MISS_COST = 1.5  # a missed hand costs so many times what table taken for a hand does


class _Net(nn.Module):
    """A small U-Net. Most of its weights work at a sixteenth of the size, where they are cheap and see a whole arm."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(conv(3, 16, 2), conv(16, 24, 2))
        self.middle = nn.Sequential(conv(24, 40, 2), conv(40, 40))
        self.coarse = conv(40, 64, 2)
        self.context = nn.ModuleList([conv(64, 64), conv(64, 64, 1, 2), conv(64, 64)])
        self.from_coarse = nn.Conv2d(64, 40, 1)
        self.from_middle = nn.Sequential(conv(40, 40), nn.Conv2d(40, 24, 1))
        self.head = nn.Sequential(conv(24, 16), nn.Conv2d(16, 1, 1))

    def forward(self, pictures: Tensor) -> Tensor:
        # In logarithms a dim room is only an offset.
        fine = self.fine(torch.log(pictures + 0.06) + 0.8)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        for layer in self.context:
            coarse = coarse + layer(coarse)
        # An odd number of rows or columns was rounded up on the way down.
        context = interpolate(self.from_coarse(coarse), scale_factor=2.0)[..., : middle.shape[2], : middle.shape[3]]
        logits: Tensor = self.head(fine + interpolate(self.from_middle(middle + context), scale_factor=2.0))
        return logits


class ArmFinder:
    rate = 0.004

    def __init__(self, folder: Path) -> None:
        self.cutouts, self.tables = Stock(folder, CUTOUTS), Stock(folder, TABLES)
        self.net = _Net()
        self.example = torch.rand(1, 3, 112, 112)

    def sample(self, rng: Generator, side: int) -> tuple[Picture, Array]:
        """A picture, and for each of its cells the share that is a person and the share that is known."""
        table = any_part(rng, self.tables.any(rng), side)
        count = rng.integers(2) if table[..., 3].any() else rng.choice(PEOPLE_IN_A_SAMPLE)
        cutouts = [any_part(rng, self.cutouts.any(rng), side) for _ in range(count)]
        picture, people, known = composed(rng, table, cutouts)
        if rng.random() < PAST_THE_EDGE:
            run_out_of_view(rng, picture, known)
        cells = (side // ARM_STRIDE,) * 2
        return picture, np.stack([cv2.resize(part, cells, interpolation=cv2.INTER_AREA) for part in (people, known)])

    def loss(self, rng: Generator) -> Tensor:
        side, count = pick(rng, BATCHES)
        pictures, truths = zip(*(self.sample(rng, side) for _ in range(count)), strict=True)
        people, known = torch.from_numpy(np.stack(truths)).to(DEVICE).clamp(0, 1).unbind(1)
        logits = self.net(as_batch(list(pictures)))[:, 0]
        miss_cost = logits.new_tensor(MISS_COST)
        return binary_cross_entropy_with_logits(logits, people, (known > 0.9).float(), pos_weight=miss_cost) * 10

    def for_export(self) -> nn.Module:
        return self.net
