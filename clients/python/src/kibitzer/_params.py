"""What calls take, and how it is written on the wire."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, SupportsIndex, TypedDict


@dataclass(frozen=True)
class Setup:
    """A position: a game, and the moves played from a start. `rules` and `position` are spelled as in the protocol."""

    game: str
    rules: Mapping[str, Any] | None = None
    position: Any = None
    moves: Sequence[str | int] = ()
    record: Mapping[str, Any] | None = None
    """The `players`, `winners` and `ending` of an imported game. The daemon ignores it."""


@dataclass(frozen=True)
class Clock:
    """The mover's clock. The engine decides how much of it to spend."""

    remaining_ms: float
    increment_ms: float | None = None
    moves_to_go: int | None = None


SetupLike = Setup | Mapping[str, Any]


class ReviewParams(TypedDict, total=False):
    """The limits of a search, of which the first reached ends it, and what it looks at."""

    setup: SetupLike | None
    depth: int | None
    time_ms: float | None
    nodes: int | None
    clock: Clock | None
    algorithm: str | None
    seed: int | None


class AnalyseParams(ReviewParams, total=False):
    """The params of `analyse`."""

    infinite: bool | None
    info: bool | None
    multi_pv: int | None
    search_moves: Sequence[str | int] | None
    ownership: bool | None
    skill: int | None
    player: int | None
    chaser: Mapping[str, int] | None


class LearnParams(TypedDict, total=False):
    """What to learn, and for how long: by default the session's game, for 5 minutes."""

    setup: SetupLike | None
    time_ms: float | None
    nodes: int | None
    move_time_ms: float | None
    seed: int | None


class SetOptionsParams(TypedDict, total=False):
    """The params of `set_options`."""

    threads: int | None
    hash_mb: int | None
    move_overhead_ms: float | None
    info: bool | None
    info_interval_ms: float | None
    algorithm: str | None
    multi_pv: int | None
    skill: int | None
    seed: int | None


def wire_name(name: str) -> str:
    """`time_ms` becomes `timeMs`."""
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


def wire_params(params: Mapping[str, object]) -> dict[str, object]:
    """Renames the params and leaves out those that are None."""
    return {wire_name(name): value for name, value in params.items() if value is not None}


def wire_value(value: object) -> object:
    """The `default` of `json.dumps`: it writes this module's classes, any mapping or sequence, and NumPy's integers."""
    if isinstance(value, Setup | Clock):
        return wire_params({field.name: getattr(value, field.name) for field in dataclasses.fields(value)})
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Sequence) and not isinstance(value, bytes | bytearray):
        return list(value)
    if isinstance(value, SupportsIndex):
        return value.__index__()
    raise TypeError(f"a {type(value).__name__} cannot be sent to the daemon")
