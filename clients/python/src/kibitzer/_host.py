"""Answers the daemon's `rules/*` requests from a `Rules` class, as a command or for a connection."""

import contextlib
import functools
import itertools
import json
import os
import re
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from random import Random
from typing import Any
from weakref import WeakKeyDictionary

from . import _state
from ._check import check
from ._errors import INTERNAL_ERROR, INVALID_POSITION, LONGEST_MESSAGE, METHOD_NOT_FOUND
from ._fingerprint import fingerprint
from ._hidden import Dealer, has_redeal, has_view, view_of
from ._json import encode
from ._moves import Moves, name_of, numbers, seat
from ._rules import CHANCE, Played, Playout, Rules, Wishes, is_saved_for
from ._search import search

Json = dict[str, Any]


# The daemon quotes only so much, and the place of the error comes last.
_LONGEST_COMPLAINT = 1000
_LONG_NUMBER = re.compile(r"\d{19}")
# So many random games of so many moves show whether a lone player's results are points.
_POINTS_TRIAL = (8, 2000)


class _Refusal(Exception):
    """An error that is not a fault in the author's code, and so has no traceback. Its args are a code and a message."""


def _check_class(rules: type[Rules]) -> None:
    if not (isinstance(rules, type) and issubclass(rules, Rules)):
        raise TypeError(f"expected a subclass of kibitzer.Rules, not {rules!r}")
    if rules.__abstractmethods__:
        raise TypeError(f"{rules.__name__} must define {', '.join(sorted(rules.__abstractmethods__))}")


def describe(rules: type[Rules]) -> Json:
    """The answer to `rules/describe`, and the params of `registerGame`."""
    _check_class(rules)
    return {
        "name": getattr(rules, "name", rules.__name__.lower()),
        "players": _usual_players(rules),
        **({"zeroSum": True} if rules.zero_sum else {}),
        **({} if rules.version is None else {"version": str(rules.version)}),
        "fingerprint": fingerprint(rules, rules._sources()),
        "playOut": True,
        "optionalMoves": True,
        "optionalDrawing": True,
        "optionalScores": True,
        "optionalLimit": True,
        "search": True,
        "check": True,
        **({"redeal": True} if has_redeal(rules) else {}),
        **({"view": True} if has_view(rules) else {}),
    }


def _usual_players(rules: type[Rules]) -> int:
    """The class may have a property in its place."""
    return Rules.players if hasattr(rules.players, "__get__") else rules.players


class _Game:
    """What is known of a class, to describe its positions quickly."""

    def __init__(self, rules: type[Rules]) -> None:
        self.moves, self._has_view = Moves(), has_view(rules)
        self._has_hints = any(getattr(rules, name) is not getattr(Rules, name) for name in ("priors", "estimate", "key"))
        self._is_for_points: dict[str, bool] = {}

    def node(self, game: Rules, drawing: bool, with_scores: bool = False) -> Json:
        node: Json
        if (result := game.result()) is not None:
            node = {"result": numbers(result)}
        else:
            if type(player := game.to_move()) is not int:
                player = seat(player)
            node = {"player": player, "moves": self.moves.names(game.legal_moves())}
            if player == CHANCE:
                if (odds := game.odds()) is not None:
                    node["odds"] = odds
            elif self._has_view:
                node["view"] = view_of(game, player)
        if self._has_hints:
            _add_hints(game, node)
        if (drawing or with_scores) and (scores := game.show_scores()) is not None:
            node["scores"] = scores
        if drawing and (board := game.show_board()) is not None:
            node["board"] = board.splitlines() if isinstance(board, str) else board
        node["state"] = state = game.save()
        if drawing and is_saved_for(type(game)) and _LONG_NUMBER.search(encode(state)):
            node["state"] = state = _state.save(game, _state.fits_64_bits)
        if type(state) is _state.Unordered and result is None:
            _sort_moves(node)
        return node

    def is_for_points(self, game: Rules, settings: Json) -> bool:
        """A lone player's game need not say so."""
        if game.plays_for_points is True or game.players != 1:
            return game.plays_for_points is True
        if (key := encode(settings)) not in self._is_for_points:
            self._is_for_points = {key: _ends_in_points(type(game), settings)}
        return self._is_for_points[key]


