"""Plays kibitzer against OpenSpiel's Python ISMCTSBot in games with hidden hands, at an equal time a move.

One "game" is a deal that is played once with kibitzer in each seat, and the bot in the others. kibitzer wins it if its
mean return is above the bot's, which takes most of the luck out.
It needs the Python client with its `openspiel` extra, and `kibitzer` on the PATH or in $KIBITZER_BIN.
"""

import argparse
import secrets
import time
from random import Random
from typing import Any

import numpy
import pyspiel
from open_spiel.python.algorithms import ismcts, mcts

import kibitzer
from matches import Record, add_learning, command, learn, model_of, play_all
from openspiel_match import host

GAMES = ["leduc_poker", "oh_hell(num_tricks_fixed=5)", "euchre"]


class TimedBot(ismcts.ISMCTSBot):  # type: ignore[misc]
    """The bot counts only simulations, so this ends its search between two of them."""

    def choose(self, state: Any, seconds: float) -> int:
        self.deadline = time.perf_counter() + seconds
        try:
            return int(self.step(state))
        except TimeoutError:
            tried = self._root_node.child_info
            return int(max(tried, key=lambda action: (tried[action].visits, tried[action].return_sum)))

    def sample_root_state(self, state: Any) -> Any:
        if self._root_node.total_visits > 0 and time.perf_counter() >= self.deadline:
            raise TimeoutError
        return super().sample_root_state(state)


def play(name: str, index: int, options: argparse.Namespace) -> Record:
    game, rng = pyspiel.load_game(name), Random(f"{options.seed} {name} {index}")
    random, deal = numpy.random.RandomState(rng.getrandbits(31)), rng.random()
    exploration = options.uct_c * (game.max_utility() - game.min_utility()) / 2
    bot = TimedBot(game, mcts.RandomRolloutEvaluator(1, random), exploration, 2**31 - 1, random_state=random)
    seconds: list[list[float]] = [[], []]
    lead = 0.0
    with kibitzer.Engine.spawn(command("serve", host(name), model_of(name, options))) as engine:
        engine.set_options(threads=1, seed=rng.getrandbits(31))
        for seat in range(game.num_players()):
            state, dealer = game.new_initial_state(), Random(deal)
            engine.set_position("game")
            while not state.is_terminal():
                # The adapter lists moves in OpenSpiel's order.
                actions, moves = state.legal_actions(), engine.legal_moves(limit=100_000).moves or []
                if state.is_chance_node():
                    actions, odds = zip(*[outcome for outcome in state.chance_outcomes() if outcome[1]], strict=True)
                    (action,) = dealer.choices(actions, odds)
                elif len(actions) == 1:
                    (action,) = actions
                else:
                    started = time.perf_counter()
                    if state.current_player() == seat:
                        action = actions[moves.index(engine.analyse(time_ms=options.time_ms).best_move or "")]
                    else:
                        action = bot.choose(state, options.time_ms / 1000)
                    seconds[state.current_player() != seat].append(time.perf_counter() - started)
                engine.play(moves[actions.index(action)])
                state.apply_action(action)
            returns = state.returns()
            lead += returns[seat] - (sum(returns) - returns[seat]) / (len(returns) - 1)
    return Record(0.5 if abs(lead) < 1e-9 else float(lead > 0), seconds[0], seconds[1], lead / game.num_players())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("names", nargs="*", default=GAMES, metavar="GAME", help="OpenSpiel games that can resample")
    parser.add_argument("--games", type=int, default=60, help="how many deals of each")
    parser.add_argument("--time-ms", type=int, default=50, help="for each move")
    parser.add_argument("--jobs", type=int, default=1, help="games at once, each on a core of its own")
    parser.add_argument("--seed", type=int, default=secrets.randbits(31), help="fresh for each run")
    parser.add_argument("--uct-c", type=float, default=1, help="the bot's exploration, for returns from -1 to 1")
    add_learning(parser)
    options = parser.parse_args()
    for name in options.names:
        learn("game", host(name), model_of(name, options), options)
    play_all(play, f"against the Python ISMCTSBot, {options.time_ms} ms", options)


if __name__ == "__main__":
    main()
