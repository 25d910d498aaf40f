"""Games written with no thought of JSON, for points, or with hidden hands. The argument names the one to host."""

import sys
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass, field
from enum import Enum, Flag, IntEnum
from fractions import Fraction
from random import Random

import numpy

import kibitzer


class Side(IntEnum):
    SOUTH = 0
    NORTH = 1


class Suit(Enum):
    CLUBS = "c"
    HEARTS = "h"


class Rights(Flag):
    LEFT = 1
    RIGHT = 2


Square = namedtuple("Square", "row column")


@dataclass(frozen=True)
class Card:
    suit: Suit
    rank: int


@dataclass(slots=True)
class Seat:
    cards: list = field(default_factory=list)
    game: object = None


class Pile(list):
    def top(self):
        return self[-1]


VALUES = [
    (1, (2, "$3")),
    {3, 1, "x", (2,)},
    frozenset({Suit.CLUBS, Suit.HEARTS}),
    {1: "a", (0, 1): Card(Suit.CLUBS, 7), "$": None},
    {"$tuple": [1], "plain": ()},
    [Side.NORTH, Rights.LEFT | Rights.RIGHT, Rights(0), True, 1, 1.0],
    Square(1, 2),
    Counter("aab"),
    defaultdict(list, {1: [2]}),
    deque([1, 2], maxlen=3),
    [float("inf"), -float("inf"), 1 << 80, Fraction(1, 3), range(1, 9, 2), b"\0a", bytearray(b"b"), 2j],
    Pile([Card(Suit.HEARTS, 2)]),
    numpy.array([[1, 2], [3, 4]], numpy.int8),
    numpy.array([0.5, numpy.inf]),
    numpy.array(["$", "x"]),
    numpy.zeros((0, 3), bool),
    numpy.int16(7),
]


@dataclass
class Heaps(kibitzer.Rules):
    """Nim, in which whoever takes the last stone wins."""

    sizes: tuple = (1, 2, 4)
    turn: Side = Side.SOUTH

    def __post_init__(self):
        self.heaps = numpy.array(self.sizes)
        self.touched = set()

    def result(self):
        if not self.heaps.any():
            return self.turn is Side.NORTH, self.turn is Side.SOUTH

    def to_move(self):
        return self.turn

    def legal_moves(self):
        return ((heap, count + 1) for heap, size in enumerate(self.heaps) for count in range(size))

    def play(self, move):
        heap, count = move
        self.heaps[heap] -= count
        self.touched.add(Square(heap, 0))
        self.turn = Side(1 - self.turn)

    def estimate(self):
        return numpy.array([0.5, 0.5])


class Aliased(kibitzer.Rules):
    """Two attributes are one list, which no state keeps."""

    def __init__(self):
        self.piles = [[], []]
        self.mine = self.piles[0]

    def result(self):
        return [1, 0] if len(self.mine) == 3 else None

    def to_move(self):
        return 0

    def legal_moves(self):
        return [1, 2]

    def play(self, move):
        self.mine.append(move)


class Loaded(Aliased):
    def __init__(self):
        self.mine = []
        self.dice = Random(1)


class Gamble(kibitzer.Rules):
    """Each player in turn takes a sure sum, or tosses for the first or the second of two others."""

    plays_for_points = True

    def __init__(self, players=1, sure=10, toss=(100, -20)):
        self.players, self.sure, self.toss = players, sure, list(toss)
        self.won, self.is_tossing = [], False

    def result(self):
        return self.won if len(self.won) == self.players else None

    def to_move(self):
        return kibitzer.CHANCE if self.is_tossing else len(self.won)

    def legal_moves(self):
        return [0, 1] if self.is_tossing else ["sure", "toss"]

    def play(self, move):
        if move != "toss":
            self.won.append(self.toss[move] if self.is_tossing else self.sure)
        self.is_tossing = move == "toss"


class Climb(kibitzer.Rules):
    """A lone player picks digits, and each that differs from the last scores its value."""

    players = 1

    def __init__(self, length=14):
        self.left, self.last, self.score = length, 0, -30

    def result(self):
        return None if self.left else self.score

    def to_move(self):
        return 0

    def legal_moves(self):
        return range(6)

    def play(self, move):
        self.score += move * (move != self.last)
        self.left, self.last = self.left - 1, move


class Guess(kibitzer.Rules):
    """Player 0 guesses which of ten cards lies face down."""

    def __init__(self):
        self.card = self.guess = None

    def result(self):
        return None if self.guess is None else [self.guess == self.card, self.guess != self.card]

    def to_move(self):
        return kibitzer.CHANCE if self.card is None else 0

    def legal_moves(self):
        return range(10)

    def play(self, move):
        setattr(self, "card" if self.card is None else "guess", move)

    def redeal(self, player, rng):
        if player == 0:
            self.card = rng.randrange(10)

    def show_board(self):
        return [f"the card is {self.card}"]


class Pennies(kibitzer.Rules):
    """Player 0 hides one of three coins, and loses if player 1 names it, unless it is the last, which is a draw.

    Both should play the coins in the proportion 1:1:2, and player 0 then gets 3/4.
    """

    def __init__(self):
        self.coins = []

    def result(self):
        if len(self.coins) == 2:
            own = 1 if self.coins[0] != self.coins[1] else 0.5 if self.coins[0] == 2 else 0
            return [own, 1 - own]

    def to_move(self):
        return len(self.coins)

    def legal_moves(self):
        return range(3)

    def play(self, move):
        self.coins.append(move)

    def redeal(self, player, rng):
        if player == 1 and self.coins:
            self.coins[0] = rng.randrange(3)

    def view(self, player):
        return self.coins if player == 0 else len(self.coins)


class Peeking(Pennies):
    """Its redeal changes the player's own coin."""

    def redeal(self, player, rng):
        self.coins = [rng.randrange(3) for _ in self.coins]


if __name__ == "__main__":
    globals()[sys.argv[1]].serve()
