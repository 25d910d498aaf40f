"""Answers the daemon's `rules/*` requests from a `Rules` class, as a command or for a connection."""

import contextlib
import functools
import itertools
import json
import os
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from random import Random
from typing import Any

from ._check import check
from ._errors import INTERNAL_ERROR, INVALID_POSITION, LONGEST_MESSAGE, METHOD_NOT_FOUND
from ._fingerprint import fingerprint
from ._hidden import Dealer, has_redeal, has_view, view_of
from ._json import encode
from ._moves import name_of, numbers, seat
from ._nodes import Json, describer_of, usual_players
from ._rules import Played, Playout, Rules, Wishes
from ._search import search

# The daemon quotes only so much, and the place of the error comes last.
_LONGEST_COMPLAINT = 1000


class Refusal(Exception):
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
        "players": usual_players(rules),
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


def _start(rules: type[Rules], params: Json) -> str:
    settings = params.get("rules")
    if not isinstance(settings, dict | None):
        raise Refusal(INVALID_POSITION, "rules must be an object")
    try:
        game = rules.start(settings or {}, params.get("position"))
    except ValueError as error:
        raise Refusal(INVALID_POSITION, _clip(str(error))) from error
    describer = describer_of(rules)
    node = describer.without_state(game, True, True)
    # The attribute may be the game's own list of players.
    if type(game.players) is int and game.players != usual_players(rules):
        node["players"] = game.players
    if describer.is_for_points(game, settings or {}):
        node["forPoints"] = True
    return describer.encode([node], [game])[1:-1]


def _apply(rules: type[Rules], params: Json) -> str:
    describer, games = describer_of(rules), []
    strings, load = describer.moves.strings, rules.load
    for job in params["jobs"]:
        game, move = load(job["state"]), job["move"]
        game.play(move if move in strings else describer.moves.find(game, move))
        games.append(game)
    return describer.text(games, params.get("drawing", True), params.get("scores", False))


def _redeal(rules: type[Rules], params: Json) -> str:
    dealer, games = Dealer(params["seed"]), list[Any]()
    for job in params["jobs"]:
        games.append(game := rules.load(job["state"]))
        dealer.game = game
        games[-1].redeal(job["player"], dealer)
    return describer_of(rules).text(games, params.get("drawing", True), params.get("scores", False))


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

    def result() -> str:
        if rules is None or request["method"] not in _METHODS:
            raise Refusal(METHOD_NOT_FOUND, f"no game here answers {request['method']}")
        return _METHODS[request["method"]](rules, request.get("params") or {})

    return respond(request, result)


def respond(request: Json, result: Callable[[], str]) -> bytes:
    head = f'{{"jsonrpc":"2.0","id":{encode(request["id"])}'
    try:
        text = f'{head},"result":{result()}}}'.encode()
        if len(text) > LONGEST_MESSAGE:
            raise Refusal(INTERNAL_ERROR, f"the answer is {len(text)} bytes; the daemon takes {LONGEST_MESSAGE}")
        return text
    except Refusal as refusal:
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
    advice = f'This program hosts a game. Start it with: kibitzer serve --rules "python {sys.argv[0]}"'
    answer_stdin(functools.partial(answer, rules), advice)


def answer_stdin(response: Callable[[Json], bytes], advice: str) -> None:
    # The protocol moves to descriptors of its own, out of reach of `print`, `input`, C libraries and child processes.
    # What was printed earlier and is still in the buffer goes to stderr too.
    incoming, outgoing = os.dup(0), os.dup(1)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr
    if os.isatty(incoming):
        print(advice)
    with (
        contextlib.suppress(BrokenPipeError, KeyboardInterrupt),
        os.fdopen(incoming, "rb", 1 << 16) as requests,
        os.fdopen(outgoing, "wb") as responses,
    ):
        for line in requests:
            if line.strip() and "id" in (request := json.loads(line)):
                responses.write(response(request) + b"\n")
                responses.flush()
