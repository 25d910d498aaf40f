"""Hosts with one fault each. `python broken_games.py Endless` hosts one."""

import os
import random
import sys
import threading

from small_games import Nim


class Faulty(Nim):
    """It works until someone takes three from the second heap."""

    name = "faulty"

    def play(self, move):
        if move == "b3":
            self.fail()
        super().play(move)


class Raises(Faulty):
    def fail(self):
        return 1 / 0


class Quits(Faulty):
    def fail(self):
        sys.exit("enough")


class Exits(Faulty):
    def fail(self):
        print("my last words", flush=True)
        os._exit(3)


class Silent(Faulty):
    def fail(self):
        threading.Event().wait()


class Nonsense(Faulty):
    def fail(self):
        self.to_move = lambda: 7

    def save(self):
        return {name: value for name, value in vars(self).items() if name != "to_move"}


class Noisy(Nim):
    def play(self, move):
        print("from Python", repr(sys.stdin.read()))
        os.write(1, b"from C\n")
        super().play(move)


class Endless(Nim):
    def play(self, move):
        self.player = 1 - self.player


class Stuck(Nim):
    def result(self):
        return None


class Unrepeatable(Nim):
    def play(self, move):
        super().play(move)
        self.last = random.getrandbits(50) if any(self.heaps) else self.last


class Forgetful(Nim):
    """Loading a position loses whose turn it is."""

    @classmethod
    def start(cls, rules, position):
        return super().start(rules, position and {**position, "player": 0})


if __name__ == "__main__":
    if sys.argv[1] == "Noisy":
        print("while loading")
    globals()[sys.argv[1]].serve()
