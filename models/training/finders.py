"""The two YOLO pose networks, built and scored by Ultralytics: one finds cards, the other corner indices."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from ultralytics.cfg import get_cfg
from ultralytics.nn.modules import Conv
from ultralytics.nn.tasks import PoseModel

from models.training.dataset import SIDE, Scenes, photos_beside, wants_a_photo
from models.training.loop import DEVICE, as_batch, quickly, recoloured
from referee.base.arrays import Array, Picture
from referee.table import shapes
from simulation.scenes import BACK


class _Distance(nn.Module):
    """Ultralytics' keypoint loss is content with a near miss; a crop for reading needs better."""

    def forward(self, found: Tensor, true: Tensor, visible: Tensor, area: Tensor) -> Tensor:
        miss = found[..., :2] - true[..., :2]
        miss = torch.cat([miss[:, :1], miss[:, 1:] - miss[:, :1]], 1)
        return ((miss.pow(2).sum(-1) / area + 1e-4).sqrt()).mean()


class Finder:
    rate = 0.003
    batch = 16
    design: str
    what: str
    side: int

    def __init__(self, folder: Path) -> None:
        self.scenes, self.photos = Scenes(folder, self.what), photos_beside(folder, self.what)
        self.net: Any = PoseModel(str(Path(__file__).with_name(self.design)), verbose=False)
        head = self.net.model[-1]
        channels = head.cv4[0][0].conv.in_channels
        # The stock head spends most on the class; here the outline is the hard part.
        head.cv3[0] = nn.Sequential(Conv(channels, 32, 3), nn.Conv2d(32, head.nc, 1))
        head.cv4[0] = nn.Sequential(Conv(channels, 48, 3), Conv(48, 48, 1), nn.Conv2d(48, head.nk, 1))
        head.bias_init()
        self.net.to(DEVICE).args = get_cfg(overrides={"box": 3.0, "cls": 1.0, "dfl": 0.5, "pose": 14.0})
        self.net.criterion = self.net.init_criterion()
        self.net.criterion.keypoint_loss = _Distance()
        self.net.criterion.assigner.topk = self.net.criterion.assigner.topk2 = 5
        self.example = torch.rand(1, 3, self.side, self.side)

    def sample(self, rng: Generator, scenes: Scenes) -> tuple[Picture, Array, Array, Array]:
        """A picture, and the outline, class and keypoints of everything to find in it."""
        raise NotImplementedError

    def loss(self, rng: Generator) -> Tensor:
        photos = self.photos
        sources = (photos if photos and wants_a_photo(rng, photos) else self.scenes for _ in range(self.batch))
        pictures, outlines, classes, keypoints = zip(*(self.sample(rng, scenes) for scenes in sources), strict=True)
        corners = np.concatenate(outlines)
        low, high = corners.min(1), corners.max(1)
        labels = {
            "batch_idx": np.repeat(np.arange(self.batch), [len(c) for c in classes]),
            "cls": np.concatenate(classes)[:, None],
            "bboxes": np.hstack([(low + high) / 2, high - low]) / self.side,
            "keypoints": np.concatenate(keypoints) / self.side,
        }
        batch = {name: torch.from_numpy(values).float().to(DEVICE) for name, values in labels.items()}
        with quickly():
            found = self.net(recoloured(rng, as_batch(list(pictures))))
        found = {name: value if isinstance(value, list) else value.float() for name, value in found.items()}
        found["feats"] = [maps.float() for maps in found["feats"]]
        total: Tensor = self.net.criterion(found, batch)[0].sum()
        return total / self.batch

    def for_export(self) -> nn.Module:
        head = self.net.model[-1]
        head.export, head.dynamic, head.format = True, True, "onnx"
        net: nn.Module = self.net
        return net


class CardFinder(Finder):
    design, what, side = "card-finder.yaml", "cards", 192

    def sample(self, rng: Generator, scenes: Scenes) -> tuple[Picture, Array, Array, Array]:
        number = int(rng.integers(len(scenes.pictures)))
        truths = scenes.truths_of(number)
        truths = truths[(truths["under_cards"] < 0.05) & (truths["seen"] > 0.35)]
        # A little off the edges stretches the cards and moves them against the network's grid.
        most = (24, 24 if rng.random() < 0.65 else 70)
        (x0, y0), (x1, y1) = rng.integers(0, most), SIDE - rng.integers(0, most)
        picture = cv2.resize(scenes.pictures[number][y0:y1, x0:x1], (self.side,) * 2, interpolation=cv2.INTER_AREA)
        corners = (truths["corners"] + 0.5 - (x0, y0)) * self.side / (x1 - x0, y1 - y0)
        inside = (abs(corners.mean(1) - self.side / 2) < self.side / 2).all(1)
        truths, corners = truths[inside], corners[inside]
        for _ in range(rng.integers(4)):
            picture = cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE)
            corners = np.stack([self.side - corners[..., 1], corners[..., 0]], -1)
        if rng.random() < 0.3:  # an outline is the same in a mirror, and some webcams are mirrors
            picture, corners = cv2.transpose(picture), corners[..., ::-1]
        middle, across, down = shapes.axes(corners)
        keypoints = np.stack([middle, middle + shapes.turned(across, 2), middle + shapes.turned(down, 2)], 1)
        return picture, corners, truths["number"] == BACK, keypoints


class IndexFinder(Finder):
    design, what, side = "index-finder.yaml", "indices", 112

    def sample(self, rng: Generator, scenes: Scenes) -> tuple[Picture, Array, Array, Array]:
        chosen = scenes.truths[rng.integers(len(scenes.truths))]
        truths = scenes.truths_of(chosen["scene"])
        tall = 2 * float(np.hypot(*shapes.axes(chosen["corners"])[2]))
        scale = float(np.clip(np.exp(rng.uniform(np.log(15), np.log(46))) / tall, 0.5, 1.3))
        at = (
            chosen["corners"].mean(0) + rng.uniform(-45, 45, 2) if rng.random() < 0.8 else rng.uniform(60, SIDE - 60, 2)
        )
        warp = cv2.getRotationMatrix2D(at.tolist(), rng.uniform(0, 360), scale)
        warp[:, 2] = warp[:, 2] + self.side / 2 - at
        picture = cv2.warpAffine(scenes.pictures[chosen["scene"]], warp, (self.side,) * 2, borderValue=(114,) * 3)
        corners = truths["corners"][truths["seen"] > 0.6] @ warp[:, :2].T + warp[:, 2] + 0.5
        corners = corners[(abs(corners.mean(1) - self.side / 2) < self.side / 2 - 2).all(1)]
        middle, across, down = shapes.axes(corners)
        return picture, corners, np.zeros(len(corners)), np.stack([middle, middle + across, middle + down], 1)
