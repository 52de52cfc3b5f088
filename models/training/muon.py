"""Keller Jordan's Muon optimiser, for convolutions. PyTorch's own takes only plain matrices."""

import torch
from torch import Tensor

MOMENTUM = 0.95
STEP_SIZE = 0.25  # the root mean square of a step, as a share of the rate; about that of AdamW's
NEWTON_SCHULZ, ROUNDS = (3.4445, -4.775, 2.0315), 5  # a polynomial that drives every singular value towards 1


class Muon(torch.optim.AdamW):
    """Steps equally far in every direction of a layer's gradient. Biases and batch norms are left to AdamW."""

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weights in group["params"]:
                if weights.ndim > 1:
                    weights.mul_(1 - group["lr"] * group["weight_decay"])
                    weights.sub_(self._direction(weights), alpha=group["lr"] * STEP_SIZE)
                    weights.grad = None  # so that AdamW passes over it
        super().step()

    def _direction(self, weights: Tensor) -> Tensor:
        assert weights.grad is not None
        state = self.state[weights]
        state.setdefault("step", torch.zeros(()))  # AdamW looks for it when it resumes
        average = state.setdefault("exp_avg", torch.zeros_like(weights)).lerp_(weights.grad, 1 - MOMENTUM)
        ahead = weights.grad.lerp(average, MOMENTUM).flatten(1)
        return _orthogonalised(ahead).mul_(max(ahead.shape) ** 0.5).reshape(weights.shape)


def _orthogonalised(matrix: Tensor) -> Tensor:
    linear, cubic, quintic = NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(ROUNDS):
        square = matrix @ matrix.T
        matrix = linear * matrix + (cubic * square + quintic * square @ square) @ matrix
    return matrix
