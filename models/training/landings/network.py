"""The landing model in PyTorch, for training. `referee/tracking/landing_model.py` runs the same layers in NumPy."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, dropout, smooth_l1_loss
from torch.nn.utils.rnn import pad_sequence

from models.training.landings.samples import Sample
from models.training.loop import DEVICE
from referee.tracking.tracks import Belief

LOOK, MEMORY, WEIGH = 96, 64, 48  # units in each layer
BATCH = 64  # tracks
SHORT_LOOKS = 70  # of a track. Most batches stop there, since nearly every landing comes early.
WHOLE_TRACKS = 0.25  # the share of batches that do not
IMPORTANCE = Belief(lying=1, covered=0.3, old=0.2, player_1=0.5, turned=0.3, on_unread=1, age=0.5)
# Without these the network learns each track by heart. They are added to every feature, which spans about 2.
NOISE_BY_TRACK, NOISE_BY_LOOK, NOISE_OF_ARRIVAL = 0.1, 0.1, 0.25
DROPOUT = 0.15
AGE_TOLERANCE = 0.1  # seconds


class LandingNetwork(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.look = nn.Linear(features, LOOK)
        self.memory = nn.GRU(LOOK, MEMORY)
        self.weigh = nn.Linear(LOOK + MEMORY, WEIGH)
        self.answer = nn.Linear(WEIGH, len(Belief._fields))

    def forward(self, features: Tensor) -> Tensor:
        """From looks x tracks x features."""
        seen = self.look(features).relu()
        seen = seen * dropout(torch.ones_like(seen[:1]), DROPOUT, self.training)  # the same units for a whole track
        beliefs: Tensor = self.answer(self.weigh(torch.cat([seen, self.memory(seen)[0]], -1)).relu())
        return beliefs

    def save(self, path: Path) -> None:
        np.savez(path, allow_pickle=False, **{name: value.cpu().numpy() for name, value in self.state_dict().items()})


class Lessons:
    def __init__(self, samples: list[Sample]) -> None:
        self._samples = sorted(samples, key=lambda sample: len(sample.features))
        self.net = LandingNetwork(samples[0].features.shape[1])
        longest = [sample.features for sample in self._samples[-BATCH * 20 :]]
        never_changes = np.all([(features == features[0]).all(0) for features in longest], axis=0)
        self._noise_by_track = torch.from_numpy(np.where(never_changes, NOISE_OF_ARRIVAL, NOISE_BY_TRACK)).float()

    def loss(self, rng: Generator) -> Tensor:
        """On tracks of much the same length, which waste little on padding."""
        around = rng.random() + rng.normal(0, 0.03, BATCH)
        chosen = [self._samples[n] for n in (np.clip(around, 0, 0.9999) * len(self._samples)).astype(int)]
        looks = None if rng.random() < WHOLE_TRACKS else SHORT_LOOKS
        features = pad_sequence([torch.from_numpy(sample.features[:looks]) for sample in chosen]).float()
        truth = pad_sequence([torch.from_numpy(sample.truth[:looks]) for sample in chosen], padding_value=np.nan)
        features += self._noise_by_track * torch.randn(1, *features.shape[1:])
        features = (features + NOISE_BY_LOOK * torch.randn(len(features), 1, features.shape[2])).to(DEVICE)
        return self.error(self.net(features), truth.float().to(DEVICE)).sum() / (BATCH * SHORT_LOOKS)

    @staticmethod
    def error(beliefs: Tensor, truth: Tensor) -> Tensor:
        asked, truth = ~truth.isnan(), truth.nan_to_num()
        of_odds = binary_cross_entropy_with_logits(beliefs[..., :-1], truth[..., :-1], reduction="none")
        of_age = smooth_l1_loss(beliefs[..., -1:], truth[..., -1:], reduction="none", beta=AGE_TOLERANCE)
        errors = torch.cat([of_odds, of_age / (0.5 + truth[..., -1:])], -1)
        return errors * asked * errors.new_tensor(IMPORTANCE)
