"""Writes a network as ONNX, and proves that the file computes what the network did."""

from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from torch import Tensor, nn


def export(net: nn.Module, example: Tensor, path: Path, any_size: bool) -> None:
    net = net.cpu().eval()
    free = {0: "batch", 2: "height", 3: "width"} if any_size else {0: "batch"}
    torch.onnx.export(
        net, (example,), path, input_names=["images"], dynamic_axes={"images": free}, opset_version=17, dynamo=False
    )
    model = onnx.load(path)
    onnx.helper.set_model_props(model, {"network": path.stem, "format": "1", "license": "AGPL-3.0"})
    onnx.save(model, path)
    trial = torch.rand(3, 3, 64, 160) if any_size else torch.rand_like(example)
    exported = onnxruntime.InferenceSession(path).run(None, {"images": trial.numpy()})[0]
    with torch.no_grad():
        np.testing.assert_allclose(exported, net(trial).numpy(), rtol=1e-3, atol=1e-2)
