"""Strands cell names, such as `"f6"`, and the axial `(row, col)` of pygame boards.

The centre is `(0, 0)` and rows grow downward. A cell's neighbours are `(±1, 0)`, `(0, ±1)`, `(-1, 1)` and `(1, -1)`.
`side` is the number of cells along one edge of the board: 6 for `classic`.
"""

import re
from collections.abc import Iterable

__all__ = ["Axial", "axial_rows", "cell_name", "cell_to_axial", "cells_to_move", "move_to_cells"]

Axial = tuple[int, int]


def axial_rows(side: int = 6) -> list[list[Axial]]:
    """Every cell, arranged like the rows of `layout`, `stones` and `ownership`."""
    return [[(row, col) for col in _columns(row, side)] for row in range(1 - side, side)]


def cell_name(cell: Axial, side: int = 6) -> str:
    """`(0, 0)` becomes `"f6"`."""
    row, col = cell
    if col not in _columns(row, side):
        raise ValueError(f"{cell} is not on a board of side {side}")
    return f"{chr(ord('a') + side - 1 - row)}{_columns(row, side).index(col) + 1}"


def cell_to_axial(name: str, side: int = 6) -> Axial:
    """`"f6"` becomes `(0, 0)`."""
    if parts := re.fullmatch(r"([a-z])([1-9][0-9]?)", name.strip().lower()):
        row = side - 1 - (ord(parts[1]) - ord("a"))
        columns, place = _columns(row, side), int(parts[2])
        if place <= len(columns):
            return row, columns[place - 1]
    raise ValueError(f"{name!r} is not a cell of a board of side {side}")


def move_to_cells(move: str, side: int = 6) -> list[Axial]:
    """The cells that a move covers."""
    return [cell_to_axial(name, side) for name in move.split(",")]


def cells_to_move(cells: Iterable[Axial], side: int = 6) -> str:
    """The move that covers these cells, written as the daemon writes it."""
    return ",".join(cell_name(cell, side) for cell in sorted(cells, key=lambda cell: (-cell[0], cell[1])))


def _columns(row: int, side: int) -> range:
    return range(max(0, -row) - side + 1, side - max(0, row)) if abs(row) < side else range(0)
