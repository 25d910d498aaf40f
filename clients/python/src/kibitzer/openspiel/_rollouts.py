"""Uniformly random playouts, run by OpenSpiel's C++."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

import pyspiel

from .._json import encode
from .._rules import Playout
from ._notation import Notation


class _Plies(dict[int, str]):
    """The JSON of one player's moves in a playout."""

    def __init__(self, player: int, names: dict[int, str]) -> None:
        self._player, self._names = player, names

    def __missing__(self, action: int) -> str:
        self[action] = encode((self._player, self._names[action]))
        return self[action]


class Rollouts:
    def __init__(self, game: Any, notation: Notation) -> None:
        self._game, self._notation = game, notation
        self._plies = {player: _Plies(player, names) for player, names in (notation.fixed or {}).items()}
        self._lowest: float = game.min_utility()
        self._range: float = game.max_utility() - self._lowest
        kind = game.get_type()
        # Whether the mover's return gives the other's, and `MCTSBot` takes the game.
        self._is_duel = (
            game.num_players() == 2
            and kind.utility == kind.Utility.ZERO_SUM
            and kind.reward_model == kind.RewardModel.TERMINAL
        )

    def scaled(self, returns: Iterable[float]) -> list[float]:
        """OpenSpiel's returns as results from 0 to 1."""
        return [(each - self._lowest) / self._range for each in returns]

    def play(self, states: Iterable[Any], count: int, rng: Random, with_moves: bool) -> Iterator[Playout]:
        """`count` playouts from each state in turn."""
        with_moves = with_moves and self._notation.fixed is not None
        bots = [pyspiel.make_uniform_random_bot(each, rng.getrandbits(31)) for each in range(self._game.num_players())]
        if quick := self._is_duel and not with_moves:
            # Python cannot call OpenSpiel's quickest rollout, but a search of one simulation is just that.
            evaluator = pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=rng.getrandbits(31))
            roll_out = pyspiel.MCTSBot(
                self._game, evaluator, uct_c=0, max_simulations=1, max_memory_mb=1, solve=False, seed=0, verbose=False
            ).mcts_search
        for state in states:
            player = state.current_player()
            if quick and player >= 0:
                for _ in range(count):
                    value = roll_out(state).total_reward * (-1 if player else 1)
                    yield (
                        ((value - self._lowest) / self._range, (-value - self._lowest) / self._range),
                        None,
                        None,
                        False,
                    )
                continue
            first = len(state.history()) if with_moves else 0
            for _ in range(count):
                end = state.clone()
                result = self.scaled(pyspiel.evaluate_bots(end, bots, rng.getrandbits(31)))
                yield result, self._moves(end, first, player) if with_moves else None, None, False

    def _moves(self, end: Any, first: int, mover: int) -> str:
        """The players' moves in a finished game from ply `first`, which is `mover`'s, as items of JSON."""
        plies = self._plies
        if self._notation.alternates:
            items = end.history()[first:]
            for turn in 0, 1:
                items[turn::2] = map(plies[(mover + turn) % 2].__getitem__, items[turn::2])
            return ",".join(items)
        # This is slower than the rollout, since it makes an object of each ply.
        return ",".join(
            [plies[player][ply.action] for ply in end.full_history()[first:] if (player := ply.player) >= 0]
        )