_games: WeakKeyDictionary[type[Rules], _Game] = WeakKeyDictionary()


def _game(rules: type[Rules]) -> _Game:
    return _games.get(rules) or _games.setdefault(rules, _Game(rules))


def _add_hints(game: Rules, node: Json) -> None:
    if "player" in node:
        if node["player"] != CHANCE and (priors := game.priors()) is not None:
            node["priors"] = priors
        if (estimate := game.estimate()) is not None:
            node["estimate"] = estimate if type(estimate) is list else numbers(estimate)
    if (key := game.key()) is not None:
        node["key"] = key


def _sort_moves(node: Json) -> None:
    """Equal states must list their moves alike."""
    order = sorted(range(len(node["moves"])), key=node["moves"].__getitem__)
    for field in "moves", "odds", "priors":
        if len(node.get(field, ())) == len(order):
            node[field] = [node[field][index] for index in order]


def _ends_in_points(rules: type[Rules], settings: Json) -> bool:
    rng = Random(0)
    # A fault in the rules is for the request that meets it to report.
    with contextlib.suppress(Exception):
        results = (rules.start(settings, None)._play_at_random(rng, None, _POINTS_TRIAL[1]) for _ in range(_POINTS_TRIAL[0]))
        return any(result is not None and not 0 <= numbers(result)[0] <= 1 for result in results)
    return False


def _start(rules: type[Rules], params: Json) -> str:
    settings = params.get("rules")
    if not isinstance(settings, dict | None):
        raise _Refusal(INVALID_POSITION, "rules must be an object")
    try:
        game = rules.start(settings or {}, params.get("position"))
    except ValueError as error:
        raise _Refusal(INVALID_POSITION, _clip(str(error))) from error
    node = _game(rules).node(game, drawing=True)
    # The attribute may be the game's own list of players.
    if type(game.players) is int and game.players != _usual_players(rules):
        node["players"] = game.players
    if _game(rules).is_for_points(game, settings or {}):
        node["forPoints"] = True
    return encode(node)


def _apply(rules: type[Rules], params: Json) -> str:
    drawing, with_scores = params.get("drawing", True), params.get("scores", False)
    known, nodes = _game(rules), []
    describe, strings = known.node, known.moves.strings
    for job in params["jobs"]:
        game, move = rules.load(job["state"]), job["move"]
        game.play(move if move in strings else known.moves.find(game, move))
        nodes.append(describe(game, drawing, with_scores))
    return encode(nodes)


def _redeal(rules: type[Rules], params: Json) -> str:
    drawing, with_scores = params.get("drawing", True), params.get("scores", False)
    known, dealer, nodes = _game(rules), Dealer(params["seed"]), []
    for job in params["jobs"]:
        game: Any = rules.load(job["state"])
        dealer.game = game
        game.redeal(job["player"], dealer)
        nodes.append(known.node(game, drawing, with_scores))
    return encode(nodes)


def _view(rules: type[Rules], params: Json) -> str:
    return encode([view_of(rules.load(job["state"]), job["player"]) for job in params["jobs"]])


@functools.lru_cache(maxsize=1 << 16)
def _ply_text(player: Any, move: Any) -> str:
    return encode((seat(player), name_of(move)))


def _plies_text(played: Played) -> str:
    try:
        return ",".join(itertools.starmap(_ply_text, played))
    except TypeError:  # A move cannot be hashed.
        return ",".join(itertools.starmap(_ply_text.__wrapped__, played))


@functools.lru_cache(maxsize=1 << 10)
def _result_text(*result: float) -> str:
    return encode([float(each) for each in result])


