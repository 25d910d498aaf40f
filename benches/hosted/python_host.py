"""Measures a pure-Python host under MCTS: two copies against one, and the share of time in the author's rules.

It needs the Python client, psutil, and `kibitzer` on the PATH or in $KIBITZER_BIN. Run it on two idle cores or more.
"""

import argparse
import contextlib
import json
import math
import os
import runpy
import secrets
import shlex
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import psutil

import kibitzer
from kibitzer._host import answer, describe

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
# Pig's first move is forced, and a forced move is not searched.
OPENINGS = {"pig": ["roll", "4"]}
METHODS = ["result", "to_move", "legal_moves", "play", "odds", "key", "estimate", "priors"]


@contextlib.contextmanager
def ready(host: str, name: str, threads: int) -> Iterator[kibitzer.Engine]:
    """A new daemon whose copies of the host have started."""
    with kibitzer.Engine.spawn([os.environ.get("KIBITZER_BIN", "kibitzer"), "serve", "--rules", host]) as engine:
        engine.set_options(threads=threads, algorithm="mcts")
        engine.set_position(name, moves=OPENINGS.get(name))
        engine.analyse(time_ms=500)
        engine.clear_table()
        yield engine


def playouts_a_second(script: Path, name: str, threads: int, time_ms: int, seed: int) -> float:
    with ready(shlex.join([sys.executable, str(script)]), name, threads) as engine:
        analysis = engine.analyse(time_ms=time_ms, seed=seed)
    return 1000 * analysis.nodes / analysis.time_ms


def seconds_in_rules(rules: type[kibitzer.Rules], requests: list[bytes]) -> tuple[float, float]:
    """Notes the calls that each request makes to the author's methods, and times those calls again on their own.

    A profiler would distort calls as short as these. It also returns the time of answering the same requests,
    taken in turn with those calls, so that a change in the machine's speed affects both alike.
    """
    noted: list[tuple[Callable[..., object], str | None]] = []

    def noting(method: str) -> Callable[..., object]:
        def call(self: Any, *move: str) -> object:
            noted.append((getattr(self.again, method), move[0] if move else None))
            return getattr(self.now, method)(*move)

        return call

    def load(cls: type, state: Any) -> Any:
        game: Any = object.__new__(cls)
        game.now, game.again = (rules.load(json.loads(json.dumps(state))) for _ in range(2))
        return game

    written = {
        method: noting(method) for method in METHODS if getattr(rules, method) != getattr(kibitzer.Rules, method)
    }
    spy = type("Spy", (kibitzer.Rules,), {**written, "load": classmethod(load), "save": lambda game: game.now.save()})
    seconds = answering = 0.0
    for request in requests:
        started = time.thread_time()
        answer(rules, json.loads(request))
        answering += time.thread_time() - started
        noted.clear()
        assert "result" in json.loads(answer(spy, json.loads(request)))
        started = time.thread_time()
        for call, move in noted:
            call() if move is None else call(move)
        halfway = time.thread_time()
        for call, move in noted:  # The same loop without the calls, to take its cost off.
            _ = call if move is None else move
        seconds += (halfway - started) - (time.thread_time() - halfway)
    return seconds, answering


def cpu_time_once_idle(process: Any) -> float:
    """A search can end while its host is still working on requests."""
    while process.cpu_percent(interval=0.1):
        pass
    return float(sum(process.cpu_times()))


def shares(script: Path, rules: type[kibitzer.Rules], time_ms: int, seed: int) -> tuple[float, float, float]:
    """The time in the author's rules, as a share of replayed answers, of the live host's CPU and of the search."""
    with tempfile.NamedTemporaryFile() as log:
        host = shlex.join(["sh", "-c", 'tee "$0" | "$1" "$2"', log.name, sys.executable, str(script)])
        with ready(host, describe(rules)["name"], threads=1) as engine:
            children = psutil.Process().children(recursive=True)
            (process,) = [child for child in children if child.cmdline()[1:] == [str(script)]]
            before = cpu_time_once_idle(process)
            log.seek(0, os.SEEK_END)
            elapsed = engine.analyse(time_ms=time_ms, seed=seed).time_ms / 1000
            busy = cpu_time_once_idle(process) - before
        in_rules, answering = seconds_in_rules(rules, log.readlines())
    return in_rules / answering, in_rules / busy, in_rules / elapsed


def report(what: str, samples: list[float], style: str) -> None:
    """Prints the mean with its 95% interval."""
    z, freedom = 1.96, len(samples) - 1
    # Student's t, by the Cornish-Fisher expansion.
    t = z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
    mean, half = fmean(samples), t * stdev(samples) / math.sqrt(len(samples))
    print(f"  {what:42} {mean:{style}} ({mean - half:{style}} to {mean + half:{style}})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("scripts", nargs="*", type=Path, default=[EXAMPLES / "hex.py", EXAMPLES / "pig.py"])
    parser.add_argument("--rounds", type=int, default=6, help="of each measurement; the intervals need 5 or more")
    parser.add_argument("--time-ms", type=int, default=2000, help="for each search")
    parser.add_argument("--seed", type=int, default=secrets.randbits(31), help="fresh for each run")
    options = parser.parse_args()

    seeds = range(options.seed, options.seed + options.rounds)
    for script in options.scripts:
        defined = runpy.run_path(str(script)).values()
        (rules,) = [each for each in defined if isinstance(each, type) and kibitzer.Rules in each.__bases__]
        name = describe(rules)["name"]
        print(f"{name}, {options.time_ms} ms a search, seed {options.seed}", flush=True)
        rates: dict[int, list[float]] = {1: [], 2: []}
        for seed in seeds:
            for threads in sorted(rates, reverse=seed % 2 == 0):
                rates[threads].append(playouts_a_second(script, name, threads, options.time_ms, seed))
        report("playouts a second, one copy", rates[1], ",.0f")
        report("playouts a second, two copies", rates[2], ",.0f")
        report("two over one", [two / one for one, two in zip(rates[1], rates[2], strict=True)], ".2f")
        measured = [shares(script, rules, options.time_ms, seed) for seed in seeds]
        for index, whole in enumerate(["answering, replayed", "the host's CPU time", "the search's whole time"]):
            report(f"author's rules, of {whole}", [each[index] for each in measured], ".1%")


if __name__ == "__main__":
    main()
