"""`rules/search`: the last plies of the daemon's alpha-beta, here where a position costs no JSON."""

import json
import marshal
from collections.abc import Callable
from math import inf, log
from random import Random
from typing import Any
from weakref import WeakKeyDictionary

from ._json import encode
from ._model import figure_of
from ._rules import Rules

Copy = Callable[[Any], Any]
WIN = 1e9
_CLONE_TRIAL_MOVES = 12
_MOST_PLIES = 64
_copiers: WeakKeyDictionary[type[Rules], Copy] = WeakKeyDictionary()


class _GiveUp(Exception):
    """The daemon must search this position itself."""


def _reload(game: Rules) -> Rules:
    return game.load(json.loads(encode(game.save())))


def _copy_attributes(game: Rules) -> Rules:
    try:
        return game.load(marshal.loads(marshal.dumps(vars(game))))
    except ValueError:
        return _reload(game)


def _has_sound_clone(game: Any) -> bool:
    """A method of that name may mean something else, or may share a list with its copy."""
    rng = Random(0)
    try:
        for _ in range(_CLONE_TRIAL_MOVES):
            before, twin, copy = encode(game.save()), _reload(game), game.clone()
            move = rng.choice(twin.legal_moves())
            copy.play(move)
            twin.play(move)
            if type(copy) is not type(game) or (encode(game.save()), encode(copy.save())) != (
                before,
                encode(twin.save()),
            ):
                return False
            if (game := copy).result() is not None:
                break
    except Exception:
        return False
    return True


def _copier(game: Any) -> Copy:
    if (rules := type(game)) not in _copiers:
        by_state = _copy_attributes if rules.save is Rules.save else _reload
        _copiers[rules] = rules.clone if hasattr(rules, "clone") and _has_sound_clone(_reload(game)) else by_state
    return _copiers[rules]


def search(rules: type[Rules], params: dict[str, Any]) -> dict[str, Any]:
    """Minimax for player 0. The memo has, for each depth and player, the last two moves that caused a cut-off."""
    root = rules.load(params["state"])
    copy, measure = _copier(root), figure_of(params.get("model"), root)
    killers: list[list[str | None]] = params.get("memo") or []
    killers += [[None, None] for _ in range(2 * params["depth"] + 2 - len(killers))]
    nodes, most_nodes, weight, chosen = 0, params["nodes"], params["weight"], ""

    def value_of(game: Rules, depth: int, alpha: float, beta: float, ply: int, first: float, second: float) -> float:
        """`first` and `second` are the players' mobility."""
        nonlocal nodes, chosen
        mover, moves = game.to_move(), game.legal_moves()
        count = len(moves)
        if isinstance(mover, str) or not count or nodes > most_nodes or ply > _MOST_PLIES:
            raise _GiveUp
        pair = killers[2 * depth + mover]
        # A forced move costs no depth.
        if count > 1 or not ply:
            depth -= 1
            moves = list(moves)
            early: Any
            for early in pair if ply else (*pair, params.get("first")):
                if early in moves:
                    moves.remove(early)
                    moves.insert(0, early)
            if count > 2:
                first, second = (first, log(count)) if mover else (log(count), second)
        best, bonus = inf if mover else -inf, weight * (first - second)
        for move in moves:
            nodes += 1
            child = copy(game)
            child.play(move)
            if (result := child.result()) is not None:
                lead = result[0] - result[1]
                value = lead * WIN if abs(lead) == 1 else lead
            elif depth:
                value = value_of(child, depth, alpha, beta, ply + 1, first, second)
            elif (figure := measure(child)) is not None:
                value = figure + bonus
            else:
                raise _GiveUp
            if value >= best if mover else value <= best:
                continue
            best = value
            if not ply:
                chosen = move
            if value <= alpha if mover else value >= beta:
                if move != pair[1]:
                    pair[:] = pair[1], move
                break
            if mover:
                beta = value if value < beta else beta
            elif value > alpha:
                alpha = value
        return best

    try:
        value = value_of(root, params["depth"], params["alpha"], params["beta"], 0, *params["mobility"])
    except _GiveUp:
        return {"nodes": nodes, "memo": killers}
    return {"value": value, "move": chosen, "nodes": nodes, "memo": killers}
