"""A computer player for a pygame Strands program that keeps its board in a dictionary."""

from collections.abc import Mapping
from typing import Any

import kibitzer
from kibitzer.strands import Axial, axial_rows, move_to_cells

Board = Mapping[Axial, Mapping[str, Any]]


def choose_cells(
    engine: kibitzer.Engine, board: Board, me: object, *, nobody: object = None, time_ms: int = 500
) -> list[Axial]:
    """The cells that `me` should cover now: none if the board is full.

    `board` is `{(row, col): {"label": 2, "owner": ...}}`. `me` and `nobody` are the `owner` of the mover's cells and
    of empty ones; any other is the opponent.
    """

    def stone(cell: Axial) -> str:
        owner = board[cell]["owner"]
        return "." if owner == nobody else "0" if owner == me else "1"

    side = max(row for row, _ in board) + 1
    rows = axial_rows(side)
    # Only the first stone has a rule of its own, so the mover can always be player 0.
    position = {
        "layout": ["".join(str(board[cell]["label"]) for cell in row) for row in rows],
        "stones": ["".join(stone(cell) for cell in row) for row in rows],
        "turn": 0,
    }
    move = engine.analyse(setup=kibitzer.Setup("strands", position=position), time_ms=time_ms).best_move
    return move_to_cells(move, side) if move else []


def main() -> None:
    """Plays both sides of a small board."""
    labels = "".join(["333", "3223", "32123", "3223", "333"])
    cells = [cell for row in axial_rows(3) for cell in row]
    board: dict[Axial, dict[str, Any]] = {
        cell: {"label": int(label), "owner": None} for cell, label in zip(cells, labels, strict=True)
    }
    mover, waiter = "black", "white"
    with kibitzer.Engine.spawn() as engine:
        while chosen := choose_cells(engine, board, mover, time_ms=100):
            print(mover, "covers", chosen)
            for cell in chosen:
                board[cell]["owner"] = mover
            mover, waiter = waiter, mover


if __name__ == "__main__":
    main()
