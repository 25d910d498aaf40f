"""Pig: roll as often as you dare, then hold to bank the pot. A 1 loses the pot. The guide is docs/own-game.md."""

import kibitzer


class Pig(kibitzer.Rules):
    def __init__(self, goal: int = 30) -> None:
        self.goal = goal
        self.scores = [0, 0]
        self.player = 0
        self.pot = 0
        self.rolling = False

    def result(self) -> list[float] | None:
        if self.scores[self.player] + self.pot < self.goal:
            return None
        return [1, 0] if self.player == 0 else [0, 1]

    def to_move(self) -> kibitzer.Mover:
        return kibitzer.CHANCE if self.rolling else self.player

    def legal_moves(self) -> list[str]:
        if self.rolling:
            return ["1", "2", "3", "4", "5", "6"]
        return ["roll", "hold"] if self.pot else ["roll"]

    def play(self, move: str) -> None:
        self.rolling = move == "roll"
        if move == "hold":
            self.scores[self.player] += self.pot
        if move in ("hold", "1"):
            self.player, self.pot = 1 - self.player, 0
        elif move != "roll":
            self.pot += int(move)

    def show_board(self) -> list[str]:
        return [f"{self.scores[0]} to {self.scores[1]}, with {self.pot} in the pot"]


if __name__ == "__main__":
    Pig.serve()
