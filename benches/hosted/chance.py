"""Plays games with dice or cards, in which kibitzer has each seat in turn, and gives its mean result.

A game is a file with a `Rules` class of the same name. The other seats go to its `bot` if it has one, and otherwise to
a kibitzer without a model. For a lone player, compare two runs with one seed.
It needs the Python client, and `kibitzer` on the PATH or in $KIBITZER_BIN.
"""

import argparse
import runpy
import secrets
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from random import Random

import kibitzer
from matches import Record, add_learning, command, learn, model_of, play_all

GAMES = sorted((Path(__file__).parent / "chance_games").glob("*.py"))


def play(name: str, index: int, options: argparse.Namespace) -> Record:
    """One game, with new daemons."""
    path, rng, moves = Path(name), Random(f"{options.seed} {index}"), list[str]()
    game = runpy.run_path(name)[path.stem.title()]()
    seat, has_bot = index % game.players, hasattr(game, "bot")
    commands = [command("serve", [sys.executable, name], model_of(name, options))]
    if game.players > 1 and not has_bot:
        program, *arguments = command("serve", [sys.executable, name])
        commands.append([options.rival or program, *arguments])
    seconds: list[list[float]] = [[], []]
    with ExitStack() as stack:
        engines = [stack.enter_context(kibitzer.Engine.spawn(each)) for each in commands]
        for engine in engines:
            engine.set_options(threads=1, seed=rng.getrandbits(31))
        while not (result := game.result()):
            legal, side, started = game.legal_moves(), int(game.to_move() != seat), time.perf_counter()
            if game.to_move() == kibitzer.CHANCE or len(legal) == 1:
                moves += rng.choices(legal, game.odds() if len(legal) > 1 else None)
            else:
                if side and has_bot:
                    moves.append(game.bot(rng))
                else:
                    engines[side].set_position(path.stem, moves=moves)
                    time_ms = None if options.nodes else options.time_ms
                    moves.append(
                        engines[side].analyse(time_ms=time_ms, nodes=options.nodes, info=False).best_move or ""
                    )
                seconds[side].append(time.perf_counter() - started)
            game.play(moves[-1])
    return Record(result[seat], seconds[0], seconds[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("names", nargs="*", default=list(map(str, GAMES)), metavar="FILE", help="games")
    parser.add_argument("--games", type=int, default=60, help="how many of each")
    parser.add_argument("--time-ms", type=int, default=20, help="for each move")
    parser.add_argument("--nodes", type=int, help="for each move, in place of a time")
    parser.add_argument("--rival", metavar="PROGRAM", help="another build of kibitzer, for the other seats")
    parser.add_argument("--jobs", type=int, default=1, help="games at once, each on a core of its own")
    parser.add_argument("--seed", type=int, default=secrets.randbits(31), help="fresh for each run")
    add_learning(parser)
    options = parser.parse_args()
    for name in options.names:
        learn(Path(name).stem, [sys.executable, name], model_of(name, options), options)
    play_all(play, f"{options.nodes} nodes" if options.nodes else f"{options.time_ms} ms", options)


if __name__ == "__main__":
    main()
