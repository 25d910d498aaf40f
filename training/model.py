"""A residual network of hexagonal convolutions with pooled biases, for boards of any size."""

from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

import float_weights
from float_weights import FEATURES, HIDDEN, TAPS, Linear

Forward = Callable[[Tensor], tuple[Tensor, Tensor, Tensor]]


def pool(x: Tensor) -> Tensor:
    return torch.cat([x.sum((2, 3)) / 64, x.amax((2, 3))], 1)


class Network(nn.Module):
    def __init__(self, blocks: int, channels: int) -> None:
        super().__init__()
        self.blocks, self.channels = blocks, channels
        self.stem = nn.Linear(FEATURES, channels)
        kernels = torch.randn(2 * blocks, channels, len(TAPS) * channels) / (len(TAPS) * channels) ** 0.5
        # Each block starts as the identity.
        kernels[1::2] = 0
        self.kernels, self.biases = nn.Parameter(kernels), nn.Parameter(torch.zeros(2 * blocks, channels))
        self.pooled = nn.ModuleList(nn.Linear(2 * channels, channels) for _ in range(blocks))
        self.per_cell = nn.Linear(channels, 2)
        self.hidden, self.scalars = nn.Linear(2 * channels, HIDDEN), nn.Linear(HIDDEN, 3)
        self.register_buffer("taps", torch.tensor(TAPS), persistent=False)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """From bytes [batch][row][column][feature]: policy logits, ownership logits, and three scalars.

        The scalars are the value before its tanh, the logit of a win, and a tenth of the lead.
        """
        size, x = self.channels, features.to(self.kernels.dtype) / 32
        on_board = x[..., :1].permute(0, 3, 1, 2)
        square = self.kernels.new_zeros(2 * self.blocks, size, 9, size)
        square = square.index_copy(2, self.taps, self.kernels.view(-1, size, len(TAPS), size))
        kernels = square.view(-1, size, 3, 3, size).permute(0, 1, 4, 2, 3).unbind()
        biases = self.biases[:, :, None, None].unbind()
        x = self.stem(x).relu().permute(0, 3, 1, 2) * on_board
        for block, pooled in enumerate(self.pooled):
            bias = (pooled(pool(x))[:, :, None, None] + biases[2 * block]).to(x.dtype)
            inner = (functional.conv2d(x, kernels[2 * block], padding=1) + bias).relu() * on_board
            x = x + functional.conv2d(inner, kernels[2 * block + 1], padding=1) + biases[2 * block + 1]
            x = x.relu() * on_board
        policy, ownership = self.per_cell(x.permute(0, 2, 3, 1)).flatten(1, 2).float().unbind(2)
        return policy, ownership, self.scalars(self.hidden(pool(x)).relu()).float()

    def layers(self) -> list[tuple[Tensor, Tensor]]:
        """Each layer's weights, as [output][input], and biases, in the order of the file."""
        layers = [(self.stem.weight, self.stem.bias)]
        for block, pooled in enumerate(self.pooled):
            layers.append((pooled.weight, pooled.bias))
            layers += [(self.kernels[at], self.biases[at]) for at in (2 * block, 2 * block + 1)]
        return layers + [(layer.weight, layer.bias) for layer in (self.per_cell, self.hidden, self.scalars)]


def save(network: Network, path: Path) -> None:
    layers = [Linear(weights.numpy(force=True).T, bias.numpy(force=True)) for weights, bias in network.layers()]
    float_weights.write(path, layers)


def load(path: Path) -> Network:
    layers = float_weights.read(path)
    network = Network(*float_weights.size_of(layers))
    with torch.no_grad():
        for (weights, bias), layer in zip(network.layers(), layers, strict=True):
            weights.copy_(torch.from_numpy(layer.weights.T))
            bias.copy_(torch.from_numpy(layer.bias))
    return network
