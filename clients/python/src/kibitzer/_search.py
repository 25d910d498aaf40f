"""`rules/search`: the last plies of the daemon's alpha-beta, here where a position costs no JSON."""

import marshal
import sys
from collections.abc import Callable
from math import inf, log
from random import Random
from typing import Any
from weakref import WeakKeyDictionary

from ._json import encode
from ._model import figure_of
from ._moves import listed, name_of, numbers, seat
from ._rules import Rules, reload
from ._state import PACKED

Copy = Callable[[Any], Any]
WIN = 1e9
_CLONE_TRIAL_MOVES = 12
_MOST_PLIES = 64
_clones: WeakKeyDictionary[type[Rules], bool] = WeakKeyDictionary()


class _GiveUp(Exception):
    """The daemon must search this position itself."""


def _copy_attributes(game: Rules) -> Rules:
    try:
        return game.load(marshal.loads(marshal.dumps(vars(game))))
    except ValueError:
        return reload(game)


def _copy_state(game: Rules) -> Rules:
    try:
        return game.load(marshal.loads(marshal.dumps(dict(game.save()))))
    except ValueError:
        return reload(game)


def _has_sound_clone(game: Any) -> bool:
    """A method of that name may mean something else, or may share a list with its copy."""
    rng = Random(0)
    try:
        for _ in range(_CLONE_TRIAL_MOVES):
            before, twin, copy = encode(game.save()), reload(game), game.clone()
            move = rng.choice(listed(twin.legal_moves()))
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


def _copier(game: Any, is_packed: bool) -> Copy:
    if (rules := type(game)) not in _clones:
        _clones[rules] = hasattr(rules, "clone") and _has_sound_clone(reload(game))
    if _clones[rules]:
        return rules.clone  # type: ignore[no-any-return]
    if rules.save is not Rules.save:
        return reload
    # Marshal would turn NumPy's arrays and numbers into bytes.
    return _copy_state if is_packed or game.__slots__ or "numpy" in sys.modules else _copy_attributes


def search(rules: type[Rules], params: dict[str, Any]) -> dict[str, Any]:
    """Minimax for player 0. The memo has, for each depth and player, the last two moves that caused a cut-off."""
    is_packed = isinstance(params["state"], dict) and PACKED in params["state"]
    root = rules.load(params["state"])
    copy, measure = _copier(root, is_packed), figure_of(params.get("model"), root, is_packed)
    killers: list[list[Any]] = params.get("memo") or []
    killers += [[None, None] for _ in range(2 * params["depth"] + 2 - len(killers))]
    nodes, most_nodes, weight, chosen = 0, params["nodes"], params["weight"], ""

    def value_of(game: Rules, depth: int, alpha: float, beta: float, ply: int, first: float, second: float) -> float:
        """`first` and `second` are the players' mobility."""
        nonlocal nodes, chosen
        mover, moves = game.to_move(), game.legal_moves()
        if type(moves) is not list or type(mover) is not int:
            mover, moves = seat(mover), listed(moves)
        count = len(moves)
        if isinstance(mover, str) or not count or nodes > most_nodes or ply > _MOST_PLIES:
            raise _GiveUp
        pair = killers[2 * depth + mover]
        # A forced move costs no depth.
        if count > 1 or not ply:
            depth -= 1
            moves = list(moves)
            early: Any
            for early in pair if ply else (*pair, _named(moves, params.get("first"))):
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
                own, other = numbers(result)
                lead = own - other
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
                chosen = name_of(move)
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
        answer = {"value": value, "move": chosen}
    except _GiveUp:
        answer = {}
    memo = [[move if type(move) in (str, int) else None for move in pair] for pair in killers]
    return answer | {"nodes": nodes, "memo": memo}


def _named(moves: list[Any], name: str | None) -> Any:
    return name if name is None or name in moves else next((move for move in moves if name_of(move) == name), None)
