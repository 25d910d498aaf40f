"""An OpenSpiel game as `Rules`. A state is the text of its history: action numbers, with a space between them.

If the game began from a text such as a FEN, that comes first, and then a bar.
"""

import difflib
import importlib
import json
import math
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, ClassVar, Self

from .._fingerprint import members
from .._rules import CHANCE, Mover, Playout, Rules, Wishes

try:
    import pyspiel
except ImportError as error:
    raise ImportError("kibitzer.openspiel needs OpenSpiel: pip install open-spiel") from error

from ._hands import has_legal_history, sight_of, why_not_dealt
from ._notation import Notation
from ._rollouts import Rollouts

# OpenSpiel does not promise that a state's text shows all that matters. In these games it does, given the player to
# move. Others hide ko, repetition or a count of moves, and a key that ignored those would give false proofs.
SHOWN_WHOLE = frozenset(
    {"breakthrough", "clobber", "connect_four", "dots_and_boxes", "gomoku", "havannah", "hex", "mnk"}
    | {"nim", "othello", "pentago", "tic_tac_toe", "y"}
)
_MOST_PLAYERS = 8
_POSITIONS_KEPT = 2048


@dataclass(slots=True)
class _Position:
    """Shared through the cache, so its OpenSpiel state is never changed."""

    history: str
    state: Any
    actions: dict[str, int] | None = None
    is_legal: bool | None = None


class _Adapter(Rules):
    game: ClassVar[Any]
    game_sources: ClassVar[list[object]]
    keyed: ClassVar[bool]
    notation: ClassVar[Notation]
    rollouts: ClassVar[Rollouts]
    recent: ClassVar[OrderedDict[str, _Position]]
    """Saves replaying the history of a position that the daemon has just asked about."""

    def __init__(self, position: _Position) -> None:
        self._move_to(position)

    def _move_to(self, position: _Position) -> None:
        self.position = self.recent[position.history] = position
        if len(self.recent) > _POSITIONS_KEPT:
            self.recent.popitem(last=False)

    def _actions(self) -> dict[str, int]:
        if self.position.actions is None:
            self.position.actions = self.notation.legal_actions(self.position.state)
        return self.position.actions

    def result(self) -> list[float] | None:
        state = self.position.state
        return self.rollouts.scaled(state.returns()) if state.is_terminal() else None

    def to_move(self) -> Mover:
        player: int = self.position.state.current_player()
        return player if player >= 0 else CHANCE

    def legal_moves(self) -> list[str]:
        return list(self._actions())

    def odds(self) -> list[float]:
        odds = dict(self.position.state.chance_outcomes())
        return [odds[action] for action in self._actions().values()]

    def play(self, move: str) -> None:
        action = self._actions()[move]
        self._move_to(_Position(f"{self.position.history} {action}".lstrip(), self.position.state.child(action)))

    def key(self) -> str | None:
        return f"{self.position.state.current_player()} {self.position.state}" if self.keyed else None

    def show_board(self) -> list[str]:
        return str(self.position.state).rstrip().splitlines()

    def save(self) -> str:
        return self.position.history

    @classmethod
    def load(cls, state: str) -> Self:
        if position := cls.recent.pop(state, None):
            return cls(position)
        text, _, actions = state.rpartition("|")
        replayed = cls._first_state(text)
        for action in actions.split():
            replayed.apply_action(int(action))
        return cls(_Position(state, replayed))

    @classmethod
    def _first_state(cls, text: str) -> Any:
        try:
            return cls.game.new_initial_state(text) if text else cls.game.new_initial_state()
        except RuntimeError as error:
            raise ValueError(f"OpenSpiel cannot start {cls.name} from {text!r:.100}: {error}") from None

    @classmethod
    def start(cls, rules: Mapping[str, Any], position: Any) -> Self:
        if rules:
            raise ValueError(
                "an OpenSpiel game takes no rules: its parameters follow its name, as in hex(board_size=7)"
            )
        position = json.dumps(position) if isinstance(position, dict) else "" if position is None else position
        if not isinstance(position, str):
            raise ValueError(
                'a position is a string of OpenSpiel\'s action numbers, such as "3 3 4", or text that it can start from'
            )
        text, _, actions = position.rpartition("|")
        if not all(map(str.isdigit, actions.split())):
            text, actions = position, ""
        # An illegal action can crash OpenSpiel, so the client's history is checked before it is loaded.
        state = cls._first_state(text := text.strip())
        for index, action in enumerate(actions.split()):
            if action not in map(str, state.legal_actions()):
                raise ValueError(f"action {action:.20} is not legal after the {index} before it")
            state.apply_action(int(action))
        return cls.load(" ".join([f"{text}|"] * bool(text) + actions.split()))

    @classmethod
    def _sources(cls) -> object:
        # The class that `rules` made is left out: its other attributes follow from the game, and hold caches.
        subclasses = cls.__mro__[: cls.__mro__.index(_Adapter)]
        return _Adapter, [members(vars(each)) for each in subclasses if "recent" not in vars(each)], cls.game_sources

    @classmethod
    def _play_outs(cls, states: list[Any], wishes: Wishes, rng: Random) -> Iterator[Playout]:
        starts = (cls.load(state).position.state for state in states)
        return cls.rollouts.play(starts, wishes.playouts, rng, wishes.moves)


