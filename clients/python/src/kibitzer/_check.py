"""`rules/check`: a random game played straight through, beside one that is saved and loaded after every move."""

import json
from collections.abc import Callable
from random import Random
from typing import Any

from ._classes import attributes_of
from ._json import encode
from ._moves import Moves, numbers, seat
from ._rules import CHANCE, Rules, reload
from ._state import Packer, place_of

_ADVICE = "A state keeps neither the order of a set, nor that two attributes are one list or dictionary"


def check(rules: type[Rules], params: dict[str, Any]) -> dict[str, Any]:
    straight, rng, moves = rules.start(params.get("rules") or {}, None), Random(params["seed"]), Moves()
    twin, played = reload(straight), list[str]()
    while not (fault := _difference(straight, twin, moves)) and straight.result() is None:
        if len(played) >= params["limit"] or not (names := moves.names(straight.legal_moves())):
            break
        played += rng.choices(names, straight.odds() if straight.to_move() == CHANCE else None)
        for game in straight, twin:
            game.play(moves.find(game, played[-1]))
        twin = reload(twin)
    return {"fault": fault, "moves": played} if fault else {}


def _difference(straight: Rules, twin: Rules, moves: Moves) -> str | None:
    def result(game: Rules) -> Any:
        return None if (result := game.result()) is None else numbers(result)

    looks: dict[str, Callable[[Rules], Any]] = {"result": result, "save": lambda game: json.loads(encode(game.save()))}
    if straight.result() is None:
        looks["to_move"] = lambda game: seat(game.to_move())
        looks["legal_moves"] = lambda game: sorted(moves.names(game.legal_moves()))
    if (method := next((name for name, look in looks.items() if look(straight) != look(twin)), None)) is None:
        return None
    # With a `save` of the author's own, attributes such as caches may differ and do no harm.
    for name, value in attributes_of(straight).items():
        other = getattr(twin, name, None)
        if _shape(straight, value) != _shape(twin, other):
            advice = _ADVICE if type(straight).save is Rules.save else "`load` must restore all that `play` reads"
            return f"{_contrast(straight, name, value, other)}. {advice}"
    return _contrast(straight, method, looks[method](straight), looks[method](twin))


def _shape(game: Rules, value: Any) -> Any:
    try:
        return Packer(game).pack_whole(value, "")
    except TypeError:
        return type(value)


def _contrast(game: Rules, name: str, straight: Any, reloaded: Any) -> str:
    return (
        f"`{name}`{place_of(type(game), name)} is {straight!r:.200} in a game that is played straight through, "
        f"but {reloaded!r:.200} in one that is saved and loaded after each move"
    )
