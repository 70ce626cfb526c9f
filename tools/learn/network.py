"""The U-Net of libtex/src/maps/photo/unet.c, and the features of read.c."""

from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

# Inputs, outputs, side and stride, in the order of weights.bin.
LAYERS = {
    "down1": (16, 16, 3, 1),
    "halve2": (16, 32, 3, 2),
    "down2": (32, 32, 3, 1),
    "halve3": (32, 48, 3, 2),
    "down3": (48, 48, 3, 1),
    "halve4": (48, 64, 3, 2),
    "down4": (64, 64, 3, 1),
    "context": (64, 64, 1, 1),
    "deep1": (64, 64, 3, 1),
    "deep2": (64, 64, 3, 1),
    "jointed": (64, 1, 1, 1),
    "double3": (64, 48, 1, 1),
    "up3": (48, 48, 3, 1),
    "double2": (48, 32, 1, 1),
    "up2": (32, 32, 3, 1),
    "double1": (32, 16, 1, 1),
    "up1": (16, 16, 3, 1),
    "pixels": (16, 8, 3, 1),
}
WINDOW = 46
LEAST_VARIANCE = 2e-4

Weights = dict[str, tuple[Tensor, Tensor]]


def initial_weights() -> Weights:
    weights = {}
    for name, (inputs, outputs, side, _) in LAYERS.items():
        gain = 1.4 if name.startswith(("down1", "halve", "up")) else 0.4
        kernel = torch.randn(outputs, inputs, side, side) * gain / (inputs * side * side) ** 0.5
        weights[name] = (kernel.to(memory_format=torch.channels_last), torch.zeros(outputs))
    return weights


def write_weights(weights: Weights, path: Path) -> None:
    """Half floats: each layer's biases, then its kernel by row, column, input and output."""
    parts = [
        part.detach().flatten()
        for kernel, biases in weights.values()
        for part in (biases, kernel.permute(2, 3, 1, 0))
    ]
    path.write_bytes(torch.cat(parts).numpy().astype("<f2").tobytes())


def local_mean(planes: Tensor) -> Tensor:
    """A Gaussian blur of square planes. It is so wide that blocks of 8 pixels can stand in."""
    places = torch.arange(planes.shape[-1]) + 0.5
    spread = torch.softmax(-(((places[:, None] - places[4::8] + 0.5) / WINDOW) ** 2) / 2, dim=1)
    return spread @ functional.avg_pool2d(planes, 8) @ spread.T


def features_of(colors: Tensor) -> Tensor:
    """Luma and two opponent colours, in units of the local contrast, and saturation."""
    r, g, b = colors.unbind(1)
    luma, red, yellow = 0.3 * r + 0.5 * g + 0.2 * b, 1.5 * (r - g), 0.75 * (r + g) - 1.5 * b
    saturation = (red.abs() + yellow.abs()) / (luma + 0.15)
    planes = torch.stack([luma, red, yellow], 1)
    planes -= local_mean(planes)
    planes *= (local_mean(planes.square().sum(1, keepdim=True)) + LEAST_VARIANCE).rsqrt()
    return torch.cat([planes, saturation[:, None]], 1)


def predict(weights: Weights, features: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The relief, the log odds of a face at each pixel, and the log odds that there are joints."""

    def layer(name: str, cells: Tensor) -> Tensor:
        _, _, side, stride = LAYERS[name]
        return functional.conv2d(cells, *weights[name], stride, side // 2)

    def residual(name: str, cells: Tensor) -> Tensor:
        return layer(name, cells).add_(cells).relu_()

    cells = functional.pixel_unshuffle(features, 2).contiguous(memory_format=torch.channels_last)
    levels = {1: layer("down1", cells).relu_()}
    for level in (2, 3, 4):
        levels[level] = residual(f"down{level}", layer(f"halve{level}", levels[level - 1]).relu_())
    cells = levels[4] + layer("context", levels[4].mean((2, 3), keepdim=True))
    cells = residual("deep2", residual("deep1", cells))
    jointed = layer("jointed", cells.mean((2, 3), keepdim=True)).flatten()
    for level in (3, 2, 1):
        doubled = functional.interpolate(layer(f"double{level}", cells), scale_factor=2)
        cells = layer(f"up{level}", doubled.add_(levels[level])).relu_()
    relief, faces = functional.pixel_shuffle(layer("pixels", cells).contiguous(), 2).unbind(1)
    return relief, faces, jointed
