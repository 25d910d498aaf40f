"""Reversi on 8x8. A player who cannot move passes."""

from dataclasses import dataclass, field
from typing import Self

import kibitzer

NAMES = [f"{'abcdefgh'[cell % 8]}{cell // 8 + 1}" for cell in range(64)]
CELLS = {name: cell for cell, name in enumerate(NAMES)}
DIRECTIONS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
CORNERS = (0, 7, 56, 63)


def ray(cell: int, down: int, right: int) -> list[int]:
    places = [(cell // 8 + down * far, cell % 8 + right * far) for far in range(1, 8)]
    return [8 * row + column for row, column in places if 0 <= row < 8 and 0 <= column < 8]


RAYS = [[cells for direction in DIRECTIONS if len(cells := ray(cell, *direction)) > 1] for cell in range(64)]


def first_board() -> list[int]:
    return [{27: -1, 28: 1, 35: 1, 36: -1}.get(cell, 0) for cell in range(64)]


@dataclass
class Reversi(kibitzer.Rules):
    board: list[int] = field(default_factory=first_board)
    turn: int = 0
    passes: int = 0

    def to_move(self) -> int:
        return self.turn

    def flips(self, cell: int) -> list[int]:
        board, mine, flipped = self.board, 1 - 2 * self.turn, []
        for cells in RAYS[cell]:
            if board[cells[0]] == -mine:
                for far, other in enumerate(cells):
                    if board[other] != -mine:
                        flipped += cells[:far] if board[other] else []
                        break
        return flipped

    def legal_moves(self) -> list[str]:
        return [NAMES[cell] for cell, disc in enumerate(self.board) if not disc and self.flips(cell)] or ["pass"]

    def play(self, move: str) -> None:
        self.passes = self.passes + 1 if move == "pass" else 0
        if not self.passes:
            for cell in [CELLS[move], *self.flips(CELLS[move])]:
                self.board[cell] = 1 - 2 * self.turn
        self.turn = 1 - self.turn

    def result(self) -> list[float] | None:
        if self.passes < 2 and 0 in self.board:
            return None
        lead = sum(self.board)
        return [float(lead > 0), float(lead < 0)] if lead else [0.5, 0.5]

    def show_scores(self) -> list[int]:
        return [self.board.count(1), self.board.count(-1)]

    # The rest is for the rival in duel.py.
    scale = 20.0

    def heuristic(self) -> float:
        return sum(self.board) + 15 * sum(self.board[corner] for corner in CORNERS)

    def clone(self) -> Self:
        return type(self)(self.board[:], self.turn, self.passes)


if __name__ == "__main__":
    Reversi.serve()
