"""Gabriele Cirulli's 2048 on 3x3, for one player. The result is the score over 8,000."""

import kibitzer

ROWS, COLUMNS = [[0, 1, 2], [3, 4, 5], [6, 7, 8]], [[0, 3, 6], [1, 4, 7], [2, 5, 8]]
LINES = {"L": ROWS, "R": [row[::-1] for row in ROWS], "U": COLUMNS, "D": [column[::-1] for column in COLUMNS]}


def slide(board: list[int], direction: str) -> tuple[list[int], int]:
    """The board after a move, and the points for it."""
    board, points = board[:], 0
    for line in LINES[direction]:
        tiles, merged = [board[cell] for cell in line if board[cell]], []
        while tiles:
            tile = tiles.pop(0)
            if tiles and tiles[0] == tile:
                tile += tiles.pop(0)
                points += tile
            merged.append(tile)
        for cell, tile in zip(line, [*merged, 0, 0, 0], strict=False):
            board[cell] = tile
    return board, points


class T2048(kibitzer.Rules):
    players = 1

    def __init__(self) -> None:
        self.board, self.due, self.score = [0] * 9, 2, 0

    def result(self) -> list[float] | None:
        return None if self.due or 0 in self.board or self.legal_moves() else [min(1, self.score / 8000)]

    def to_move(self) -> kibitzer.Mover:
        return kibitzer.CHANCE if self.due else 0

    def legal_moves(self) -> list[str]:
        if self.due:
            return [f"{tile}@{cell}" for cell in range(9) if not self.board[cell] for tile in (2, 4)]
        return [direction for direction in LINES if slide(self.board, direction)[0] != self.board]

    def odds(self) -> list[int]:
        return [9 if move[0] == "2" else 1 for move in self.legal_moves()]

    def play(self, move: str) -> None:
        if self.due:
            self.board[int(move[2])], self.due = int(move[0]), self.due - 1
        else:
            self.board, points = slide(self.board, move)
            self.score, self.due = self.score + points, 1

    def show_scores(self) -> list[int]:
        return [self.score]


if __name__ == "__main__":
    T2048.serve()
