"""A small game for three after Sid Sackson's Can't Stop: four dice, short columns, and two columns win."""

from collections import Counter
from itertools import product

import kibitzer

HEIGHTS = {column: 4 - abs(column - 7) // 2 for column in range(2, 13)}
ROLLS = Counter("".join(sorted(dice)) for dice in product("123456", repeat=4))
FACES, ODDS = list(ROLLS), list(ROLLS.values())
GOAL, RUNNERS = 2, 3


class Cantstop(kibitzer.Rules):
    players = 3

    def __init__(self) -> None:
        self.turn, self.phase = 0, "dice"
        self.options: list[str] = []
        self.heights = [[0] * 13 for _ in range(self.players)]
        self.runners: dict[str, int] = {}
        self.owner: list[int | None] = [None] * 13

    def result(self) -> list[float] | None:
        columns = self.show_scores()
        return [int(count >= GOAL) for count in columns] if max(columns) >= GOAL else None

    def to_move(self) -> kibitzer.Mover:
        return kibitzer.CHANCE if self.phase == "dice" else self.turn

    def legal_moves(self) -> list[str]:
        return FACES if self.phase == "dice" else self.options if self.phase == "pick" else ["roll", "stop"]

    def odds(self) -> list[int]:
        return ODDS

    def height(self, column: int) -> int:
        return self.runners.get(str(column), self.heights[self.turn][column])

    def can_climb(self, column: int) -> bool:
        has_runner = str(column) in self.runners or len(self.runners) < RUNNERS
        return self.owner[column] is None and self.height(column) < HEIGHTS[column] and has_runner

    def end_turn(self) -> None:
        self.runners, self.turn, self.phase, self.options = {}, (self.turn + 1) % self.players, "dice", []

    def play(self, move: str) -> None:
        if self.phase == "dice":
            (a, b, c, d), options = map(int, move), set[str]()
            for pair in ((a + b, c + d), (a + c, b + d), (a + d, b + c)):
                columns = [str(column) for column in sorted(pair) if self.can_climb(column)]
                options.update(
                    ["+".join(columns)] if columns and len({*columns, *self.runners}) <= RUNNERS else columns
                )
            self.options, self.phase = sorted(options), "pick"
            if not options:
                self.end_turn()
        elif self.phase == "pick":
            for column in map(int, move.split("+")):
                self.runners[str(column)] = min(HEIGHTS[column], self.height(column) + 1)
            self.phase, self.options = "decide", []
        elif move == "roll":
            self.phase = "dice"
        else:
            for name, height in self.runners.items():
                self.heights[self.turn][int(name)] = height
                if height == HEIGHTS[int(name)]:
                    self.owner[int(name)] = self.turn
            self.end_turn()

    def show_scores(self) -> list[int]:
        return [self.owner.count(player) for player in range(self.players)]


if __name__ == "__main__":
    Cantstop.serve()
