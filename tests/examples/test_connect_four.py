"""The Connect Four example, and each release's copy of it, against a plain solver."""

import functools
import json
import random
from pathlib import Path

import pytest

import kibitzer
from daemon_fixtures import ROOT, run

# The first test also compiles the example.
pytestmark = pytest.mark.timeout(3600)

COLUMNS, ROWS = 7, 6
EMPTY = ("",) * COLUMNS
OUTCOMES = {1: "win", 0: "draw", -1: "loss"}
FROZEN = sorted(ROOT.glob("tests/promises/*/connect_four.rs"))
assert FROZEN


@functools.cache
def artifacts():
    """Builds the example, and returns what Cargo made by name, without what only its build scripts use."""
    output = run("cargo", "build", "--locked", "--example", "connect_four", "--message-format=json", cwd=ROOT)
    built = [message for message in map(json.loads, output.splitlines()) if message["reason"] == "compiler-artifact"]
    (example,) = [each for each in built if each["target"]["name"] == "connect_four"]
    return {each["target"]["name"]: each for each in built if each["profile"] == example["profile"]}


def compile_outside(source, program):
    """Compiles a user's program against the libraries that Cargo has already built."""
    libraries = {name: Path(artifacts()[name]["filenames"][0]) for name in ["kibitzer", "serde", "serde_json"]}
    externs = [f"--extern={name}={path}" for name, path in libraries.items()]
    run(
        "rustc",
        "--edition=2024",
        *externs,
        f"-Ldependency={libraries['serde'].parent}",
        source,
        "-o",
        program,
        cwd=ROOT,
    )
    return program


@pytest.fixture(scope="module", params=[None, *FROZEN], ids=lambda path: path.parent.name if path else "current")
def engine(request, tmp_path_factory):
    if request.param:
        program = compile_outside(request.param, tmp_path_factory.mktemp("frozen") / "connect_four")
    else:
        program = artifacts()["connect_four"]["executable"]
    with kibitzer.Engine.spawn([str(program), "serve"], timeout=None) as engine:
        yield engine


def drop(board, column):
    """A board is a tuple of columns, each a string of its discs from the bottom."""
    disc = str(sum(map(len, board)) % 2)
    return (*board[:column], board[column] + disc, *board[column + 1 :])


def open_columns(board):
    return [column for column in range(COLUMNS) if len(board[column]) < ROWS]


def wins(board, column):
    """Whether a disc dropped in the column makes four in a row."""
    row, after = len(board[column]), drop(board, column)

    def cell(x, y):
        return after[x][y] if 0 <= x < COLUMNS and 0 <= y < len(after[x]) else "."

    directions = [(1, 0), (0, 1), (1, 1), (1, -1)]
    lines = ("".join(cell(column + dx * step, row + dy * step) for step in range(-3, 4)) for dx, dy in directions)
    return any(after[column][row] * 4 in line for line in lines)


def move_value(board, column):
    return 1 if wins(board, column) else -value(drop(board, column))


@functools.cache
def value(board):
    """Plain negamax: 1 if the mover wins, 0 for a draw and -1 for a loss."""
    return max((move_value(board, column) for column in open_columns(board)), default=0)


@functools.cache
def endgames():
    """Boards with 11 empty cells and no win in one move, with their moves: eight of each outcome."""
    rng, found = random.Random(1), {result: [] for result in OUTCOMES}
    while any(len(games) < 8 for games in found.values()):
        board, moves = EMPTY, []
        while len(moves) < COLUMNS * ROWS - 11 and (quiet := [c for c in open_columns(board) if not wins(board, c)]):
            moves.append(rng.choice(quiet))
            board = drop(board, moves[-1])
        if len(moves) == COLUMNS * ROWS - 11 and not any(wins(board, column) for column in open_columns(board)):
            found[value(board)].append((board, [str(column + 1) for column in moves]))
    return [game for games in found.values() for game in games[:8]]


@pytest.mark.parametrize("algorithm", ["auto", "minimax", "mcts"])
def test_proofs_agree_with_plain_negamax(engine, algorithm):
    for board, moves in endgames():
        engine.clear_table()
        engine.set_position("connect4", moves=moves)
        analysis = engine.analyse(algorithm=algorithm, nodes=20_000 if algorithm == "mcts" else 5_000_000)
        # MCTS proves a draw only by visiting every line, which it need not do.
        if algorithm == "mcts" and value(board) == 0 and analysis.score.outcome is None:
            continue
        assert (analysis.reason, analysis.score.outcome) == ("solved", OUTCOMES[value(board)]), moves
        assert move_value(board, int(analysis.best_move) - 1) == value(board), moves


def test_states_and_legal_moves_follow_the_rules(engine):
    for board, moves in endgames():
        rows = ["".join(column.ljust(ROWS, ".")[row] for column in board) for row in reversed(range(ROWS))]
        assert engine.set_position("connect4", moves=moves).position == {"discs": rows}
        engine.set_position("connect4", position={"discs": rows})
        assert list(engine.legal_moves().moves) == [str(column + 1) for column in open_columns(board)]


def test_four_in_a_row_ends_the_game(engine):
    engine.set_position("connect4", moves=list("121212"))
    state = engine.play(engine.analyse(depth=2).best_move)
    assert (state.over, list(state.winners), state.moves[-1]) == (True, [0], "1")


def test_a_full_column_and_a_floating_disc_are_refused(engine):
    with pytest.raises(kibitzer.IllegalMove):
        engine.set_position("connect4", moves=["1"] * 7)
    with pytest.raises(kibitzer.InvalidPosition, match="above an empty cell"):
        engine.set_position("connect4", position={"discs": ["0......", *["......."] * 5]})
