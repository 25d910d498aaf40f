"""The trainer's file of weights.

It holds little-endian f32: the number of blocks and of channels, then each layer's weights and biases.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

FEATURES = 24
HIDDEN = 64
# The places of a hexagonal kernel's taps in a 3x3 one: the cell itself, then its neighbours in reading order.
TAPS = [4, 1, 2, 3, 5, 6, 7]


@dataclass
class Linear:
    """`weights` is [input][output]. A convolution's inputs are [tap][channel]."""

    weights: Floats
    bias: Floats


def shapes(blocks: int, channels: int) -> list[tuple[int, int]]:
    """The inputs and outputs of the stem; of each block's pooled bias and two convolutions; and of the heads."""
    block = [(2 * channels, channels), (len(TAPS) * channels, channels), (len(TAPS) * channels, channels)]
    return [(FEATURES, channels), *block * blocks, (channels, 2), (2 * channels, HIDDEN), (HIDDEN, 3)]


def size_of(layers: list[Linear]) -> tuple[int, int]:
    """The number of blocks and of channels."""
    return (len(layers) - 4) // 3, len(layers[0].bias)


def read(path: Path) -> list[Linear]:
    numbers = np.fromfile(path, "<f4").astype(np.float64)
    if len(numbers) < 2 or not np.isfinite(numbers).all() or not 0 < numbers[0] < len(numbers):
        raise ValueError(f"{path} is not a file of float weights")
    sizes, layers, at = shapes(int(numbers[0]), int(numbers[1])), [], 2
    if len(numbers) != at + sum((inputs + 1) * outputs for inputs, outputs in sizes):
        raise ValueError(f"{path} has the wrong length for {numbers[0]:.0f} blocks of {numbers[1]:.0f} channels")
    for inputs, outputs in sizes:
        rows = numbers[at : at + (inputs + 1) * outputs].reshape(inputs + 1, outputs)
        layers.append(Linear(rows[:-1], rows[-1]))
        at += rows.size
    return layers


def write(path: Path, layers: list[Linear]) -> None:
    parts = [part.ravel() for layer in layers for part in (layer.weights, layer.bias)]
    np.concatenate([np.array(size_of(layers)), *parts]).astype("<f4").tofile(path)
