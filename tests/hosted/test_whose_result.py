"""A result belongs to one set of rules, and is never served for another."""

import contextlib
import shlex
import shutil
import sqlite3
import subprocess
import sys

import psutil
import pytest

import kibitzer
from daemon_fixtures import BINARY, ROOT
from host_support import flag
from kibitzer import Engine, Setup
from small_games import Draw, FalselyKeyed, Keyed, Misere, Nim

ENOUGH = 200_000


def test_the_order_of_a_states_fields_counts(tmp_path):
    for _ in range(2):
        with Engine.spawn([BINARY, "serve", "--store", tmp_path / "store"]) as engine:
            engine.register_game(Draw)
            for deck, outcome in ({"ace": 1, "two": 0}, "win"), ({"two": 0, "ace": 1}, "loss"):
                engine.set_position("draw", position={"deck": deck, "got": None})
                assert [engine.get_best_move().score.outcome, engine.analyse().score.outcome] == [outcome] * 2


@pytest.mark.parametrize("algorithm", ["minimax", "mcts"])
def test_a_key_holds_only_within_the_setups_rules(algorithm):
    with Engine.spawn() as engine:
        engine.register_game(Keyed)
        setups = Setup("keyed"), Setup("keyed", {"misere": True})
        outcomes = [engine.analyse(setup=setup, algorithm=algorithm, nodes=ENOUGH).score.outcome for setup in setups]
        assert outcomes == ["win", "loss"]


def test_check_compares_states_that_share_a_key():
    sound, false = (
        subprocess.run([BINARY, "check", flag(rules)], capture_output=True, text=True, check=False)
        for rules in (Keyed, FalselyKeyed)
    )
    assert (sound.returncode, false.returncode) == (0, 1)
    assert "share a key" in false.stdout


def test_the_position_follows_a_game_that_is_registered_again(tmp_path):
    with Engine.spawn([BINARY, "serve", "--store", tmp_path / "store"]) as engine:
        engine.register_game(type("Nim", (Nim,), {"version": "1"}))
        engine.set_position("nim", rules={"heaps": [1, 1]}, moves=["a1"])
        assert engine.analyse().score.outcome == "win"
        engine.register_game(type("Nim", (Misere,), {"version": "1"}))
        assert (engine.get_best_move().score.outcome, engine.analyse().score.outcome) == ("loss", "loss")
        assert engine.play("b1").winners == [0]


@pytest.fixture
def write_rule(tmp_path, monkeypatch):
    """Makes a folder with a bare host the current one, and gives the function that edits its rule."""
    shutil.copy(ROOT / "tests/hosted/bare_stones.py", tmp_path)
    (tmp_path / "start").write_text(f"{shlex.quote(sys.executable)} -B bare_$(echo stones).py; true\n")
    monkeypatch.chdir(tmp_path)
    return lambda misere: (tmp_path / "stone_rules.py").write_text(f"MISERE = {misere}\n")


DIRECT = shlex.join([sys.executable, "-B", "bare_stones.py"])
MODULE = shlex.join([sys.executable, "-B", "-m", "bare_stones"])


def stones(engine, heap):
    analysis = engine.analyse(setup=Setup("stones", position=[heap, 0]), nodes=ENOUGH)
    return analysis.score.outcome, analysis.cached


@pytest.mark.parametrize("command", [DIRECT, MODULE, "sh start"], ids=["direct", "module", "wrapped"])
def test_an_edit_is_noticed_in_a_host_that_says_nothing_of_it(write_rule, command):
    def analyse(misere):
        write_rule(misere)
        with Engine.spawn([BINARY, "serve", "--rules", command, "--store", "store"]) as engine:
            return stones(engine, 4)

    seen = [analyse(misere) for misere in (False, False, True, False)]
    assert seen == [("win", False), ("win", True), ("loss", False), ("win", True)]


def test_an_edit_is_noticed_in_a_file_that_the_rules_read_as_they_play(tmp_path):
    (tmp_path / "game.py").write_text(
        "import pathlib, sys\n"
        f"sys.path.append({str(ROOT / 'tests/hosted')!r})\n"
        "from small_games import Keyed\n"
        "class Stones(Keyed):\n"
        "    version = '1'\n"
        "    def result(self):\n"
        "        result = super().result()\n"
        "        return result and result[:: int(pathlib.Path(__file__).with_name('order.txt').read_text())]\n"
        "Stones.serve()\n"
    )

    def analyse(order):
        (tmp_path / "order.txt").write_text(order)
        command = shlex.join([sys.executable, str(tmp_path / "game.py")])
        with Engine.spawn([BINARY, "serve", "--rules", command, "--store", tmp_path / "store"]) as engine:
            analysis = engine.analyse(setup=Setup("stones"), nodes=ENOUGH)
            return analysis.score.outcome, analysis.cached

    assert [analyse(order) for order in ("1", "1", "-1")] == [("win", False), ("win", True), ("loss", False)]


def test_a_running_daemon_never_takes_up_edited_rules(write_rule):
    write_rule(False)
    with Engine.spawn([BINARY, "serve", "--rules", DIRECT]) as engine:
        engine.set_options(threads=4)
        assert stones(engine, 3) == ("loss", False)
        write_rule(True)
        assert [stones(engine, heap)[0] for heap in (40, 41, 42)] == ["win", "win", "loss"]
        for host in psutil.Process().children(recursive=True):
            if "bare_stones.py" in host.cmdline():
                host.kill()
        for _ in range(2):
            with pytest.raises(kibitzer.HostFailed) as failure:
                stones(engine, 50)
        assert "the rules have changed" in str(failure.value)
        write_rule(False)
        engine.set_options(threads=1)
        assert stones(engine, 51) == ("loss", False)


def test_another_build_of_sqlite_finds_the_store_sound(tmp_path):
    with Engine.spawn([BINARY, "serve", "--store", tmp_path / "store"]) as engine:
        engine.analyse(setup=Setup("fill"), depth=2)
    with contextlib.closing(sqlite3.connect(tmp_path / "store")) as store:
        assert store.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert store.execute("SELECT prover, depth FROM results").fetchall() == [(1, 2)]
