"""Games that call for different searches."""

import math
import time

import kibitzer
from kalah import Kalah


class Guided(Kalah):
    def estimate(self):
        chance = 1 / (1 + math.exp(-self.heuristic() / self.scale))
        return [chance, 1 - chance]


class Misguided(Guided):
    def estimate(self):
        return super().estimate()[::-1]

    def show_scores(self):
        return None


class SharingClone(Guided):
    def clone(self):
        return type(self)(self.pits, self.turn)


class OtherClone(Guided):
    def clone(self, cell):
        raise AssertionError("it is a kind of move")


class LateSharingClone(Guided):
    def clone(self):
        return type(self)(self.pits if self.pits[6] + self.pits[13] > 24 else self.pits[:], self.turn)


class Golf(Kalah):
    """Low scores win."""

    def show_scores(self):
        return [-score for score in super().show_scores()]


class Picking(kibitzer.Rules):
    """One player picks six digits, each of which a die may double. The result is their sum over `scale`."""

    players = 1

    def __init__(self, scale=128):
        self.scale, self.total, self.left, self.digit = scale, 0, 6, None

    def result(self):
        return None if self.left else [self.total / self.scale]

    def to_move(self):
        return 0 if self.digit is None else kibitzer.CHANCE

    def legal_moves(self):
        return list("0123456789") if self.digit is None else ["1", "2"]

    def play(self, move):
        if self.digit is None:
            self.digit = int(move)
        else:
            self.total, self.left, self.digit = self.total + self.digit * int(move), self.left - 1, None


class Ladder(kibitzer.Rules):
    """Whoever plays "up" four times running wins. Among so many other moves, random play hardly ever does."""

    def __init__(self):
        self.rungs, self.player, self.plies = [0, 0], 0, 0

    def result(self):
        return [float(rung == 4) for rung in self.rungs] if 4 in self.rungs else None

    def to_move(self):
        return self.player

    def legal_moves(self):
        return ["up", *"abcdefghijklmnopqrstuvwxyz"]

    def play(self, move):
        self.rungs[self.player] = self.rungs[self.player] + 1 if move == "up" else 0
        self.player, self.plies = 1 - self.player, self.plies + 1


class SlowLadder(Ladder):
    def play(self, move):
        time.sleep(0.002)
        super().play(move)
