"""Learns Strands by self-play, and quantises the network for the engine."""

import argparse
import random
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import torch

import model
import recipe
from device import DEVICE
from learner import Learner
from model import Network
from quantise import quantise
from recipe import Stage
from replay import Replay
from self_play import SelfPlay

ROOT = Path(__file__).resolve().parent.parent
# The evaluations of each game between two spells of learning.
ROUND = 100
# Learning waits for this many batches of samples, and then raises its rate over this many steps.
FIRST_BATCHES = 30
WARM_UP_STEPS = 200
REPORTS = 12


def progress(seconds: float) -> Iterator[float]:
    """Yields the share of the time that has passed, until all has."""
    began = time.monotonic()
    while (done := (time.monotonic() - began) / seconds) < 1:
        yield done


def reinforce(network: Network, self_play: SelfPlay, replay: Replay, stage: Stage, path: Path) -> None:
    """Alternates self-play and learning, and saves the network at each report."""
    learner, steps_owed, reports = Learner(network, replay, stage.batch), 0.0, 0

    def report() -> None:
        print(f"{replay.total} samples, {learner.report()}", flush=True)
        model.save(network, path)

    for done in progress(stage.seconds):
        if done * REPORTS > reports + 1:
            reports += 1
            report()
        samples = self_play.play(ROUND)
        replay.add(samples)
        replay.set_window(stage.window)
        steps_owed += len(samples) * stage.reuse / stage.batch
        rate = stage.first_rate + (stage.last_rate - stage.first_rate) * done
        while steps_owed >= 1 and replay.total > FIRST_BATCHES * stage.batch:
            steps_owed -= 1
            learner.step(rate * min(1, (learner.steps + 1) / WARM_UP_STEPS))
        self_play.follow(network)
    if learner.steps == 0:
        raise ValueError(f"the stage ended before learning began: it needs over {FIRST_BATCHES} batches of samples")
    report()


def run_stage(stage: Stage, weights: Path, engine: Path, rng: random.Random) -> None:
    """Trains the network in the file `weights` further."""
    torch.compiler.reset()
    network, replay = model.load(weights).to(DEVICE), Replay(stage.grid, stage.capacity)
    with ExitStack() as stack:
        reinforce(network, SelfPlay(network, stage, engine, rng, stack), replay, stage, weights)


def train(args: argparse.Namespace) -> None:
    plan, rng = recipe.read(args.recipe), random.Random(args.seed)
    torch.manual_seed(args.seed)
    torch.set_num_threads(1)
    torch.backends.cudnn.benchmark = torch.backends.cuda.matmul.allow_tf32 = True
    args.out.mkdir(parents=True, exist_ok=True)
    weights, embedded = args.out / "network.f32", args.out / "network.bin"
    model.save(model.load(args.start) if args.start else Network(plan.network.blocks, plan.network.channels), weights)
    for number, stage in enumerate(plan.stages, 1):
        print(f"stage {number} of {len(plan.stages)}, on {DEVICE}", flush=True)
        run_stage(stage, weights, args.engine, rng)
    quantise(weights, embedded)
    if args.install:
        shutil.copy(weights, ROOT / "training/weights")
        shutil.copy(embedded, ROOT / "src/games/strands/network")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipe", type=Path, help="such as training/recipes/shipped.toml")
    parser.add_argument("out", type=Path, help="the folder for network.f32 and network.bin")
    parser.add_argument("--start", type=Path, help="a file of float weights, in place of random ones")
    parser.add_argument("--install", action="store_true", help="replace the weights that the project ships")
    parser.add_argument("--engine", type=Path, default=ROOT / "target/release/kibitzer", help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0, help="of the first weights, the layouts and the games")
    try:
        train(parser.parse_args())
    except (OSError, ValueError, FloatingPointError) as error:
        parser.exit(1, f"error: {error}\n")


if __name__ == "__main__":
    main()
