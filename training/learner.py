"""Gradient descent: Muon for the convolutions, and AdamW for the rest."""

import torch
from torch import Tensor
from torch.nn import functional

from device import DEVICE, GPU, graphed
from float_weights import FEATURES
from games import INVERSE_NUMBER, LEGAL, OWNED, POLICY, VALUE
from model import Network
from replay import Replay

LOSSES = ["policy", "value", "ownership", "win", "lead"]
# A rate of exactly 0 makes an Adam in a CUDA graph divide by it.
MIN_RATE = 1e-7
ILLEGAL_LOGIT = -1e4


def orthogonalise(matrices: Tensor) -> Tensor:
    """Muon's Newton-Schulz iteration, which brings every singular value near 1."""
    x = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        gram = x @ x.mT
        x = 3.4445 * x + (-4.775 * gram + 2.0315 * gram @ gram) @ x
    return x


class Learner:
    """Learns the targets of the samples."""

    def __init__(self, network: Network, replay: Replay, batch: int) -> None:
        self.network, self.replay, self.batch = network, replay, batch
        self.rate = torch.full((), MIN_RATE, device=DEVICE)
        self.mean_losses = torch.zeros(len(LOSSES), device=DEVICE)
        rest = [weights for weights in network.parameters() if weights is not network.kernels]
        self.adam = torch.optim.AdamW(rest, self.rate, (0.9, 0.98), weight_decay=0.02, capturable=GPU, foreach=GPU)
        self.momentum = torch.zeros_like(network.kernels)
        self.forward = torch.compile(network, dynamic=False) if GPU else network
        self.descend = graphed(self._descend)
        self.steps = 0

    def step(self, rate: float) -> None:
        self.rate.fill_(max(rate, MIN_RATE))
        self.descend()
        self.steps += 1

    def report(self) -> str:
        """The moving means of the losses."""
        if not self.mean_losses.isfinite().all():
            raise FloatingPointError(f"training diverged within {self.steps} steps")
        # The means start at 0.
        means = self.mean_losses / (1 - 0.98 ** max(self.steps, 1))
        losses = ", ".join(f"{name} {loss:.3f}" for name, loss in zip(LOSSES, means.tolist(), strict=True))
        return f"{self.steps} steps, losses: {losses}"

    def _losses(self, samples: Tensor) -> Tensor:
        features = samples[..., :FEATURES].reshape(-1, self.replay.grid, self.replay.grid, FEATURES)
        illegal, empty = samples[..., LEGAL] == 0, (samples[..., INVERSE_NUMBER] > 0).float()
        policy, owned = samples[..., POLICY].float() ** 2, samples[..., OWNED].float()
        policy = policy / policy.sum(1, keepdim=True).clamp(min=1)
        value, result, lead = (samples[:, 0, VALUE:].float() - 128).unbind(1)
        value, win, lead = value / 127, (result + 1) / 2, lead / 10
        with torch.autocast(DEVICE, torch.bfloat16, enabled=GPU, cache_enabled=False):
            logits, ownership, scalars = self.forward(features)
        cell_losses = functional.binary_cross_entropy_with_logits(ownership, owned, reduction="none")
        losses = [
            functional.kl_div(logits.masked_fill(illegal, ILLEGAL_LOGIT).log_softmax(1), policy, reduction="batchmean"),
            3 * functional.mse_loss(scalars[:, 0].tanh(), value),
            (cell_losses * empty).sum() / empty.sum().clamp(min=1),
            0.3 * functional.binary_cross_entropy_with_logits(scalars[:, 1], win),
            0.2 * functional.smooth_l1_loss(scalars[:, 2], lead),
        ]
        return torch.stack(losses)

    def _descend(self) -> None:
        losses, kernels = self._losses(self.replay.draw(self.batch)), self.network.kernels
        self.network.zero_grad()
        losses.sum().backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 3.0)
        self.adam.step()
        with torch.no_grad():
            self.mean_losses.lerp_(losses, 0.02)
            self.momentum.lerp_(kernels.grad, 0.05)
            update = orthogonalise(kernels.grad.lerp(self.momentum, 0.95))
            kernels.sub_(self.rate * (0.2 * update.shape[2] ** 0.5 * update + 0.1 * kernels))
