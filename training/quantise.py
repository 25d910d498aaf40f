"""Turns float weights into the file that the engine embeds. docs/strands-network.md gives the format."""

import argparse
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import float_weights
from float_weights import TAPS, Floats, Linear

MAGIC = b"STRNET02"
LINE = 64
LANES = 16
MAX_CHANNELS = 64
MAX_CELLS = 169
# An activation of 1.0, and a feature of 1.0.
ONE = 512
FEATURE_ONE = 32
I16_MAX = 2**15 - 1
# A convolution multiplies an activation by this within an i16, and keeps the high half of its product with a weight.
GAIN = 8
CEILING = I16_MAX // GAIN
# A convolution's sums are i16. With this many more fractional bits than an activation, they reach 16.
MAX_CONVOLUTION_SHIFT = 2
# The largest sum, less room for the rounding of the weights.
MAX_SUM = 2**31 - 2**24
# Weight decay shrinks a channel that never fires. It counts as dead once the product of the norms of its weights in
# and out is below this share of the network's largest such product.
DEAD = 0.04


@dataclass
class Layer:
    """`weights` is [tap][input][output]. `ceiling` and `largest_input` are in integer units."""

    weights: Floats
    bias: Floats
    floor: Floats
    ceiling: int
    largest_input: int

    @property
    def is_convolution(self) -> bool:
        return len(self.weights) > 1

    def scaled(self, shift: int) -> Floats:
        """The weights that give sums with so many more fractional bits than an activation."""
        scaled: Floats = np.rint(self.weights * 2**shift * (2**16 / GAIN if self.is_convolution else 1))
        return scaled

    def shift(self) -> int:
        """The most fractional bits with which every weight fits an i16, and no input can overflow an i32."""
        one_sided = np.maximum(self.weights.clip(min=0).sum((0, 1)), -self.weights.clip(max=0).sum((0, 1)))
        largest_sum = (one_sided * self.largest_input + np.abs(self.bias) * ONE).max()
        for shift in range(MAX_CONVOLUTION_SHIFT if self.is_convolution else 20, -1, -1):
            if largest_sum * 2**shift <= MAX_SUM and np.abs(self.scaled(shift)).max() <= I16_MAX:
                return shift
        raise ValueError("a layer's weights are too large to quantise")

    def encode(self) -> bytes:
        shift, (taps, inputs, outputs) = self.shift(), self.weights.shape
        pairs, groups = -(-inputs // 2), -(-outputs // LANES)
        padding = (0, groups * LANES - outputs)
        weights = np.pad(self.scaled(shift), ((0, 0), (0, inputs % 2), padding)).astype("<i2")
        if self.is_convolution:
            lines = weights.reshape(taps, -1, groups, LANES).transpose(2, 1, 0, 3)
        else:
            lines = weights.reshape(-1, 2, groups, LANES).transpose(2, 0, 3, 1)
        # With half a unit in the bias, the shift rounds to the nearest. A channel that only pads is never active.
        bias = np.floor((np.pad(self.bias, padding, constant_values=-1) * ONE + 0.5) * 2**shift)
        floor = np.pad(np.rint(self.floor * ONE), padding)
        parts = [*(part.astype("<i4").reshape(groups, LANES) for part in (bias, floor)), lines]
        header = struct.pack("<5I", taps, pairs, groups, shift, self.ceiling).ljust(LINE, b"\0")
        return header + b"".join(part[group].tobytes() for group in range(groups) for part in parts)


def rectified(weights: Floats, bias: Floats, largest_input: int = CEILING, ceiling: int = CEILING) -> Layer:
    return Layer(weights, bias, np.zeros_like(bias), ceiling, largest_input)


def linear(weights: Floats, bias: Floats, largest_input: int) -> Layer:
    return Layer(weights, bias, np.full_like(bias, -I16_MAX / ONE), I16_MAX, largest_input)


def prune(network: list[Linear]) -> list[Layer]:
    """The layers that the engine runs: the network's, without the dead channels inside its blocks."""
    stem, *body, per_cell, hidden, scalars = network
    channels, largest_pooled = len(stem.bias), CEILING * MAX_CELLS // 64 + 1
    if channels % LANES or channels > MAX_CHANNELS:
        raise ValueError(f"the engine needs a multiple of {LANES} channels up to {MAX_CHANNELS}, not {channels}")
    kernels = [[layer.weights.reshape(len(TAPS), channels, channels) for layer in body[at::3]] for at in (1, 2)]
    strengths = np.sqrt(np.square(kernels[0]).sum((1, 2)) * np.square(kernels[1]).sum((1, 3)))
    layers = [rectified(stem.weights[None] * ONE / FEATURE_ONE, stem.bias, 255)]
    for block, live in enumerate(strengths > DEAD * strengths.max()):
        pooled, first, second = body[3 * block : 3 * block + 3]
        if live.any():
            layers.append(linear(pooled.weights[None][:, :, live], pooled.bias[live], largest_pooled))
            layers.append(rectified(kernels[0][block][:, :, live], first.bias[live]))
            layers.append(rectified(kernels[1][block][:, live], second.bias))
        else:
            # All that is left of the block is relu(x + bias), which the layer before it can do.
            last = layers[-1]
            last.bias, last.floor = last.bias + second.bias, (last.floor + second.bias).clip(min=0)
    return [
        *layers,
        linear(per_cell.weights[None], per_cell.bias, CEILING),
        rectified(hidden.weights[None], hidden.bias, largest_pooled, I16_MAX),
        linear(scalars.weights[None], scalars.bias, I16_MAX),
    ]


def quantise(source: Path, target: Path) -> None:
    layers = prune(float_weights.read(source))
    widths = [len(layer.bias) for layer in layers[1:-3:3]]
    header = (MAGIC + struct.pack("<I", len(widths))).ljust(LINE, b"\0")
    size = target.write_bytes(header + b"".join(layer.encode() for layer in layers))
    print(f"{target}: {size} bytes, with blocks of {widths} live channels")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="float weights, such as training/weights/network.f32")
    parser.add_argument("target", type=Path, help="the file to write, such as src/games/strands/network/network.bin")
    args = parser.parse_args()
    try:
        quantise(args.source, args.target)
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
