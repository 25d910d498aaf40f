"""Names for OpenSpiel's actions."""

from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Any

import pyspiel

_SAMPLED_GAMES = 8
_SAMPLED_PLIES = 300
_SAMPLED_ACTIONS = 8


class _Names(dict[int, str]):
    """One player's actions, as a state names them."""

    def __init__(self, state: Any, player: int) -> None:
        self._state, self._player = state, player

    def __missing__(self, action: int) -> str:
        self[action] = " ".join(self._state.action_to_string(self._player, action).split()) or str(action)
        return self[action]


class Notation:
    """Asking OpenSpiel for the names of a position's moves takes longer than a rollout, so fixed names are kept.

    A few random games show whether names are fixed. They are the same games in every copy of the host.
    """

    def __init__(self, game: Any) -> None:
        self.fixed: dict[int, _Names] | None = None
        """Each player's names, unless they depend on the position, as chess's do."""
        self.alternates = game.num_players() == 2
        """Whether two players were seen to take strict turns, with no dice."""
        seen: dict[tuple[int, int], set[str]] = {}
        for state, actions in _samples(game):
            player = state.current_player()
            self.alternates &= player == len(state.history()) % 2
            names = _Names(state, player)
            for action in actions:
                seen.setdefault((player, action), set()).add(names[action])
        if all(len(names) == 1 for names in seen.values()):
            start = game.new_initial_state()
            fixed = {player: _Names(start, player) for player in range(-1, game.num_players())}
            try:
                if all(fixed[player][action] in names for (player, action), names in seen.items()):
                    self.fixed = fixed
            except pyspiel.SpielError:  # The first position cannot name a move that it does not have.
                pass

    def legal_actions(self, state: Any) -> dict[str, int]:
        """The legal actions by name. Those that share a name get their number after it."""
        player = state.current_player()
        names = self.fixed[player] if self.fixed else _Names(state, player)
        actions = state.legal_actions() if player >= 0 else [action for action, odds in state.chance_outcomes() if odds]
        named = dict(zip(map(names.__getitem__, actions), actions, strict=True))
        if len(named) == len(actions):
            return named
        uses = Counter(names[action] for action in actions)
        return {names[action] + f" #{action}" * (uses[names[action]] > 1): action for action in actions}


def _samples(game: Any) -> Iterator[tuple[Any, list[int]]]:
    """The positions of some random games, each with a few of its actions."""
    rng = Random(0)
    for _ in range(_SAMPLED_GAMES):
        state = game.new_initial_state()
        for _ in range(_SAMPLED_PLIES):
            if state.is_terminal():
                break
            legal = state.legal_actions()
            actions = rng.sample(legal, min(len(legal), _SAMPLED_ACTIONS))
            yield state, actions
            state.apply_action(actions[0])
