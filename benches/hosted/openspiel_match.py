"""Plays kibitzer against OpenSpiel's MCTSBot, at an equal time a move.

It needs the Python client with its `openspiel` extra, and `kibitzer` on the PATH or in $KIBITZER_BIN.
"""

import argparse
import secrets
import sys
import time
from collections.abc import Callable
from random import Random
from typing import Any

import numpy
import pyspiel
from open_spiel.python.algorithms import mcts

import kibitzer
from matches import Record, add_learning, command, learn, model_of, play_all

GAMES = [
    "connect_four",
    "hex(board_size=7)",
    "breakthrough(rows=6,columns=6)",
    "clobber",
    "dots_and_boxes(num_rows=3,num_cols=3)",
    "pentago",
    "einstein_wurfelt_nicht",
]
Bot = Callable[[Any], int]


class TimedBot(mcts.MCTSBot):  # type: ignore[misc]
    """The Python bot counts only simulations, so this ends its search between two of them."""

    def choose(self, state: Any, seconds: float) -> int:
        self.deadline = time.perf_counter() + seconds
        try:
            return int(self.step(state))
        except TimeoutError:
            return int(self.root.best_child().action)

    def _apply_tree_policy(self, root: Any, state: Any) -> Any:
        self.root = root
        if root.children and time.perf_counter() >= self.deadline:
            raise TimeoutError
        return super()._apply_tree_policy(root, state)


def make_bot(game: Any, options: argparse.Namespace, rng: Random) -> Bot:
    seconds, endless = options.time_ms / 1000, 2**31 - 1
    if options.bot == "python":
        random = numpy.random.RandomState(rng.getrandbits(31))
        evaluator = mcts.RandomRolloutEvaluator(options.rollouts, random)
        bot = TimedBot(game, options.uct_c, endless, evaluator, solve=True, random_state=random)
        return lambda state: bot.choose(state, seconds)
    native = pyspiel.MCTSBot(
        game,
        pyspiel.RandomRolloutEvaluator(options.rollouts, rng.getrandbits(31)),
        uct_c=options.uct_c,
        max_simulations=endless,
        max_memory_mb=1000,
        solve=True,
        seed=rng.getrandbits(31),
        verbose=False,
        max_wall_clock_time=seconds,
    )
    return lambda state: int(native.step(state))


def host(name: str) -> list[str]:
    return [sys.executable, "-m", "kibitzer.openspiel", name, "--name", "game"]


def play(name: str, index: int, options: argparse.Namespace) -> Record:
    """One game, with a new daemon. kibitzer has each seat in turn."""
    rng, seat = Random(f"{options.seed} {name} {index}"), index % 2
    game = pyspiel.load_game(name)
    state, bot = game.new_initial_state(), make_bot(game, options, rng)
    seconds: list[list[float]] = [[], []]
    with kibitzer.Engine.spawn(command("serve", host(name), model_of(name, options))) as engine:
        engine.set_options(threads=1, seed=rng.getrandbits(31), algorithm=options.algorithm)
        engine.set_position("game")
        while not state.is_terminal():
            # The adapter lists moves in OpenSpiel's order.
            actions, moves = state.legal_actions(), engine.legal_moves(limit=100_000).moves or []
            assert len(actions) == len(moves)
            if state.is_chance_node():
                (action,) = rng.choices(*zip(*state.chance_outcomes(), strict=True))
            elif len(actions) == 1:
                (action,) = actions
            else:
                started = time.perf_counter()
                if state.current_player() == seat:
                    action = actions[moves.index(engine.analyse(time_ms=options.time_ms).best_move or "")]
                else:
                    action = bot(state)
                seconds[state.current_player()].append(time.perf_counter() - started)
            engine.play(moves[actions.index(action)])
            state.apply_action(action)
    ours, theirs = state.player_return(seat), state.player_return(1 - seat)
    return Record(0.5 if ours == theirs else float(ours > theirs), seconds[seat], seconds[1 - seat])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("names", nargs="*", default=GAMES, metavar="GAME", help="two-player OpenSpiel games")
    parser.add_argument("--bot", choices=["python", "cpp"], default="python", help="which MCTSBot")
    parser.add_argument("--games", type=int, default=40, help="how many of each")
    parser.add_argument("--time-ms", type=int, default=200, help="for each move")
    parser.add_argument("--jobs", type=int, default=1, help="games at once, each on a core of its own")
    parser.add_argument("--seed", type=int, default=secrets.randbits(31), help="fresh for each run")
    parser.add_argument("--algorithm", default="auto", help="kibitzer's")
    parser.add_argument("--uct-c", type=float, default=2, help="the bot's exploration constant")
    parser.add_argument("--rollouts", type=int, default=1, help="the bot's, for each leaf")
    add_learning(parser)
    options = parser.parse_args()
    for name in options.names:
        learn("game", host(name), model_of(name, options), options)
    play_all(play, f"against the {options.bot} MCTSBot, {options.time_ms} ms", options)


if __name__ == "__main__":
    main()
