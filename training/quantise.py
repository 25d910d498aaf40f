"""Turns float weights into the file that the engine embeds. docs/strands-network.md gives the format."""

import argparse
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import float_weights
from float_weights import TAPS, Floats, Linear

MAGIC = b"STRNET01"
LINE = 64
LANES = 16
MAX_CHANNELS = 64
MAX_CELLS = 169
# An activation of 1.0, and a feature of 1.0.
ONE = 512
FEATURE_ONE = 32
I16_MAX = 2**15 - 1
# The input transform of a convolution adds up four activations in an i16.
CEILING = I16_MAX // 4
# The largest sum, less room for the rounding of the weights.
MAX_SUM = 2**31 - 2**24
# Weight decay shrinks a channel that never fires. It counts as dead once the product of the norms of its weights in
# and out is below this share of the network's largest such product.
DEAD = 0.04
# Winograd's filter transform for F(2, 3).
G = np.array([[1, 0, 0], [0.5, 0.5, 0.5], [0.5, -0.5, 0.5], [0, 0, 1]])


@dataclass
class Layer:
    """`weights` is [tap][input][output]. `ceiling` and `largest_input` are in integer units."""

    weights: Floats
    bias: Floats
    floor: Floats
    ceiling: int
    largest_input: int

    def matrices(self) -> Floats:
        """A dense layer's one matrix, or a convolution's 14 after the filter transform."""
        if len(self.weights) == 1:
            return self.weights
        shape = self.weights.shape[1:]
        square = np.zeros((9, *shape))
        square[TAPS] = self.weights
        transformed: Floats = np.einsum("ay,bx,yxio->abio", G, G, square.reshape(3, 3, *shape))
        return transformed.reshape(16, *shape)[1:-1]

    def shift(self) -> int:
        """The most fractional bits with which every weight fits an i16, and no input can overflow a sum."""
        one_sided = np.maximum(self.weights.clip(min=0).sum((0, 1)), -self.weights.clip(max=0).sum((0, 1)))
        largest_sum = (one_sided * self.largest_input + np.abs(self.bias) * ONE).max()
        for shift in range(20, 0, -1):
            if largest_sum * 2**shift <= MAX_SUM and np.abs(self.matrices()).max() * 2**shift <= I16_MAX:
                return shift
        raise ValueError("a layer's weights are too large to quantise")

    def encode(self) -> bytes:
        shift, (_, inputs, outputs) = self.shift(), self.weights.shape
        pairs, groups = -(-inputs // 2), -(-outputs // LANES)
        padding = (0, groups * LANES - outputs)
        matrices = np.pad(np.rint(self.matrices() * 2**shift), ((0, 0), (0, inputs % 2), padding)).astype("<i2")
        lines = matrices.reshape(-1, 2, groups, LANES).transpose(2, 0, 3, 1)
        # With half a unit in the bias, the shift rounds to the nearest.
        bias = np.pad(np.rint((self.bias * ONE + 0.5) * 2**shift), padding).astype("<i4").reshape(groups, LANES)
        floor = np.pad(np.rint(self.floor * ONE), padding).astype("<i4").reshape(groups, LANES)
        header = struct.pack("<5I", len(matrices), pairs, groups, shift, self.ceiling).ljust(LINE, b"\0")
        return header + b"".join(part[group].tobytes() for group in range(groups) for part in (bias, floor, lines))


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
