"""A designer's own strategy as a program that takes a seat in `kibitzer match` and `kibitzer playtest`."""

import contextlib
import copy
import functools
import inspect
import sys
from collections.abc import Callable
from random import Random
from typing import Any

from ._blocking import Engine
from ._errors import METHOD_NOT_FOUND
from ._hidden import Dealer, has_redeal
from ._host import Refusal, answer_stdin, respond
from ._json import encode
from ._moves import Moves, name_of, seat
from ._nodes import Json
from ._rules import Rules, reload


class _OwnGame:
    """Follows a game by the author's rules."""

    def __init__(self, rules: type[Rules]) -> None:
        self._rules, self._moves = rules, Moves()
        self._start: tuple[Any, Any] | None = None
        self._played: list[str] = []

    def set_position(self, setup: Json) -> None:
        start, moves = (setup.get("rules"), setup.get("position")), setup.get("moves") or []
        if start != self._start or moves[: len(self._played)] != self._played:
            # `start` may keep and change the position.
            self._game, self._played = self._rules.start(*copy.deepcopy((start[0] or {}, start[1]))), []
        self._start = None
        for name in moves[len(self._played) :]:
            self._game.play(self._moves.find(self._game, name))
        self._start, self._played = start, moves

    def turn(self, params: Json, rng: Random) -> tuple[Any, int]:
        """The strategy gets a copy that it may change, and in which it cannot see the other hands."""
        game: Any = reload(self._game)
        player = seat(game.to_move())
        if has_redeal(self._rules):
            dealer = Dealer(rng.getrandbits(53))
            dealer.game = game
            game.redeal(player, dealer)
        return game, player


class _DaemonsGame:
    """Follows a game in a session of its own."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def set_position(self, setup: Json) -> None:
        self._to_move = self._engine.call("setPosition", setup)["toMove"]

    def turn(self, params: Json, rng: Random) -> tuple[Any, int]:
        return self._engine, params.get("player", self._to_move[0])


def serve_player(strategy: Callable[..., Any], rules: type[Rules] | None = None) -> None:
    """Makes this program a player, for `-e cmd=...`. From here on, `print` writes to stderr.

    `strategy(position, rng, player)` returns a legal move, and may leave out its last parameters. With `rules`, the
    position is an instance of those. Without, as for a built-in game, it is an `Engine` that is set to the position.
    """
    count, turns = _argument_count(strategy), 0

    def result(game: _OwnGame | _DaemonsGame, method: str, params: Json) -> str:
        nonlocal turns
        if method == "setPosition":
            game.set_position(params)
            turns = len(params.get("moves") or [])
            return "null"
        if method != "analyse":
            raise Refusal(METHOD_NOT_FOUND, f"a player does not answer {method}")
        rng = Random(f"{params.get('seed')} {turns}")
        position, player = game.turn(params, rng)
        return encode({"bestMove": name_of(strategy(*(position, rng, player)[:count]))})

    with contextlib.ExitStack() as stack:
        game = _DaemonsGame(stack.enter_context(Engine.spawn())) if rules is None else _OwnGame(rules)
        answer_stdin(
            lambda it: respond(it, functools.partial(result, game, it["method"], it.get("params") or {})),
            f'This program is a player. Give it a seat with: kibitzer match GAME -e cmd="python {sys.argv[0]}"',
        )


def _argument_count(strategy: Callable[..., Any]) -> int:
    """A parameter with a default, such as `depth=2`, is the strategy's own, unless it is named as one of ours."""
    parameters = inspect.signature(strategy).parameters.values()
    ours = [it for it in parameters if it.default is it.empty or it.name in ("rng", "player")]
    count = sum(it.kind in (it.POSITIONAL_ONLY, it.POSITIONAL_OR_KEYWORD) for it in ours)
    if not 1 <= count <= 3:
        raise TypeError("a strategy takes (position), (position, rng) or (position, rng, player)")
    return count
