"""Learns Strands by self-play, distils a small network from the large one, and quantises both for the engine."""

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
from device import DEVICE, synchronise
from learner import Learner
from model import Forward, Network
from quantise import quantise
from recipe import Stage
from replay import Replay
from self_play import SelfPlay

ROOT = Path(__file__).resolve().parent.parent
NAMES = ["large", "small"]
# The evaluations of each game between two spells of learning.
ROUND = 100
# Learning waits for this many batches of samples, and then raises its rate over this many steps.
FIRST_BATCHES = 30
WARM_UP_STEPS = 200
DISTIL_RATE = 5e-3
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
        print(f"large: {replay.total} samples, {learner.report()}", flush=True)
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


def distil(student: Network, teacher: Forward, replay: Replay, stage: Stage, path: Path) -> None:
    replay.set_window(1)
    learner = Learner(student, replay, stage.games, teacher)
    for done in progress(stage.distil_seconds):
        for _ in range(10):
            learner.step(DISTIL_RATE * min(50 * done, 1 - done))
        synchronise()
    print(f"small: {learner.report()}", flush=True)
    model.save(student, path)


def run_stage(stage: Stage, folder: Path, engine: Path, rng: random.Random) -> None:
    """Trains the weights in `folder` further."""
    torch.compiler.reset()
    large, small = (model.load(folder / f"{name}.f32").to(DEVICE) for name in NAMES)
    replay = Replay(stage.grid, stage.capacity)
    with ExitStack() as stack:
        self_play = SelfPlay(large, stage, engine, rng, stack)
        reinforce(large, self_play, replay, stage, folder / "large.f32")
    distil(small, self_play.forward, replay, stage, folder / "small.f32")


def train(args: argparse.Namespace) -> None:
    plan, rng = recipe.read(args.recipe), random.Random(args.seed)
    torch.manual_seed(args.seed)
    torch.set_num_threads(1)
    torch.backends.cudnn.benchmark = torch.backends.cuda.matmul.allow_tf32 = True
    args.out.mkdir(parents=True, exist_ok=True)
    for name, size in zip(NAMES, [plan.large, plan.small], strict=True):
        network = model.load(args.start / f"{name}.f32") if args.start else Network(size.blocks, size.channels)
        model.save(network, args.out / f"{name}.f32")
    for number, stage in enumerate(plan.stages, 1):
        print(f"stage {number} of {len(plan.stages)}, on {DEVICE}", flush=True)
        run_stage(stage, args.out, args.engine, rng)
    for name in NAMES:
        quantise(args.out / f"{name}.f32", args.out / f"{name}.bin")
    if args.install:
        for name in NAMES:
            shutil.copy(args.out / f"{name}.f32", ROOT / "training/weights")
            shutil.copy(args.out / f"{name}.bin", ROOT / "src/games/strands/network")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipe", type=Path, help="such as training/recipes/shipped.toml")
    parser.add_argument("out", type=Path, help="the folder for large.f32, small.f32, large.bin and small.bin")
    parser.add_argument("--start", type=Path, help="a folder with large.f32 and small.f32, in place of random weights")
    parser.add_argument("--install", action="store_true", help="replace the weights that the project ships")
    parser.add_argument("--engine", type=Path, default=ROOT / "target/release/kibitzer", help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0, help="of the first weights, the layouts and the games")
    try:
        train(parser.parse_args())
    except (OSError, ValueError, FloatingPointError) as error:
        parser.exit(1, f"error: {error}\n")


if __name__ == "__main__":
    main()
