"""Plays kibitzer against what a game's author would write instead: alpha-beta on an obvious heuristic, at equal time.

A game is a file with a `Rules` class of the same name that also has `heuristic`, its `scale`, and `clone`.
The engine, its host and the rival share one core.
It needs the Python client, and `kibitzer` on the PATH or in $KIBITZER_BIN.
"""

import argparse
import math
import runpy
import secrets
import sys
import time
from pathlib import Path
from random import Random
from typing import Any

import kibitzer
from matches import Record, add_learning, command, learn, model_of, play_all

GAMES = sorted((Path(__file__).parent / "games").glob("*.py"))
WIN = 1000
OPENING_MOVES = 3


def load(path: Path, with_estimate: bool) -> Any:
    rules = runpy.run_path(str(path))[path.stem.title()]

    def estimate(game: Any) -> list[float]:
        chance = 1 / (1 + math.exp(-game.heuristic() / game.scale))
        return [chance, 1 - chance]

    return type(rules.__name__, (rules,), {"estimate": estimate}) if with_estimate else rules


def alpha_beta(game: Any, depth: int, alpha: float, beta: float, deadline: float) -> float:
    """The value for player 0."""
    if result := game.result():
        return (result[0] - result[1]) * (WIN + depth)  # type: ignore[no-any-return]
    if depth == 0:
        return game.heuristic()  # type: ignore[no-any-return]
    if time.perf_counter() > deadline:
        raise TimeoutError
    for move in game.legal_moves():
        child = game.clone()
        child.play(move)
        value = alpha_beta(child, depth - 1, alpha, beta, deadline)
        alpha, beta = (max(alpha, value), beta) if game.to_move() == 0 else (alpha, min(beta, value))
        if alpha >= beta:
            break
    return alpha if game.to_move() == 0 else beta


def rival(game: Any, seconds: float, rng: Random) -> str:
    """Iterative deepening, with the best move so far searched first."""
    deadline, sign = time.perf_counter() + seconds, 1 - 2 * game.to_move()
    moves: list[str] = rng.sample(game.legal_moves(), len(game.legal_moves()))
    try:
        for depth in range(40):
            best = -math.inf
            for move in moves[:]:
                child = game.clone()
                child.play(move)
                window = (best, math.inf) if sign > 0 else (-math.inf, -best)
                if (value := sign * alpha_beta(child, depth, *window, deadline)) > best:
                    best = value
                    moves.insert(0, moves.pop(moves.index(move)))
            if abs(best) >= WIN:
                break
    except TimeoutError:
        pass
    return moves[0]


def host(name: str, options: argparse.Namespace) -> list[str]:
    return [sys.executable, __file__, name, "--serve", *["--estimate"] * options.estimate]


def play(name: str, index: int, options: argparse.Namespace) -> Record:
    """One game, with a new daemon. Each random opening is played from both seats."""
    path, seat, rng = Path(name), index % 2, Random(f"{options.seed} {index // 2}")
    game, moves = load(path, options.estimate)(), list[str]()
    seconds: list[list[float]] = [[], []]
    with kibitzer.Engine.spawn(command("serve", host(name, options), model_of(name, options))) as engine:
        engine.set_options(threads=1, seed=options.seed + index, algorithm=options.algorithm)
        while not (result := game.result()):
            started = time.perf_counter()
            if len(moves) < OPENING_MOVES or len(game.legal_moves()) == 1:
                moves.append(rng.choice(game.legal_moves()))
            else:
                if game.to_move() == seat:
                    engine.set_position(path.stem, moves=moves)
                    moves.append(engine.analyse(time_ms=options.time_ms, info=False).best_move or "")
                else:
                    moves.append(rival(game, options.time_ms / 1000, rng))
                seconds[game.to_move()].append(time.perf_counter() - started)
            game.play(moves[-1])
    return Record(result[seat], seconds[seat], seconds[1 - seat])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("names", nargs="*", default=list(map(str, GAMES)), metavar="FILE", help="games")
    parser.add_argument("--estimate", action="store_true", help="give kibitzer the rival's heuristic as `estimate`")
    parser.add_argument("--games", type=int, default=60, help="how many of each")
    parser.add_argument("--time-ms", type=int, default=100, help="for each move")
    parser.add_argument("--jobs", type=int, default=1, help="games at once, each on a core of its own")
    parser.add_argument("--seed", type=int, default=secrets.randbits(31), help="fresh for each run")
    parser.add_argument("--algorithm", default="auto", help="kibitzer's")
    parser.add_argument("--serve", action="store_true", help="only host the rules")
    add_learning(parser)
    options = parser.parse_args()
    if options.serve:
        load(Path(options.names[0]), options.estimate).serve()
    else:
        for name in options.names:
            learn(Path(name).stem, host(name, options), model_of(name, options), options)
        play_all(play, f"against the author's alpha-beta, {options.time_ms} ms", options)


if __name__ == "__main__":
    main()
