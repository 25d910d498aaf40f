"""What calls return. Fields have the protocol's names, in snake case."""

import dataclasses
import functools
import types
import typing
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from ._params import Setup, wire_name


@dataclass(frozen=True, kw_only=True)
class Result:
    """A JSON object from the daemon."""

    raw: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)
    """The object as it arrived, with any fields that this version of the client does not know."""

    @classmethod
    def from_json(cls, raw: dict[str, Any]) -> Self:
        """Reads the object, and the objects within it."""
        known = _fields_by_wire_name(typing.cast(type, cls))
        values = {known[key].name: _read(known[key].type, value) for key, value in raw.items() if key in known}
        return cls(**{**values, "raw": raw})


@functools.cache
def _fields_by_wire_name(kind: type[Result]) -> dict[str, dataclasses.Field[Any]]:
    return {wire_name(each.name): each for each in dataclasses.fields(kind)}


def _read(kind: Any, value: Any) -> Any:
    if value is None:
        return None
    origin = typing.get_origin(kind)
    if origin is types.UnionType:
        return _read(typing.get_args(kind)[0], value)
    if origin is list:
        (item_kind,) = typing.get_args(kind)
        return value if item_kind in (str, int, float) else [_read(item_kind, item) for item in value]
    if kind is Setup:
        return Setup(**{each.name: value[each.name] for each in dataclasses.fields(Setup) if each.name in value})
    return kind.from_json(value) if isinstance(kind, type) and issubclass(kind, Result) else value


@dataclass(frozen=True, kw_only=True)
class Chance(Result):
    """One thing that the dice can show."""

    move: str
    probability: float


@dataclass(frozen=True, kw_only=True)
class State(Result):
    """A position, and how the game stands in it."""

    game: str
    rules: Any
    """An object, or in a hosted game the Setup's, which may be None."""
    position: Any
    """An object, or in a hosted game whatever JSON its host uses."""
    moves: list[str]
    to_move: list[int]
    scores: list[float]
    over: bool
    winners: list[int]
    groups: list[list[int]] | None = None
    chance: list[Chance] | None = None
    """Set while dice are due in a hosted game. Play one of these moves to go on."""
    board: list[str] | None = None
    """A hosted game's drawing of the position."""
    players: int | None = None
    """Set if a hosted game's rules give it another number of players than usual."""
    for_points: bool = False
    """Whether a hosted game ends in plain points. A `margin` is then the player's own points."""

    @property
    def setup(self) -> Setup:
        """A Setup that starts from this position."""
        return Setup(self.game, self.rules, self.position)


@dataclass(frozen=True, kw_only=True)
class ImportResult(Result):
    """The positions or games that were read, and sentences for the user on what was inferred."""

    setups: list[Setup]
    notes: list[str]


@dataclass(frozen=True, kw_only=True)
class Score(Result):
    """How good a position is for the analysed player. `outcome` and `exact` are set only when proven."""

    margin: float
    win_probability: float
    outcome: Literal["win", "loss", "draw"] | None
    exact: bool
    expected: list[float] = field(default_factory=list)
    """Each player's expected result."""


@dataclass(frozen=True, kw_only=True)
class Line(Result):
    """A candidate move, and the play expected from it."""

    move: str
    score: Score
    pv: list[str]


@dataclass(frozen=True, kw_only=True)
class TableUse(Result):
    """How the transposition table served a search."""

    hits: int
    permille: int


@dataclass(frozen=True, kw_only=True)
class Plan(Result):
    """A rectangle that some robots mean to close."""

    robots: list[int]
    rect: list[int]
    gain: int
    steps_left: int
    repair_steps: int


@dataclass(frozen=True, kw_only=True)
class RivalRobot(Result):
    """One robot of another player."""

    player: int
    robot: int


@dataclass(frozen=True, kw_only=True)
class Chase(Result):
    """A rival robot that follows one of the analysed player's."""

    robot: int
    by: RivalRobot
    rounds: int


