"""Games whose figures are known. `python playtest_games.py Lottery` hosts one."""

import sys

import kibitzer


class Lottery(kibitzer.Rules):
    """Player 0 buys a ticket that changes nothing, or gives up. Then a loaded die names the winner."""

    players = 3

    def __init__(self, odds=(5, 3, 2), name="quit"):
        self.weights, self.name, self.bought, self.winner = list(odds), name, False, None

    def result(self):
        return None if self.winner is None else [player == self.winner for player in range(3)]

    def to_move(self):
        return kibitzer.CHANCE if self.bought else 0

    def legal_moves(self):
        return range(3) if self.bought else ["buy1", "buy2", self.name]

    def odds(self):
        return self.weights

    def play(self, move):
        self.winner = move if self.bought else 1 if move == self.name else None
        self.bought = True


class Relay(kibitzer.Rules):
    """Each turn brings the next of `GAINS`, so the lead after each round is with 0, 1, 0 and 0."""

    GAINS = (2, 1, 0, 3, 4, 0, 2, 1)

    def __init__(self):
        self.turn = 0

    def result(self):
        return [1, 0] if self.turn == len(self.GAINS) else None

    def to_move(self):
        return self.turn % 2

    def legal_moves(self):
        return ["left", "right"]

    def play(self, move):
        self.turn += 1

    def show_scores(self):
        return [sum(self.GAINS[player : self.turn : 2]) for player in range(2)]


class Together(kibitzer.Rules):
    RESULT = (0.75, 0.75)

    def __init__(self):
        self.is_over = False

    def result(self):
        return self.RESULT if self.is_over else None

    def to_move(self):
        return 0

    def legal_moves(self):
        return ["end"]

    def play(self, move):
        self.is_over = True


class Uneven(Together):
    players, RESULT = 3, (0.45, 0.3, 0.25)


if __name__ == "__main__":
    globals()[sys.argv[1]].serve()
