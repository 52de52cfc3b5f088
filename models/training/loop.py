"""One training loop for every network: it runs for a set time, and resumes."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from referee.base.arrays import Picture

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
SAVE_EVERY = 60  # seconds
GREY = 0.25  # the share of samples, so that suits are also told by their shapes


def quickly() -> torch.autocast:
    """A CPU that has bfloat16 convolves nearly twice as fast in it. Losses need full precision, so stay outside."""
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


def as_batch(pictures: list[Picture]) -> Tensor:
    """RGB from 0 to 1. It stays channels-last in memory, which a CPU convolves much faster."""
    return torch.from_numpy(np.ascontiguousarray(np.stack(pictures)[..., ::-1])).to(DEVICE).permute(0, 3, 1, 2) / 255


def recoloured(rng: Generator, batch: Tensor) -> Tensor:
    """Fresh exposure and white balance, so that a scene is never seen twice alike. Some lose their colour."""
    n = len(batch)
    gain = np.exp(rng.normal(0, 0.15, (n, 1, 1, 1)) + rng.laplace(0, 0.06, (n, 3, 1, 1)))
    batch = (batch * torch.from_numpy(gain).to(batch)).clamp_(0, 1)
    grey = torch.from_numpy(rng.random(n) < GREY)
    batch[grey] = (batch[grey] * batch.new_tensor([0.299, 0.587, 0.114])[:, None, None]).sum(1, keepdim=True)
    return batch


def fit(
    net: nn.Module,
    loss: Callable[[Generator], Tensor],
    checkpoint: Path,
    minutes: float,
    rate: float,
    method: type[torch.optim.AdamW],
) -> None:
    """Trains until the checkpoint has had `minutes` of computing in all."""
    net.to(DEVICE, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    groups = [
        {"params": [p for p in net.parameters() if p.ndim > 1], "weight_decay": 0.05},
        {"params": [p for p in net.parameters() if p.ndim <= 1], "weight_decay": 0.0},
    ]
    optimiser = method(groups, rate, betas=(0.9, 0.99), fused=True)
    spent, steps = 0.0, 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, DEVICE, weights_only=True)
        net.load_state_dict(saved["net"])
        optimiser.load_state_dict(saved["optimiser"])
        spent, steps = saved["spent"], saved["steps"]
    rng = np.random.default_rng(steps)
    clock = time.perf_counter if DEVICE.type == "cuda" else time.process_time
    while spent < minutes * 60:
        until, losses = min(spent + SAVE_EVERY, minutes * 60), []
        while spent < until:
            began = clock()
            for group in optimiser.param_groups:
                group["lr"] = rate * min((steps + 1) / 100, 1, 0.01 + 1.6 * (1 - spent / minutes / 60))
            optimiser.zero_grad()
            value = loss(rng)
            value.backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(net.parameters(), 10)
            optimiser.step()
            losses.append(value.item())
            spent, steps = spent + clock() - began, steps + 1
        state = {"net": net.state_dict(), "optimiser": optimiser.state_dict(), "spent": spent, "steps": steps}
        torch.save(state, checkpoint.with_suffix(".part"))
        checkpoint.with_suffix(".part").replace(checkpoint)
        print(
            f"{checkpoint.stem}: {spent / 60:.0f} of {minutes:g} min, step {steps}, loss {np.mean(losses):.3f}",
            flush=True,
        )
