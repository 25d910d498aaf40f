"""Moves and results of any type, as the text and the numbers that the daemon takes."""

import dataclasses
import functools
import itertools
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any

_MOST_REMEMBERED = 1 << 16
_INT = frozenset({int})


def name_of(move: Any, is_inner: bool = False) -> str:
    """`3`, `2,4`, `(0,1),(2,3)` or `NORTH`."""
    if type(move) is str:
        return move
    if type(move) is int:
        return str(move)
    if type(move) is tuple and not is_inner and move and _INT.issuperset(map(type, move)):
        return _name_of_numbers(move)
    if isinstance(move, Enum):
        return str.__str__(move) if isinstance(move, str) else move.name or str(move.value)
    if isinstance(move, tuple | list):
        parts = move
    elif isinstance(move, set | frozenset):
        parts = sorted(move, key=name_of)
    elif type(move).__module__ == "numpy":
        return name_of(move.tolist(), is_inner)
    elif _defines(move, "__str__") or isinstance(move, int | float | None):
        return str(move)
    elif dataclasses.is_dataclass(move):
        # Moves of two classes may have the same fields.
        fields = ",".join(name_of(getattr(move, field.name), True) for field in dataclasses.fields(move))
        return f"{type(move).__name__}({fields})"
    elif _defines(move, "__repr__"):
        return repr(move)
    else:
        return type(move).__name__ + name_of(list(vars(move).values()), True)
    text = ",".join(name_of(part, True) for part in parts)
    return f"({text})" if is_inner or not text else text


@functools.lru_cache(maxsize=_MOST_REMEMBERED)
def _name_of_numbers(move: tuple[int, ...]) -> str:
    return ",".join(map(str, move))


def _defines(move: object, method: str) -> bool:
    return getattr(type(move), method) is not getattr(object, method)


def listed(moves: Any) -> list[Any]:
    """What `legal_moves` gave, which may be a set or a generator."""
    if not isinstance(moves, set | frozenset):
        return list(moves)
    return sorted(moves) if are_numbers_or_squares(moves) else sorted(moves, key=name_of)


def are_numbers_or_squares(items: Any) -> bool:
    """Whether all are whole numbers, or all tuples of those. Most sets are, and they sort quickly."""
    kinds = set(map(type, items))
    return _INT.issuperset(map(type, itertools.chain.from_iterable(items)) if kinds == {tuple} else kinds)


def numbers(result: Any) -> Sequence[float]:
    """A `result`, which may hold booleans, or be a lone player's bare number."""
    if isinstance(result, Mapping):
        result = [result[player] for player in sorted(result)]
    try:
        return [each if type(each) is int else float(each) for each in result]
    except TypeError:
        return [float(result)]


def seat(mover: Any) -> Any:
    """What `to_move` gave, which may be a boolean or a member of an enum."""
    mover = mover.value if isinstance(mover, Enum) else mover
    return mover if isinstance(mover, str | None) else int(mover)


class Moves:
    """Names the moves of one game, and finds them again."""

    def __init__(self) -> None:
        self.strings: set[str] = set()
        """The names that can be played as they are, without listing the legal moves."""
        self._are_strings = True

    def names(self, moves: Any) -> list[str]:
        if type(moves) is not list:
            moves = listed(moves)
        try:
            "".join(moves)  # The quickest test that all are strings.
        except TypeError:
            self._are_strings = False
            self.strings.clear()
            return list(map(name_of, moves))
        return moves  # type: ignore[no-any-return]

    def find(self, game: Any, name: str) -> Any:
        """The legal move of that name. If there is none, `play` gets the name to make what it can of."""
        if name in self.strings:
            return name
        moves = listed(game.legal_moves())
        names = self.names(moves)
        move = moves[names.index(name)] if name in names else name
        if self._are_strings and len(self.strings) < _MOST_REMEMBERED:
            self.strings.update(each for each in moves if type(each) is str)
        return move
