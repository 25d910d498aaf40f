"""Whether OpenSpiel can deal a game's hidden information again."""

from random import Random
from typing import Any

import pyspiel

_SAMPLED_GAMES = 3
_SAMPLED_PLIES = 200


def sight_of(game: Any, state: Any, player: int) -> str:
    has_memory = game.get_type().provides_information_state_string
    return state.information_state_string(player) if has_memory else state.observation_string(player)  # type: ignore[no-any-return]


def has_legal_history(state: Any) -> bool:
    """In hearts and euchre, OpenSpiel may deal hands with which an earlier card could not have been played."""
    replayed = state.get_game().new_initial_state()
    for action in state.history():
        if not replayed.is_chance_node() and action not in replayed.legal_actions():
            return False
        replayed.apply_action(action)
    return True


def why_not_dealt(game: Any) -> str | None:
    """A few random games show it. They are the same games in every copy of the host."""
    rng, sampler = Random(0), pyspiel.UniformProbabilitySampler(0, 0.0, 1.0)
    for _ in range(_SAMPLED_GAMES):
        state = game.new_initial_state()
        while not state.is_terminal() and len(state.history()) < _SAMPLED_PLIES:
            if not state.is_chance_node() and (
                reason := _fault(game, state, rng.randrange(game.num_players()), sampler)
            ):
                return f"it has hidden information, which OpenSpiel {reason}"
            state.apply_action(rng.choice(state.legal_actions()))
    return None


def _fault(game: Any, state: Any, player: int, sampler: Any) -> str | None:
    try:
        dealt, replayed = state.resample_from_infostate(player, sampler), game.new_initial_state()
        for action in dealt.history():
            replayed.apply_action(action)
        if sight_of(game, replayed, player) != sight_of(game, state, player):
            return "does not deal again without changing what the player sees"
    except (RuntimeError, AttributeError, TypeError):
        return "cannot deal again in every position"
    return None