def _playout_text(playout: Playout) -> str:
    """Results and moves recur, and joining their kept text is several times quicker than encoding them."""
    result, played, scores, is_cut = playout
    if type(result) is not list and result is not None:
        result = numbers(result)
    text = '{"result":null' if result is None else f'{{"result":{_result_text(*result)}'
    if played:
        text += f',"moves":[{played if isinstance(played, str) else _plies_text(played)}]'
    if scores is not None:
        text += f',"scores":{_result_text(*scores)}'
    return text + (',"cut":true}' if is_cut else "}")


def _play_out(rules: type[Rules], params: Json) -> str:
    states, count = params["states"], params["count"]
    wishes = Wishes(count, params.get("moves", True), params.get("scores", False), params.get("limit"))
    entries = map(_playout_text, rules._play_outs(states, wishes, Random(params["seed"])))
    return "[" + ",".join("[" + ",".join(itertools.islice(entries, count)) + "]" for _ in states) + "]"


_METHODS: Mapping[str, Callable[[type[Rules], Json], str]] = {
    "rules/describe": lambda rules, _: encode(describe(rules)),
    "rules/start": _start,
    "rules/apply": _apply,
    "rules/playOut": _play_out,
    "rules/search": lambda rules, params: encode(search(rules, params)),
    "rules/redeal": _redeal,
    "rules/view": _view,
    "rules/check": lambda rules, params: encode(check(rules, params)),
}


def answer(rules: type[Rules] | None, request: Json) -> bytes:
    """The response to a request, whatever the author's code does. `rules` is None if no game is there to answer."""
    head = f'{{"jsonrpc":"2.0","id":{encode(request["id"])}'
    try:
        if rules is None or request["method"] not in _METHODS:
            raise _Refusal(METHOD_NOT_FOUND, f"no game here answers {request['method']}")
        result = _METHODS[request["method"]](rules, request.get("params") or {})
        text = f'{head},"result":{result}}}'.encode()
        if len(text) > LONGEST_MESSAGE:
            raise _Refusal(INTERNAL_ERROR, f"the answer is {len(text)} bytes; the daemon takes {LONGEST_MESSAGE}")
        return text
    except _Refusal as refusal:
        code, message = refusal.args
    except BaseException as error:
        # Only the main thread gets a real Ctrl-C.
        if isinstance(error, KeyboardInterrupt) and threading.current_thread() is threading.main_thread():
            raise
        with contextlib.suppress(OSError, ValueError):  # stderr is full or closed.
            traceback.print_exception(error)
        code, message = INTERNAL_ERROR, _summary(error)
    return f'{head},"error":{encode({"code": code, "message": message})}}}'.encode(errors="replace")


def _clip(text: str) -> str:
    return text if len(text) <= _LONGEST_COMPLAINT else f"{text[:_LONGEST_COMPLAINT]}…"


def _summary(error: BaseException) -> str:
    """The exception, and the innermost place that is neither in this package nor in the standard library."""
    ours = (Path(__file__).parent, Path(json.__file__).parent, Path(os.__file__).parent)
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename).parent not in ours]
    places = [f" ({Path(frame.filename).name}, line {frame.lineno}, in {frame.name})" for frame in frames]
    try:
        text = str(error)
    except Exception:
        text = "its __str__ failed"
    return f"{type(error).__name__}: {_clip(text)}" + "".join(places[-1:])


def serve(rules: type[Rules]) -> None:
    """Answers requests on stdin until it ends."""
    _check_class(rules)
    # The protocol moves to descriptors of its own, out of reach of `print`, `input`, C libraries and child processes.
    # What was printed earlier and is still in the buffer goes to stderr too.
    incoming, outgoing = os.dup(0), os.dup(1)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr
    if os.isatty(incoming):
        print(f'This program hosts a game. Start it with: kibitzer serve --rules "python {sys.argv[0]}"')
    with (
        contextlib.suppress(BrokenPipeError, KeyboardInterrupt),
        os.fdopen(incoming, "rb", 1 << 16) as requests,
        os.fdopen(outgoing, "wb") as responses,
    ):
        for line in requests:
            if line.strip() and "id" in (request := json.loads(line)):
                responses.write(answer(rules, request) + b"\n")
                responses.flush()
