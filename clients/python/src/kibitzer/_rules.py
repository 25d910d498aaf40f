"""The class that a game's author fills in."""

import abc
import inspect
import itertools
import json
import marshal
from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, Final, Literal, NamedTuple, Self

from . import _state
from ._json import encode
from ._moves import listed

CHANCE: Final = "chance"
"""What `Rules.to_move` returns when dice are due."""

Mover = int | Literal["chance"]
Played = list[tuple[int, Any]]
Playout = tuple[Sequence[float] | None, Played | str | None, Sequence[float] | None, bool]
"""The result, the moves or the JSON of their items, the scores, and whether it was cut short."""


class Wishes(NamedTuple):
    """What the daemon asks of the playouts from each state."""

    playouts: int
    moves: bool
    scores: bool
    limit: int | None


class Rules(abc.ABC):
    """A game for the daemon to play. An instance is a position, which `play` changes in place.

    `__init__` sets up a new game. It gets the Setup's `rules` as keywords, and may refuse them with a ValueError.
    The attributes are the whole state. They may be of Python's usual types, NumPy arrays, or instances of your classes.

    Three more methods are used if you write them:
    - `redeal(self, player, rng)` draws again, in place, all that `player` cannot see. It makes hands hidden.
    - `view(self, player)` gives what `player` sees, so that the others in the search do not see the mover's hand.
    - `clone(self)` returns a copy, and makes minimax faster.
    """

    name: ClassVar[str]
    """What clients give as `game`. By default it is the class's name in lower case."""
    players: int = 2
    """`__init__` may set it from a rule."""
    plays_for_points: bool = False
    """Set it if `result` gives plain points, of any size and sign. Each player then plays for the most of their own."""
    zero_sum: ClassVar[bool] = False
    """Set it if every `result` adds up to 1. With two players, draws are then proven much sooner."""
    version: ClassVar[str | None] = None
    """Lets the daemon keep results across restarts. An edit to the code is noticed without a new one."""
    longest_playout: ClassVar[int] = 20_000
    """A playout of this many moves ends with `estimate`, if there is one."""

    @abc.abstractmethod
    def result(self) -> Sequence[float] | None:
        """For each player, from 0 (lost) to 1 (won). None until the game is over."""

    @abc.abstractmethod
    def to_move(self) -> Mover:
        """The player to move, from 0, or `CHANCE`."""

    @abc.abstractmethod
    def legal_moves(self) -> Iterable[Any]:
        """The mover's moves, or what the dice can show. A player who cannot move needs one such as "pass".

        Clients know a move that is not a string by its text, such as `3` or `2,4`.
        """

    @abc.abstractmethod
    def play(self, move: Any) -> None:
        """Plays one of `legal_moves`."""

    def odds(self) -> Sequence[float] | None:
        """When dice are due, a weight for each of `legal_moves`. They are equal by default."""
        return None

    def key(self) -> str | None:
        """Text that two positions share only if all that can follow is the same, for a state that holds history."""
        return None

    def estimate(self) -> Sequence[float] | None:
        """A guess at `result`."""
        return None

    def priors(self) -> Sequence[float] | None:
        """A weight for each of `legal_moves`, higher for the more promising."""
        return None

    def show_scores(self) -> Sequence[float] | None:
        """Each player's points, of which more are better. Margins are in these."""
        return None

    def show_board(self) -> Sequence[str] | None:
        """The position as rows of text."""
        return None

    def save(self) -> Any:
        """The position and its rules, as JSON values."""
        attributes = vars(self)
        if all(map(_state.is_plain, attributes.values())) and not self.__slots__:
            return attributes
        return _state.save(self) if is_saved_for(type(self)) else attributes

    @classmethod
    def load(cls, state: Any) -> Self:
        """The inverse of `save`. It may keep and change `state`."""
        game = cls.__new__(cls)
        if _state.PACKED in state:
            _state.unpack_into(game, state)
        # Unlike assigning `__dict__`, this keeps the interpreter's fast path for attributes.
        for name, value in state.items():
            setattr(game, name, value)
        return game

    @classmethod
    def start(cls, rules: Mapping[str, Any], position: Any) -> Self:
        """The game that a Setup asks for. Its `position`, unless None, is a state that the client may have written."""
        try:
            inspect.signature(cls).bind(**rules)
        except TypeError as error:
            known = ", ".join(inspect.signature(cls).parameters) or "none"
            raise ValueError(f"rules: {error}; the rules of this game are: {known}") from None
        game = cls(**rules)
        if position is None:
            return game
        if cls.save is not Rules.save:
            return cls.load(position)
        names = [name for name in game.save() if name != _state.PACKED]
        if not (isinstance(position, dict) and position.keys() >= set(names)):
            raise ValueError(f"a position must be an object with the fields {', '.join(names)}")
        try:
            loaded = cls.load(position)
            _state.adopt_types(loaded, game)
        except (LookupError, TypeError, AttributeError, ArithmeticError) as error:
            raise ValueError(f"the position is not a state of this game: {error!r}") from error
        return loaded

    def play_out(self, rng: Random, played: Played | None) -> Sequence[float]:
        """Plays at random to the end and returns the result. `played`, unless None, gets each `(player, move)`.

        Replace it with a quicker or wiser policy if you have one, using no randomness but `rng`.
        """
        if (result := self._play_at_random(rng, played, self.longest_playout)) is None:
            result = self.estimate()
        if result is None:
            raise RuntimeError(
                f"a random game did not end in {self.longest_playout} moves: "
                "add a rule that ends it, or an `estimate` to score it by"
            )
        return result

    def _play_at_random(self, rng: Random, played: Played | None, limit: int) -> Sequence[float] | None:
        weighted = type(self).odds is not Rules.odds
        # This loop is most of what the helper costs, and `rng.choice` would double that.
        for draw in map(rng.getrandbits, itertools.repeat(30, limit)):
            if (result := self.result()) is not None:
                return result
            if type(moves := self.legal_moves()) is not list:
                moves = listed(moves)
            try:
                move = moves[draw % len(moves)]
            except ZeroDivisionError:
                raise RuntimeError(f"there is neither a result nor a legal move in {self.save()!r:.300}") from None
            if weighted or played is not None:
                player: Any = self.to_move()
                if type(player) is str:
                    if weighted and (odds := self.odds()) is not None:
                        (move,) = rng.choices(moves, odds)
                elif played is not None:
                    played.append((player, move))
            self.play(move)
        return self.result()

    @classmethod
    def _play_outs(cls, states: list[Any], wishes: Wishes, rng: Random) -> Iterator[Playout]:
        """The playouts from each state in turn. An author's own policy has no limit."""
        limit = min(wishes.limit, cls.longest_playout) if wishes.limit and cls.play_out is Rules.play_out else None
        for state in states:
            # This is the quickest deep copy of JSON values.
            frozen = marshal.dumps(state)
            for _ in range(wishes.playouts):
                played: Played | None = [] if wishes.moves else None
                game, is_cut = cls.load(marshal.loads(frozen)), False
                result = game.play_out(rng, played) if limit is None else game._play_at_random(rng, played, limit)
                if result is None and limit is not None:
                    result = game.estimate()
                    is_cut = result is None or limit < cls.longest_playout
                yield result, played, game.show_scores() if wishes.scores else None, is_cut

    @classmethod
    def _sources(cls) -> object:
        """What the fingerprint is taken of."""
        return cls

    @classmethod
    def serve(cls) -> None:
        """Hosts the game on stdin and stdout, for `kibitzer --rules`. From here on, `print` writes to stderr."""
        from ._host import serve

        serve(cls)


def is_saved_for(rules: type[Rules]) -> bool:
    """Whether the author has written neither `save` nor `load`. Either would not expect packed attributes."""
    return rules.save is Rules.save and rules.load.__func__ is Rules.load.__func__  # type: ignore[attr-defined]


def reload(game: Rules) -> Rules:
    """A copy by way of JSON, as the daemon would hand it back."""
    return game.load(json.loads(encode(game.save())))
