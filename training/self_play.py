"""Self-play in two pools of games: the engine advances one while PyTorch evaluates the other."""

import copy
import os
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

import layouts
from device import DEVICE, GPU, graphed, synchronise
from float_weights import FEATURES
from games import Bytes, Games
from model import Forward, Network
from recipe import Stage


class Pool:
    """One batch for the network, shared among an engine process for each core. `stack` ends the processes."""

    def __init__(self, forward: Forward, stage: Stage, engine: Path, rng: random.Random, stack: ExitStack) -> None:
        self.forward, workers = forward, min(os.cpu_count() or 1, stage.games)
        self.inputs = torch.zeros(stage.games, stage.grid, stage.grid, FEATURES, dtype=torch.uint8, pin_memory=GPU)
        self.outputs = torch.zeros(stage.games, stage.grid**2 + 1, pin_memory=GPU)
        mixture = layouts.mixture(engine, stage.side, rng)
        self.workers = [
            stack.enter_context(Games(engine, inputs, mixture, stage.width, rng.getrandbits(64)))
            for inputs in np.array_split(self.inputs.numpy(), workers)
        ]
        self.threads = stack.enter_context(ThreadPoolExecutor(workers))
        self.device_inputs, self.device_outputs = self.inputs.to(DEVICE), self.outputs.to(DEVICE)
        self.evaluate, self.stream = graphed(self._evaluate), torch.cuda.Stream() if GPU else None
        self._launch()

    def step(self) -> list[Bytes]:
        """Advances every game by one evaluation, and returns the samples of those that end."""
        if self.stream is not None:
            self.stream.synchronize()
        evaluations = np.array_split(self.outputs.numpy(), len(self.workers))
        samples = list(self.threads.map(Games.advance, self.workers, evaluations))
        self._launch()
        return samples

    def _evaluate(self) -> None:
        logits, _, scalars = self.forward(self.device_inputs)
        self.device_outputs.copy_(torch.cat([logits, scalars[:, :1].tanh()], 1))

    def _launch(self) -> None:
        with torch.cuda.stream(self.stream):
            self.device_inputs.copy_(self.inputs, non_blocking=True)
            self.evaluate()
            self.outputs.copy_(self.device_outputs, non_blocking=True)


class SelfPlay:
    """Plays with a copy of a network, in half precision on a GPU."""

    def __init__(self, network: Network, stage: Stage, engine: Path, rng: random.Random, stack: ExitStack) -> None:
        self.network = copy.deepcopy(network).to(torch.float16 if GPU else torch.float32).requires_grad_(False)
        forward: Forward = torch.compile(self.network, dynamic=False) if GPU else self.network
        self.pools = [Pool(forward, stage, engine, rng, stack) for _ in range(2)]

    def play(self, steps: int) -> Tensor:
        """Advances every game by `steps` evaluations, and returns the new samples."""
        samples = [part for _ in range(steps) for pool in self.pools for part in pool.step()]
        return torch.from_numpy(np.concatenate(samples))

    def follow(self, network: Network) -> None:
        synchronise()
        self.network.load_state_dict(network.state_dict())
        synchronise()
