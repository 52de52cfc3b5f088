"""Parts that the small networks share."""

from torch import Tensor, nn


def conv(before: int, after: int, stride: int = 1, dilation: int = 1) -> nn.Module:
    convolution = nn.Conv2d(before, after, 3, stride, dilation, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


def convolutions(layers: list[tuple[int, int]]) -> nn.Module:
    """From a picture, through layers of so many channels and such a stride."""
    channels = [3] + [after for after, _ in layers]
    return nn.Sequential(*(conv(before, *layer) for before, layer in zip(channels, layers, strict=False)))


class Standardised(nn.Module):
    """Takes the room's light out of each crop."""

    def forward(self, crops: Tensor) -> Tensor:
        crops = crops - crops.mean((2, 3), keepdim=True)
        return crops / (crops.abs().mean((1, 2, 3), keepdim=True) + 0.01)
