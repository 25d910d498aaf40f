"""Games that are small enough to solve by brute force. `python small_games.py Nim` hosts one."""

import copy
import functools
import json
import sys

import kibitzer
from kibitzer import CHANCE

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class TicTacToe(kibitzer.Rules):
    def __init__(self):
        self.cells = "." * 9

    def result(self):
        lines = {self.cells[a] + self.cells[b] + self.cells[c] for a, b, c in LINES}
        return [1, 0] if "XXX" in lines else [0, 1] if "OOO" in lines else None if "." in self.cells else [0.5, 0.5]

    def to_move(self):
        return 1 - self.cells.count(".") % 2

    def legal_moves(self):
        return [str(cell) for cell in range(9) if self.cells[cell] == "."]

    def play(self, move):
        self.cells = self.cells[: int(move)] + "XO"[self.to_move()] + self.cells[int(move) + 1 :]

    def show_board(self):
        return [self.cells[:3], self.cells[3:6], self.cells[6:]]


class Nim(kibitzer.Rules):
    """Take one to three from a heap, and move again after taking two. Whoever takes the last wins."""

    def __init__(self, heaps=(3, 4)):
        self.heaps = list(heaps)
        self.player = self.last = 0

    def result(self):
        return None if any(self.heaps) else [float(each == self.last) for each in range(self.players)]

    def to_move(self):
        return self.player

    def legal_moves(self):
        return [f"{'abc'[heap]}{take}" for heap, size in enumerate(self.heaps) for take in (1, 2, 3) if take <= size]

    def play(self, move):
        self.heaps["abc".index(move[0])] -= int(move[1])
        self.last = self.player
        if move[1] != "2":
            self.player = (self.player + 1) % self.players


class VersionedNim(Nim):
    name, version = "nim", "1"


class Misere(Nim):
    """It has Nim's name, states and moves, and the opposite results."""

    name = "nim"

    def result(self):
        return (result := super().result()) and result[::-1]


class VersionedMisere(Misere):
    version = "2"


class Nim3(Nim):
    players = 3


class Bet(kibitzer.Rules):
    """Player 0 picks a bet, and a loaded die settles it."""

    WINS_ON = (("low", "1"), ("mid", "2"), ("high", "3"), ("wide", "23"), ("sure", "123"), ("hopeless", ""))

    def __init__(self, without=()):
        self.bets = {bet: faces for bet, faces in self.WINS_ON if bet not in without}
        self.bet = self.face = None

    def result(self):
        return self.face and ([1, 0] if self.face in self.bets[self.bet] else [0, 1])

    def to_move(self):
        return CHANCE if self.bet else 0

    def legal_moves(self):
        return ["1", "2", "3"] if self.bet else list(self.bets)

    def odds(self):
        return [7, 2, 1]

    def play(self, move):
        self.bet, self.face = (self.bet, move) if self.bet else (move, None)

    def show_scores(self):
        return [-0.5, 2.25]


class Lock(kibitzer.Rules):
    """One player has to dial a code of four digits."""

    players = 1

    def __init__(self, code="2013"):
        self.code, self.dialled = code, ""

    def result(self):
        return [float(self.dialled == self.code)] if len(self.dialled) == 4 else None

    def to_move(self):
        return 0

    def legal_moves(self):
        return list("0123")

    def play(self, move):
        self.dialled += move


class Needle(kibitzer.Rules):
    """One of thousands of moves wins, and the others lose."""

    def __init__(self):
        self.picked = None

    def result(self):
        return self.picked and ([1, 0] if self.picked == "straw3210" else [0, 1])

    def to_move(self):
        return 0

    def legal_moves(self):
        return [f"straw{number}" for number in range(5000)]

    def play(self, move):
        self.picked = move


class Draw(kibitzer.Rules):
    """The order of the deck's fields decides the game."""

    version = "1"

    def __init__(self):
        self.deck, self.got = {"ace": 1, "two": 0}, None

    def result(self):
        return None if self.got is None else [self.got, 1 - self.got]

    def to_move(self):
        return 0

    def legal_moves(self):
        return ["draw"]

    def play(self, move):
        self.got = self.deck.pop(next(iter(self.deck)))


class Keyed(kibitzer.Rules):
    """Its key leaves out the rules."""

    def __init__(self, heap=7, misere=False):
        self.heap, self.misere, self.player = heap, misere, 0

    def result(self):
        winner = self.player if self.misere else 1 - self.player
        return None if self.heap else [1 - winner, winner]

    def to_move(self):
        return self.player

    def legal_moves(self):
        return ["1", "2"][: self.heap]

    def play(self, move):
        self.heap, self.player = self.heap - int(move), 1 - self.player

    def key(self):
        return str(self.heap)


class FalselyKeyed(Keyed):
    """Taking two turns the rules round, which the key does not show."""

    def play(self, move):
        super().play(move)
        self.misere ^= move == "2" and self.player == 0


def after(game, *moves):
    game = copy.deepcopy(game)
    for move in moves:
        game.play(move)
    return game


def value(game, player):
    """What `player` can expect if all the others play against them."""
    return _value(type(game), json.dumps(game.save()), player, min)


def best_case(game, player):
    """What `player` can expect if all the others help."""
    return _value(type(game), json.dumps(game.save()), player, max)


@functools.cache
def _value(rules, state, player, others):
    game = rules.load(json.loads(state))
    if result := game.result():
        return result[player]
    values = [_value(rules, json.dumps(after(game, move).save()), player, others) for move in game.legal_moves()]
    if game.to_move() == CHANCE:
        odds = game.odds() or [1] * len(values)
        return sum(each * weight for each, weight in zip(values, odds, strict=True)) / sum(odds)
    return max(values) if game.to_move() == player else others(values)


if __name__ == "__main__":
    globals()[sys.argv[1]].serve()
