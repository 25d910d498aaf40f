"""Games that can be learned in seconds. `python learning_games.py Heap` hosts one."""

import sys

import kibitzer


class Heap(kibitzer.Rules):
    """Take one to three, and win by taking the last. Playouts cannot tell that it is best to leave a multiple of 4."""

    version = "1"

    def __init__(self, stones=30):
        self.stones, self.player = stones, 0

    def result(self):
        return None if self.stones else [float(each == self.player) for each in range(self.players)]

    def to_move(self):
        return self.player

    def legal_moves(self):
        return ["1", "2", "3"][: self.stones]

    def play(self, move):
        self.stones -= int(move)
        self.player = (self.player + bool(self.stones)) % self.players


class MisereHeap(Heap):
    name = "heap"

    def result(self):
        return (result := super().result()) and result[::-1]


class Crowd(Heap):
    players = 8


class Reseated(Heap):
    name = "heap"
    players = 3


class Endless(Heap):
    def play(self, move):
        self.player = 1 - self.player


class Siege(kibitzer.Rules):
    """Each player has a row of men, and one of many moves takes a rival man. Random games are nearly all drawn."""

    def __init__(self):
        self.board, self.player, self.quiet = "x" * 8 + "o" * 8, 0, 0

    def result(self):
        men = [self.board.count(man) for man in "xo"]
        return [float(men[1] < 4), float(men[0] < 4)] if min(men) < 4 else [0.5, 0.5] if self.quiet >= 12 else None

    def to_move(self):
        return self.player

    def legal_moves(self):
        return [str(number) for number in range(20)]

    def capture(self):
        return str((7 * self.quiet + 3 * self.board.count(".")) % 20)

    def play(self, move):
        is_capture = move == self.capture()
        self.board = self.board.replace("ox"[self.player], ".", is_capture)
        self.player, self.quiet = 1 - self.player, 0 if is_capture else self.quiet + 1


if __name__ == "__main__":
    globals()[sys.argv[1]].serve()
