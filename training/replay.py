"""The replay buffer: the latest samples, each drawn in one of the board's twelve symmetries."""

import torch
from torch import Tensor

from device import DEVICE
from games import SAMPLE

MIN_WINDOW = 200_000


def symmetries(grid: int) -> list[list[int]]:
    """For each symmetry, where each place of the grid is read from. Places off the hexagon read the first such."""
    span = range(-(grid // 2), grid // 2 + 1)
    cells, images = [(y, x) for y in span for x in span], []
    index = {(y, x): place for place, (y, x) in enumerate(cells) if x + y in span}
    for turn in range(12):
        cells = [(x, y) if turn == 6 else (-x, x + y) for y, x in cells]
        images.append([index.get(cell, 0) for cell in cells])
    return images


class Replay:
    def __init__(self, grid: int, capacity: int) -> None:
        self.grid, self.total = grid, 0
        self.images = torch.tensor(symmetries(grid), device=DEVICE)
        self.samples = torch.zeros(capacity, grid * grid, SAMPLE, dtype=torch.uint8, device=DEVICE)
        # Tensors, so that a CUDA graph of `draw` sees them change.
        self.end, self.window = torch.ones(2, dtype=torch.long, device=DEVICE)

    def add(self, samples: Tensor) -> None:
        rows = torch.arange(self.total, self.total + len(samples), device=DEVICE) % len(self.samples)
        self.samples[rows] = samples.to(DEVICE)
        self.total += len(samples)
        self.end.fill_(self.total)

    def set_window(self, share: float) -> None:
        """Limits draws to the latest `share` of all samples so far."""
        self.window.fill_(min(self.total, len(self.samples), max(MIN_WINDOW, int(self.total * share))))

    def draw(self, count: int) -> Tensor:
        rows = (self.end - 1 - (torch.rand(count, device=DEVICE) * self.window).long()) % len(self.samples)
        images = self.images[torch.randint(len(self.images), (count,), device=DEVICE)]
        return self.samples[rows].gather(1, images[:, :, None].expand(-1, -1, SAMPLE))