class _Concealed(_Adapter):
    def redeal(self, player: int, rng: Random) -> None:
        if self.position.is_legal is None:
            self.position.is_legal = has_legal_history(self.position.state)
        # Such a position is itself a deal. OpenSpiel may never return from dealing it again.
        if not self.position.is_legal:
            return
        sampler = pyspiel.UniformProbabilitySampler(rng.getrandbits(31), 0.0, 1.0)
        state = self.position.state.resample_from_infostate(player, sampler)
        self._move_to(_Position(" ".join(map(str, state.history())), state))

    def view(self, player: int) -> str:
        return sight_of(self.game, self.position.state, player)


def rules(game: Any, *, name: str | None = None) -> type[Rules]:
    """The `Rules` of a `pyspiel.Game`, or of a game named as for `pyspiel.load_game`, such as "hex(board_size=7)".

    It raises ValueError if the daemon cannot play that kind of game.
    """
    if isinstance(game, str):
        game = _load(game)
    if reason := _why_unplayable(game):
        raise ValueError(f"{game} cannot be hosted: {reason}")
    try:
        short_name, notation = game.get_type().short_name, Notation(game)
    except (RuntimeError, AttributeError) as error:
        raise ValueError(f"{game} fails in OpenSpiel itself, perhaps for want of a parameter: {error}") from error
    # The rules of a game that is written in Python, or read from a file, can change without OpenSpiel's version.
    is_fixed = type(game).__module__.startswith("pyspiel") and "filename" not in str(game)
    attributes = {
        "name": name or short_name,
        "players": game.num_players(),
        "zero_sum": _adds_up_to_1(game),
        "version": f"OpenSpiel {pyspiel.__version__} {game}" if is_fixed else None,
        "game": game,
        "game_sources": list(_game_sources(game)),
        "keyed": is_fixed and short_name in SHOWN_WHOLE,
        "notation": notation,
        "rollouts": Rollouts(game, notation),
        "recent": OrderedDict(),
    }
    return type(short_name, (_Concealed if _has_hidden_hands(game) else _Adapter,), attributes)


def _has_hidden_hands(game: Any) -> bool:
    return bool(game.get_type().information != pyspiel.GameType.Information.PERFECT_INFORMATION)


def _adds_up_to_1(game: Any) -> bool:
    """Whether the players' returns always add up to 1, once each is scaled to run from 0 to 1."""
    kind, least, most = game.get_type(), game.min_utility(), game.max_utility()
    is_constant = kind.utility in (kind.Utility.ZERO_SUM, kind.Utility.CONSTANT_SUM) and game.utility_sum() is not None
    return is_constant and math.isclose(game.utility_sum() - game.num_players() * least, most - least)


def _game_sources(game: Any) -> Iterator[object]:
    """A game's class and parameters, the file that it was read from, and those of any game that it wraps."""
    yield pyspiel.__version__, game.get_type().short_name, type(game), getattr(game, "__dict__", None)
    for name, value in sorted(game.get_parameters().items()):
        if name == "filename" and value:
            yield Path(value).read_bytes()
        elif isinstance(value, dict):
            inner = dict(value)
            yield from _game_sources(pyspiel.load_game(inner.pop("name"), inner))
        else:
            yield name, value


def _load(text: str) -> Any:
    short_name = text.partition("(")[0]
    # Importing OpenSpiel's Python games registers them, and is slow.
    if short_name not in pyspiel.registered_names() or "python_" in text:
        importlib.import_module("open_spiel.python.games")
    known = pyspiel.registered_names()
    if short_name not in known:
        nearest = "".join(f"; did you mean {each}?" for each in difflib.get_close_matches(short_name, known, 1))
        raise ValueError(f"OpenSpiel has no game named {short_name!r}{nearest}")
    try:
        return pyspiel.load_game(text)
    except (RuntimeError, LookupError) as error:
        raise ValueError(f"OpenSpiel cannot load {text}: {error}") from error


def _why_unplayable(game: Any) -> str | None:
    kind = game.get_type()
    if kind.dynamics != kind.Dynamics.SEQUENTIAL:
        return "its players do not move one at a time"
    if kind.chance_mode == kind.ChanceMode.SAMPLED_STOCHASTIC:
        return "it throws its own dice, without listing the outcomes"
    if game.num_players() > _MOST_PLAYERS:
        return f"it has {game.num_players()} players, and the most is {_MOST_PLAYERS}"
    if not 0 < game.max_utility() - game.min_utility() < math.inf:
        return "its returns have no finite range to scale from"
    return why_not_dealt(game) if _has_hidden_hands(game) else None
