"""Playing many games side by side, each on a core of its own, and reporting kibitzer's points."""

import argparse
import math
import multiprocessing
import os
import shlex
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev
from typing import Any


@dataclass(frozen=True)
class Record:
    """kibitzer's points in one game, and how long each side took over each move that had an alternative."""

    points: float
    our_seconds: list[float]
    their_seconds: list[float]
    lead: float | None = None
    """Where returns differ in size: by how much kibitzer's was the higher."""


def command(subcommand: str, host: list[str], model: Path | None = None) -> list[str]:
    program = os.environ.get("KIBITZER_BIN", "kibitzer")
    return [program, subcommand, "--rules", shlex.join(host), *(["--model", str(model)] if model else [])]


def add_learning(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--models", type=Path, help="play with the models in this folder, and learn those that it lacks"
    )
    parser.add_argument("--minutes", type=float, default=5, help="for learning each")


def model_of(name: str, options: argparse.Namespace) -> Path | None:
    return options.models and options.models / f"{Path(name).stem}.model"  # type: ignore[no-any-return]


def learn(game: str, host: list[str], model: Path | None, options: argparse.Namespace) -> None:
    """Learns on as many cores as there are jobs, unless the model is there or none is wanted."""
    if model and not model.exists():
        model.parent.mkdir(parents=True, exist_ok=True)
        limits = ["--minutes", str(options.minutes), "--jobs", str(options.jobs), "--seed", str(options.seed)]
        subprocess.run([*command("learn", host), game, *limits, "--out", str(model)], check=True)


def report(name: str, records: list[Record]) -> None:
    """Prints the share of the points with its 95% Wilson interval, which draws only make wider than it need be."""
    points, n, z = [record.points for record in records], len(records), 1.96
    share = fmean(points)
    centre = (share + z * z / (2 * n)) / (1 + z * z / n)
    half = z * math.sqrt(share * (1 - share) / n + z * z / (4 * n * n)) / (1 + z * z / n)
    ours = 1000 * fmean(each for record in records for each in record.our_seconds)
    theirs = 1000 * fmean([each for record in records for each in record.their_seconds] or [0])
    leads = [record.lead for record in records if record.lead is not None and name != "all"]
    lead = f", lead {fmean(leads):+.2f} ± {z * stdev(leads) / math.sqrt(n):.2f}" if len(leads) > 1 else ""
    print(
        f"{name:40} +{points.count(1)} ={n - points.count(1) - points.count(0)} -{points.count(0)}  "
        f"{share:.1%} ({abs(centre - half):.1%} to {centre + half:.1%})  "
        f"ms a move: {ours:.0f} against {theirs:.0f}{lead}",
        flush=True,
    )


def pin(cores: Any) -> None:
    """Keeps a job to one core, so that the daemon and its host together get no more than the rival."""
    os.sched_setaffinity(0, {cores.get()})


def play_all(play: Callable[[str, int, argparse.Namespace], Record], terms: str, options: argparse.Namespace) -> None:
    """`play` is given a game's name and a number, for each of `options.games` games of each of `options.names`."""
    available = sorted(os.sched_getaffinity(0))
    if options.jobs > len(available):
        sys.exit(f"there are cores for {len(available)} jobs")
    cores: Any = multiprocessing.SimpleQueue()
    for core in available:
        cores.put(core)
    print(f"{terms} a move, seed {options.seed}", flush=True)
    with ProcessPoolExecutor(options.jobs, initializer=pin, initargs=(cores,)) as pool:
        matches = {name: [pool.submit(play, name, n, options) for n in range(options.games)] for name in options.names}
        for name, games in matches.items():
            report(Path(name).stem, [game.result() for game in games])
        report("all", [game.result() for games in matches.values() for game in games])
