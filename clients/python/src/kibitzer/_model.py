"""What a leaf of `rules/search` is worth to player 0: by its estimate, or by the weighted sum that the daemon sent."""

import json
from collections.abc import Callable
from itertools import repeat
from operator import itemgetter, mul
from typing import Any
from weakref import WeakKeyDictionary

from ._json import encode
from ._moves import seat
from ._rules import Rules

Figure = Callable[[Rules], float | None]
Term = Callable[[Any], float]
_latest: WeakKeyDictionary[type[Rules], tuple[str, Figure]] = WeakKeyDictionary()


def figure_of(model: dict[str, Any] | None, game: Rules, is_packed: bool) -> Figure:
    if model is None:
        return _by_estimate
    if _latest.get(type(game), ("",))[0] != model["id"]:
        _latest[type(game)] = model["id"], _compile(model, game, is_packed)
    return _latest[type(game)][1]


def _by_estimate(game: Rules) -> float | None:
    return None if (estimate := game.estimate()) is None else estimate[0] - estimate[1]


def _compile(model: dict[str, Any], game: Rules, is_packed: bool) -> Figure:
    terms = [_term(term) for term in model["terms"]]
    movers, (own_points, other_points), (own_guess, other_guess) = model["movers"], model["scores"], model["estimate"]

    def figure(game: Any) -> float | None:
        try:
            saved, total = save(game), movers[mover if type(mover := game.to_move()) is int else seat(mover)]
            for term in terms:
                total += term(saved)
        except (LookupError, TypeError):  # Dice are due, or the state has another shape.
            return None
        if (own_points or other_points) and (scores := game.show_scores()) is not None:
            total += own_points * scores[0] + other_points * scores[1]
        if (own_guess or other_guess) and (estimate := game.estimate()) is not None:
            total += own_guess * estimate[0] + other_guess * estimate[1]
        return total  # type: ignore[no-any-return]

    save: Callable[[Any], Any] = _through_json
    exact, save = figure(game), vars if type(game).save is Rules.save and not is_packed else type(game).save
    # What `save` gives may become a list, or get its keys as text, only on its way through JSON.
    if figure(game) != exact:
        save = _through_json
    return figure


def _through_json(game: Rules) -> Any:
    return json.loads(encode(game.save()))


def _term(term: dict[str, Any]) -> Term:
    path = term["path"]

    def follow(value: Any) -> Any:
        for step in path:
            value = value[step]
        return value

    find = itemgetter(path[0]) if len(path) == 1 else follow
    if (factor := term.get("factor")) is not None:
        return lambda saved: factor * find(saved)
    if factors := term.get("factors"):
        return lambda saved: sum(map(mul, factors, find(saved)))
    tables = [dict(zip(term["values"], row, strict=False)) for row in term["weights"]]
    if len(tables) > 1:
        others = [row[-1] for row in term["weights"]]
        return lambda saved: sum(map(dict.get, tables, find(saved), others))
    weight, other = tables[0].get, term["weights"][0][-1]

    def of_items(saved: Any) -> float:
        items = find(saved) or ()
        return sum(map(weight, items.values() if isinstance(items, dict) else items, repeat(other)))

    return of_items
