import sys

import pygame
import pytest

import pygame_strands
from choose_cells import choose_cells
from daemon_fixtures import ROOT, code_blocks, run
from kibitzer.strands import axial_rows

EXAMPLES = ROOT / "clients/python/examples"


@pytest.fixture
def frame(monkeypatch):
    """Runs one frame of a game in a window that is never shown."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    pygame.font.init()
    screen, font = pygame.display.set_mode((pygame_strands.WIDTH, pygame_strands.HEIGHT)), pygame.font.Font(None, 30)

    def run_frame(game):
        # Stands for the example's `clock.tick`. Without a pause, the engine's thread may never get the GIL.
        pygame.time.wait(2)
        return pygame_strands.frame(screen, font, game)

    yield run_frame
    pygame.quit()


def click(cell, side):
    at = tuple(pygame_strands.centre(cell, side))
    pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, button=pygame.BUTTON_LEFT, pos=at))


def test_the_pygame_board_answers_input_while_the_engine_thinks(engine, frame):
    game = pygame_strands.Game(engine, "classic", time_ms=3_600_000, skill=20)
    click((0, 1), 6)
    while not game.hint():
        assert frame(game)
    assert game.state.moves == ["f7"]
    assert "Thinking" in game.status()
    pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_SPACE))
    while len(game.state.moves) < 2:
        assert frame(game)
    pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_n))
    assert frame(game)
    assert game.state.moves == []
    pygame.event.post(pygame.event.Event(pygame.QUIT))
    assert not frame(game)


def test_a_whole_game_is_played_by_clicking(engine, frame):
    game = pygame_strands.Game(engine, "side4", time_ms=5, skill=20)
    while not game.state.over:
        if game.choices:
            click(min(game.choices), 4)
        frame(game)
    assert "." not in "".join(game.state.position["stones"])
    assert game.status().endswith(("win.", "wins.", "draw."))


@pytest.mark.parametrize(("me", "rival", "nobody"), [("white", "black", None), (1, 2, 0)])
def test_choose_cells_finds_the_winning_cell(engine, me, rival, nobody):
    # Whoever takes the centre joins their two halves and wins.
    owners = {"m": me, "r": rival, ".": nobody}
    cells = [cell for row in axial_rows(3) for cell in row]
    marks = "".join([".rr", "mrrm", "mm.mm", "mrrm", "rrr"])
    board = {cell: {"label": 1, "owner": owners[mark]} for cell, mark in zip(cells, marks, strict=True)}
    board[0, 1]["label"] = 2
    assert choose_cells(engine, board, me, nobody=nobody, time_ms=60_000) == [(0, 0)]


def test_choose_cells_runs_as_a_script():
    assert run(sys.executable, EXAMPLES / "choose_cells.py").count("(") == 19


@pytest.mark.parametrize("page", ["docs/clients.md", "clients/python/README.md"])
def test_the_code_in_the_docs_runs(page, url):
    for block in code_blocks(page, "python"):
        assert run(sys.executable, "-c", block.replace("127.0.0.1:7420", url.removeprefix("http://")))
