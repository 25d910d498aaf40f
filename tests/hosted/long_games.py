"""Games that are as long, wide, large or slow as their rules say. `python long_games.py Long` hosts one."""

import os
import subprocess
import sys
import time
from pathlib import Path

import kibitzer


class Long(kibitzer.Rules):
    name = "long"

    def __init__(self, length=5000, width=2, pad=0, cells=0, notes=None):
        self.length, self.width, self.count, self.hash = length, width, 0, 0
        self.pad, self.cells, self.notes = "x" * pad, [0] * cells, notes

    def result(self):
        return None if self.count < self.length else [self.hash % 2, 1 - self.hash % 2]

    def to_move(self):
        return self.count % 2

    def legal_moves(self):
        return [str(move) for move in range(self.width)]

    def play(self, move):
        self.note("play")
        self.count, self.hash = self.count + 1, (self.hash * 100_003 + int(move) + 1) % 1_000_000_007

    def play_out(self, rng, played):
        winner = rng.getrandbits(1)
        return [winner, 1 - winner]

    def note(self, word):
        if self.notes:
            with Path(self.notes, "log").open("a") as log:
                print(word, file=log)

    def wait_for_release(self):
        self.note("waiting")
        while not Path(self.notes, "release").exists():
            time.sleep(0.01)


class SlowMoves(Long):
    def play(self, move):
        self.wait_for_release()
        super().play(move)


class SlowPlayouts(Long):
    def play_out(self, rng, played):
        self.wait_for_release()
        return [1, 0]


class Parent(Long):
    """Its first move starts a process in a session of its own, notes both ids, and never returns."""

    def play(self, move):
        child = subprocess.Popen(["sleep", "600"], start_new_session=True)
        self.note(f"{os.getpid()} {child.pid} {'KIBITZER_TOKEN' in os.environ}")
        time.sleep(600)


if __name__ == "__main__":
    globals()[sys.argv[1]].serve()
