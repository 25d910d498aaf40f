"""A position as the Node that the daemon takes."""

import contextlib
from collections.abc import Callable
from random import Random
from typing import Any
from weakref import WeakKeyDictionary

from . import _state
from ._hidden import has_view, view_of
from ._json import encode
from ._moves import Moves, numbers, seat
from ._rules import CHANCE, Rules, is_saved_for

Json = dict[str, Any]

# So many random games of so many moves show whether a lone player's results are points.
_POINTS_TRIAL = (8, 2000)


def usual_players(rules: type[Rules]) -> int:
    """The class may have a property in its place."""
    return Rules.players if hasattr(rules.players, "__get__") else rules.players


class Describer:
    """What is known of a class, to describe its positions quickly."""

    def __init__(self, rules: type[Rules]) -> None:
        self.moves, self._has_view = Moves(), has_view(rules)
        self._has_hints = any(
            getattr(rules, name) is not getattr(Rules, name) for name in ("priors", "estimate", "key")
        )
        self._is_saved_for = is_saved_for(rules)
        self._seems_plain = self._is_saved_for and not rules.__slots__
        self._is_for_points: dict[str, bool] = {}

    def text(self, games: list[Rules], drawing: bool, with_scores: bool) -> str:
        """The JSON of their Nodes."""
        return self.encode([self.without_state(game, drawing, with_scores) for game in games], games)

    def encode(self, nodes: list[Json], games: list[Rules]) -> str:
        """Adds each game's state to its Node, and gives the JSON."""
        text = None
        if self._seems_plain:
            states = list(map(vars, games))
            for node, state in zip(nodes, states, strict=True):
                node["state"] = state
            text = _state.encode_if_plain(nodes, states)
        text = text or self._encode_by(lambda game: game.save(), nodes, games)
        if self._is_saved_for and _state.has_huge_number(text):
            return self._encode_by(lambda game: _state.save(game, _state.fits_64_bits), nodes, games)
        return text

    def _encode_by(self, save: Callable[[Rules], Any], nodes: list[Json], games: list[Rules]) -> str:
        for node, game in zip(nodes, games, strict=True):
            node["state"] = state = save(game)
            self._seems_plain = self._seems_plain and _state.PACKED not in state
            if type(state) is _state.Unordered and "moves" in node:
                _sort_moves(node)
        return encode(nodes)

    def without_state(self, game: Rules, drawing: bool, with_scores: bool) -> Json:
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
        return node

    def is_for_points(self, game: Rules, settings: Json) -> bool:
        """A lone player's game need not say so."""
        if game.plays_for_points is True or game.players != 1:
            return game.plays_for_points is True
        if (key := encode(settings)) not in self._is_for_points:
            self._is_for_points = {key: _ends_in_points(type(game), settings)}
        return self._is_for_points[key]


_describers: WeakKeyDictionary[type[Rules], Describer] = WeakKeyDictionary()


def describer_of(rules: type[Rules]) -> Describer:
    return _describers.get(rules) or _describers.setdefault(rules, Describer(rules))


def _add_hints(game: Rules, node: Json) -> None:
    if "player" in node:
        if node["player"] != CHANCE and (priors := game.priors()) is not None:
            node["priors"] = priors
        if (estimate := game.estimate()) is not None:
            node["estimate"] = estimate if type(estimate) is list else numbers(estimate)
    if (key := game.key()) is not None:
        node["key"] = key if isinstance(key, str) else encode(_state.Packer(game).pack_whole(key, "key"))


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
        results = (
            rules.start(settings, None)._play_at_random(rng, None, _POINTS_TRIAL[1]) for _ in range(_POINTS_TRIAL[0])
        )
        return any(result is not None and not 0 <= numbers(result)[0] <= 1 for result in results)
    return False
