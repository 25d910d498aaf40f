"""Hex: player 0 (X) joins the first and last rows, and player 1 (O) the first and last columns.

Moves are vertices as in HexGui's GTP, with a1 at the top left.
Try: kibitzer analyse hex --rules "python hex.py"
"""

import functools

import kibitzer

COLUMNS = "abcdefghijklmnopqrstuvwxy"
STEPS = [(0, 1), (0, -1), (1, 0), (-1, 0), (1, -1), (-1, 1)]


@functools.cache
def vertices(size: int) -> list[str]:
    """The name of each cell, row by row from a1."""
    return [f"{column}{row + 1}" for row in range(size) for column in COLUMNS[:size]]


@functools.cache
def neighbours(size: int) -> list[list[int]]:
    """The cells that touch each cell."""
    span = range(size)
    return [
        [(y + dy) * size + x + dx for dx, dy in STEPS if x + dx in span and y + dy in span] for y in span for x in span
    ]


class Hex(kibitzer.Rules):
    version = "1"
    zero_sum = True

    def __init__(self, size: int = 7) -> None:
        if type(size) is not int or not 2 <= size <= len(COLUMNS):
            raise ValueError(f"size must be a whole number from 2 to {len(COLUMNS)}")
        self.size = size
        self.cells = "." * size * size
        self.player = 0
        self.winner: int | None = None

    def result(self) -> list[float] | None:
        return None if self.winner is None else [1 - self.winner, self.winner]

    def to_move(self) -> int:
        return self.player

    def legal_moves(self) -> list[str]:
        return [vertex for vertex, stone in zip(vertices(self.size), self.cells, strict=True) if stone == "."]

    def play(self, move: str) -> None:
        cell = (int(move[1:]) - 1) * self.size + COLUMNS.index(move[0])
        self.cells = self.cells[:cell] + "XO"[self.player] + self.cells[cell + 1 :]
        # A group is connected, so it joins two opposite sides when it has a stone on every line between them.
        lines = {member % self.size if self.player else member // self.size for member in self.group(cell)}
        if len(lines) == self.size:
            self.winner = self.player
        self.player = 1 - self.player

    def group(self, cell: int) -> list[int]:
        """The stones connected to the one on `cell`."""
        cells, touching = self.cells, neighbours(self.size)
        group = [cell]
        for member in group:
            for other in touching[member]:
                if cells[other] == cells[cell] and other not in group:
                    group.append(other)
        return group

    def show_board(self) -> list[str]:
        return [" " * row + " ".join(self.cells[row * self.size :][: self.size]) for row in range(self.size)]


if __name__ == "__main__":
    Hex.serve()
