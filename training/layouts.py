"""The layouts that self-play draws from."""

import json
import random
import subprocess
from pathlib import Path

# How many of each kind are made. Those that do not fit the grid are left out.
SHARES = {"classic": 160, "side6": 60, "side5": 40, "side4": 16, "random6": 80, "side7": 100, "random7": 400}
# AbstractPlay's random boards: for each ring from the centre, how many cells bear each number from 1.
RINGS = {
    "random6": [[1], [2, 4], [0, 11, 1], [0, 12, 6], [0, 0, 22, 2], [0, 0, 0, 10, 20]],
    "random7": [[1], [3, 3], [5, 7], [1, 17], [0, 15, 9], [0, 0, 28, 2], [0, 0, 0, 8, 28]],
}


def named(engine: Path, name: str) -> list[str]:
    """The rows of one of the engine's layouts."""
    setup = {"game": "strands", "position": {"layout": name}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "setPosition", "params": setup})
    answer = subprocess.run([engine], input=request + "\n", stdout=subprocess.PIPE, text=True, check=True).stdout
    rows: list[str] = json.loads(answer)["result"]["position"]["layout"]
    return rows


def shuffled(rings: list[list[int]], rng: random.Random) -> list[str]:
    """A random layout, in which each ring's corners take its highest numbers."""
    span = range(1 - len(rings), len(rings))
    rows = [[(y, x) for x in span if x + y in span] for y in span]
    drawn: dict[tuple[int, int], str] = {}
    for ring, counts in enumerate(rings):
        cells = [(y, x) for row in rows for y, x in row if max(abs(y), abs(x), abs(x + y)) == ring]
        cells.sort(key=lambda cell: (0 in (*cell, sum(cell)), rng.random()))
        drawn.update(zip(cells, "".join(str(number) * count for number, count in enumerate(counts, 1)), strict=True))
    return ["".join(drawn[cell] for cell in row) for row in rows]


def mutated(rows: list[str], rng: random.Random) -> list[str]:
    return ["".join(rng.choice("1223456") if rng.random() < 0.2 else number for number in row) for row in rows]


def mixture(engine: Path, side: int, rng: random.Random) -> list[list[str]]:
    """Mostly published layouts of at most this side, and some with a fifth of their numbers drawn again."""
    layouts: list[list[str]] = []
    for name, share in SHARES.items():
        kind = [shuffled(RINGS[name], rng) for _ in range(share)] if name in RINGS else [named(engine, name)] * share
        layouts += [rows for rows in kind if len(rows) < 2 * side]
    return layouts + [mutated(rows, rng) for rows in layouts[::8]]
