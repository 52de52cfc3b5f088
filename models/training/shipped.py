"""Loads a shipped ONNX network back into PyTorch, to be trained further."""

from collections.abc import Callable
from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn

from models.training.loop import DEVICE


def restore(net: nn.Module, example: Tensor, run_a_batch: Callable[[], object], path: Path) -> None:
    """Export folds each batch norm into its convolution. One real batch gives the statistics to part them again."""
    graph = onnx.load(path).graph
    stored = {entry.name: torch.tensor(to_array(entry)) for entry in graph.initializer}
    net.to(DEVICE).eval().load_state_dict(stored, strict=False)
    layers = _in_running_order(net, example.to(DEVICE))
    weighted = [(n, layer) for n, layer in enumerate(layers) if isinstance(layer, nn.Conv2d | nn.Linear)]
    nodes = [node for node in graph.node if node.op_type in ("Conv", "Gemm", "MatMul")]
    biases: dict[nn.Module, Tensor] = {}
    for (n, layer), node in zip(weighted, nodes, strict=True):
        weight = stored[node.input[1]]
        layer.weight.data.copy_(weight.T if node.op_type == "MatMul" else weight)
        if node.op_type == "Conv" and layer.bias is None:
            biases[layers[n + 1]] = stored[node.input[2]].to(DEVICE)

    def unfold(norm: nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(inputs[0].detach().float(), (0, 2, 3))
        norm.weight.data, norm.bias.data = (variance + norm.eps).sqrt(), mean + biases[norm]
        norm.running_mean, norm.running_var = mean, variance

    hooks = [norm.register_forward_pre_hook(unfold) for norm in biases if isinstance(norm, nn.BatchNorm2d)]
    net.train()
    run_a_batch()
    for hook in hooks:
        hook.remove()


def _in_running_order(net: nn.Module, example: Tensor) -> list[nn.Module]:
    order: list[nn.Module] = []
    leaves = [layer for layer in net.modules() if isinstance(layer, nn.Conv2d | nn.Linear | nn.BatchNorm2d)]
    hooks = [layer.register_forward_hook(lambda layer, *_: order.append(layer)) for layer in leaves]
    with torch.no_grad():
        net(example)
    for hook in hooks:
        hook.remove()
    return order
