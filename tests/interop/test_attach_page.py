"""Runs the commands of docs/attach.md as they are printed."""

import json
import re

import pytest

from daemon_fixtures import ROOT, code_blocks, run

STDIO, HTTP, C, GODOT, PERL = code_blocks("docs/attach.md", "sh")


def shell(script, **options):
    return run("bash", "-e", "-o", "pipefail", "-c", script, **options)


@pytest.mark.parametrize("script", [STDIO, HTTP], ids=["stdio", "http"])
def test_a_shell_example_prints_a_move(script, url):
    assert re.fullmatch(r"[a-k]\d+(,[a-k]\d+)*\n", shell(script.replace("http://127.0.0.1:7420", url)))


def test_the_c_example_plays_a_whole_game(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    first, second = re.search(r"final score (\d+) : (\d+)", shell(C, cwd=tmp_path)).groups()
    assert int(first) + int(second) == 8 * 7


@pytest.fixture
def godot(tmp_path, url):
    """Runs the Godot example against a daemon, with another Setup if one is given."""

    def play(setup=None):
        script = (ROOT / "examples/attach.gd").read_text().replace("ws://127.0.0.1:7420", url.replace("http", "ws"))
        if setup:
            script = re.sub("(?<=const SETUP = ).*", json.dumps(setup), script)
        (tmp_path / "examples").mkdir()
        (tmp_path / "examples/attach.gd").write_text(script)
        return shell(f"export XDG_DATA_HOME=$PWD\n{GODOT}", cwd=tmp_path)

    return play


def test_the_godot_example_plays_a_whole_game(godot):
    first, second = re.search(r"final score (\d+) : (\d+)", godot()).groups()
    assert int(first) + int(second) == 8 * 7


def test_the_godot_example_takes_a_state_of_over_64_kib(godot):
    rules = {"size": 200, "robots": 1, "rounds": 1}
    assert "final score 0 : 0" in godot({"game": "rectangle", "rules": rules, "moves": ["3,3/9,9", "E/W"]})


def test_the_perl_example_hosts_a_game_that_is_played_perfectly():
    *moves, last = shell(PERL, cwd=ROOT).splitlines()
    assert (moves[0], last) == ("player 0: take 1 (win)", "player 0 wins")