@dataclass(frozen=True, kw_only=True)
class Insights(Result):
    """What an analysis of Rectangle adds."""

    plans: list[Plan] = field(default_factory=list)
    chasers: list[Chase] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Settled(Result):
    """How far a search had come when its best move changed for the last time."""

    depth: int
    nodes: int


@dataclass(frozen=True, kw_only=True)
class Analysis(Result):
    """The result of a search, or while `reason` is None its state so far."""

    player: int
    best_move: str | None
    score: Score
    lines: list[Line]
    algorithm: str
    depth: int
    nodes: int
    time_ms: int
    table: TableUse
    reason: str | None
    ownership: list[list[float]] | None = None
    cached: bool = False
    insights: Insights | None = None
    evaluator: str | None = None
    settled: Settled | None = None
    skill: int | None = None
    """Set below full skill. The move is then an opponent's, and the scores are not to be shown as analysis."""


@dataclass(frozen=True, kw_only=True)
class LegalMoves(Result):
    """A page of the legal moves, and what can extend an unfinished one. Rectangle has no `moves` or `total`."""

    moves: list[str] | None = None
    total: int | None = None
    choices: list[str]
    complete: bool


@dataclass(frozen=True, kw_only=True)
class Judgement(Result):
    """The verdict on one move. The scores are the mover's."""

    ply: int
    player: int
    move: str
    score: Score
    best_move: str
    best_score: Score
    loss: float
    verdict: str


@dataclass(frozen=True, kw_only=True)
class Reviewed(Judgement):
    """A verdict that has just been reached, one of `total`."""

    id: int
    total: int


@dataclass(frozen=True, kw_only=True)
class Cause(Result):
    """One thing that went wrong in a stretch."""

    kind: str
    ply: int
    cells: float
    text: str
    cell: list[int] | None = None
    rect: list[int] | None = None


@dataclass(frozen=True, kw_only=True)
class Stretch(Result):
    """Some rounds of Rectangle in which a player lost ground."""

    player: int
    start: int
    end: int
    loss: float
    causes: list[Cause]
    plan: Analysis


@dataclass(frozen=True, kw_only=True)
class Review(Result):
    """The verdicts on a game, in the order of play. A stopped review has only the last ones."""

    moves: list[Judgement]
    stretches: list[Stretch] | None = None
    expected: list[list[float]] | None = None
    stopped: bool = False


@dataclass(frozen=True, kw_only=True)
class Standing(Result):
    """The mean results of a seat with the model and of one without, in the latest games between the two."""

    games: int
    with_model: float
    without_model: float


@dataclass(frozen=True, kw_only=True)
class LearnResult(Result):
    """How far learning has come."""

    done: float
    nodes: int
    usage: str
    standing: Standing | None = None
    model: str | None = field(default=None, repr=False)
    """The file of the best model, in base64. An update has it when it has changed, and the answer if it ever has."""


@dataclass(frozen=True, kw_only=True)
class PerftResult(Result):
    """A count of move sequences, which is too low if it was stopped."""

    nodes: int
    stopped: bool = False


@dataclass(frozen=True, kw_only=True)
class Options(Result):
    """The options in force."""

    threads: int
    hash_mb: int
    move_overhead_ms: int
    info_interval_ms: int
    algorithm: str
    multi_pv: int
    skill: int
    seed: int
    info: bool = True


@dataclass(frozen=True, kw_only=True)
class GameInfo(Result):
    """A game that the daemon plays."""

    name: str
    algorithms: list[str]
    hosted: bool = False
    players: int | None = None
    """Set for a hosted game."""
    hidden_hands: bool = False
    """Whether players cannot see all of a position."""
    model_is_stale: bool = False
    """Whether its model was learned before its rules were last edited."""


@dataclass(frozen=True, kw_only=True)
class InitializeResult(Result):
    """What the daemon said of itself when the session began."""

    name: str
    version: str
    protocol: int
    games: list[GameInfo]
    options: Options
    limits: dict[str, Any]
