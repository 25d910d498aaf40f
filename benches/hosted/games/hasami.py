"""Hasami shogi on 6x6. Men slide like rooks, and a row of men between two of the mover's is captured.

A player with two men left, or with no move, has lost. Forty moves without a capture are a draw.
"""

from dataclasses import dataclass, field
from typing import Self

import kibitzer

SIDE = 6
NAMES = [f"{'abcdef'[cell % SIDE]}{cell // SIDE + 1}" for cell in range(SIDE * SIDE)]
CELLS = {name: cell for cell, name in enumerate(NAMES)}


def ray(cell: int, down: int, right: int) -> list[int]:
    places = [(cell // SIDE + down * far, cell % SIDE + right * far) for far in range(1, SIDE)]
    return [SIDE * row + column for row, column in places if 0 <= row < SIDE and 0 <= column < SIDE]


RAYS = [[ray(cell, *step) for step in ((0, 1), (1, 0), (0, -1), (-1, 0))] for cell in range(SIDE * SIDE)]


@dataclass
class Hasami(kibitzer.Rules):
    board: list[int] = field(default_factory=lambda: [1] * SIDE + [0] * SIDE * (SIDE - 2) + [-1] * SIDE)
    turn: int = 0
    quiet: int = 0

    def to_move(self) -> int:
        return self.turn

    def legal_moves(self) -> list[str]:
        board, mine, moves = self.board, 1 - 2 * self.turn, []
        for cell, man in enumerate(board):
            if man == mine:
                for cells in RAYS[cell]:
                    for target in cells:
                        if board[target]:
                            break
                        moves.append(NAMES[cell] + NAMES[target])
        return moves or ["resign"]

    def play(self, move: str) -> None:
        board, mine = self.board, 1 - 2 * self.turn
        self.turn, self.quiet = 1 - self.turn, self.quiet + 1
        if move == "resign":
            self.board = [0 if man == mine else man for man in board]
            return
        board[CELLS[move[:2]]], board[CELLS[move[2:]]] = 0, mine
        for cells in RAYS[CELLS[move[2:]]]:
            for far, other in enumerate(cells):
                if board[other] != -mine:
                    if board[other] and far:
                        self.quiet = 0
                        for captured in cells[:far]:
                            board[captured] = 0
                    break

    def result(self) -> list[float] | None:
        if self.board.count(1 - 2 * self.turn) <= 2:
            return [self.turn, 1 - self.turn]
        if self.board.count(2 * self.turn - 1) <= 2:
            return [1 - self.turn, self.turn]
        return [0.5, 0.5] if self.quiet >= 40 else None

    # The rest is for the rival in duel.py.
    scale = 1.5

    def heuristic(self) -> float:
        return sum(self.board)

    def clone(self) -> Self:
        return type(self)(self.board[:], self.turn, self.quiet)


if __name__ == "__main__":
    Hasami.serve()
