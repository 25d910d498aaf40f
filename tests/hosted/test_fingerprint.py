"""The fingerprint that `kibitzer.Rules` sends: new when the rules are, and otherwise the same."""

import json
import sys
import textwrap

import pytest

from daemon_fixtures import run
from host_support import ask, feed, request
from small_games import Nim

PROJECT = {
    "game.py": """
        import dataclasses, enum, functools, json, logging, os, random, re, sys, threading
        from pathlib import Path

        import numpy
        import scoring
        from base import Base

        HERE = Path(__file__).parent
        MISERE = False
        NAMES = {"north", "east", "south", "west"}
        WEIGHTS = numpy.array([1, 2])
        TABLE = json.loads((HERE / "table.json").read_text())
        LOG, LOCK, RNG, MOVE = logging.getLogger("game"), threading.Lock(), random.Random(), re.compile("[12]")

        class Side(enum.Enum):
            LEFT, RIGHT = [0], [1]

        @dataclasses.dataclass(frozen=True)
        class Cell:
            name: str
            worth: int = 1

        CELLS = {Cell(name) for name in NAMES}
        CHAIN = functools.reduce(lambda rest, link: [link, rest], range(5000), None)

        @functools.cache
        def most(limit=2):
            return limit

        class Game(Base):
            players = int(sys.argv[1])

            @property
            def bonus(self):
                return 0.5

            def result(self):
                from lazy.draws import DRAW

                used = HERE, NAMES, WEIGHTS, TABLE, LOG, LOCK, RNG, MOVE, Side, CELLS, CHAIN, sys.stderr
                return [scoring.points(MISERE), most(), DRAW, used, os.environ.get("VARIANT"), sys.argv[2]]

        if __name__ == "__main__":
            Game.serve()
    """,
    "base.py": """
        import kibitzer

        class Base(kibitzer.Rules):
            def to_move(self): return 0
            def legal_moves(self): return [move for move in "12"]
            def play(self, move): pass
    """,
    "scoring.py": "WIN = 1\ndef points(misere): return WIN - misere",
    "lazy/__init__.py": "import os\nos._exit(1)  # It must not be run just to describe the game.",
    "lazy/draws.py": "from . import values\nDRAW = values.DRAW",
    "lazy/values.py": "from . import draws\nDRAW = 0.5",
    "table.json": "[3, 4]",
}


def write(folder, before="", after=""):
    (folder / "lazy").mkdir(parents=True)
    assert not before or sum(text.count(before) for text in PROJECT.values()) == 1
    for name, text in PROJECT.items():
        (folder / name).write_text(textwrap.dedent(text).replace(before, after))
    return folder


def served(folder, *arguments):
    responses, stderr, _ = feed([sys.executable, folder / "game.py", *(arguments or ("2", "a"))], request("describe"))
    assert "result" in responses[0], stderr
    return responses[0]["result"]["fingerprint"]


def of(rules):
    return ask(rules, "describe")["fingerprint"]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return served(write(tmp_path_factory.mktemp("original") / "project"))


def test_copies_agree_wherever_they_are_and_whatever_their_comments(original, tmp_path, monkeypatch):
    folder = write(tmp_path / "elsewhere", "MISERE = False", "# A comment.\n\nMISERE = False")
    # The second run loads the modules from their cached bytecode.
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        assert served(folder) == original


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("MISERE = False", "MISERE = True"),
        ('"12"', '"13"'),
        ("WIN = 1", "WIN = 2"),
        ("WIN - misere", "WIN + misere"),
        ("DRAW = 0.5", "DRAW = 0.4"),
        ("[3, 4]", "[4, 3]"),
        ("[1, 2]", "[1, 3]"),
        ('"west"', '"up"'),
        ("[0], [1]", "[1], [0]"),
        ("int = 1", "int = 2"),
        ("limit=2", "limit=3"),
        ("return 0.5", "return 0.6"),
        ("[12]", "[13]"),
    ],
)
def test_an_edit_is_noticed(original, tmp_path, before, after):
    assert served(write(tmp_path / "project", before, after)) != original


def test_arguments_and_variables_are_noticed(original, tmp_path, monkeypatch):
    folder = write(tmp_path / "project")
    found = {original, served(folder, "3", "a"), served(folder, "2", "b")}
    monkeypatch.setenv("VARIANT", "short")
    assert len({*found, served(folder)}) == 4


def test_an_edit_after_the_import_is_not_taken_for_what_is_loaded(original, tmp_path):
    program = """if True:
        import json, pathlib, game, kibitzer._host
        for name in "game.py", "base.py", "scoring.py":
            pathlib.Path(name).write_text("MISERE = True")
        print(json.dumps(kibitzer._host.describe(game.Game)))
    """
    described = run(sys.executable, "-c", program, "2", "a", cwd=write(tmp_path / "project"))
    assert json.loads(described)["fingerprint"] == original


def test_a_class_with_no_source_file_is_told_from_its_redefinition():
    notebook = {"__name__": "__main__", "Nim": Nim}

    def after_cell(code):
        exec(code, notebook)
        return of(notebook["Game"])

    definition = "WORTH = 1\nclass Game(Nim):\n def estimate(self): return [WORTH, 0]"
    first = after_cell(definition)
    assert after_cell(f"unrelated = 5\n{definition}") == first
    assert len({first, after_cell("WORTH = 0"), after_cell(definition.replace("0]", "1]"))}) == 3


def test_a_factory_s_options_are_noticed():
    def variant(worth):
        class Game(Nim):
            def estimate(self):
                return [worth, 0]

        return Game

    assert of(variant(1)) == of(variant(1)) != of(variant(0))
    assert len({of(type("Game", (Nim,), {"size": size})) for size in (1, 1, 2)}) == 2
