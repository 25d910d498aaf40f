"""Runs the commands of docs/attach.md as they are printed."""

import re

import pytest

from daemon_fixtures import ROOT, code_blocks, run

STDIO, HTTP, C = code_blocks("docs/attach.md", "sh")


def shell(script, **options):
    return run("bash", "-e", "-o", "pipefail", "-c", script, **options)


@pytest.mark.parametrize("script", [STDIO, HTTP], ids=["stdio", "http"])
def test_a_shell_example_prints_a_move(script, url):
    assert re.fullmatch(r"[a-k]\d+(,[a-k]\d+)*\n", shell(script.replace("http://127.0.0.1:7420", url)))


def test_the_c_example_plays_a_whole_game(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    first, second = re.search(r"final score (\d+) : (\d+)", shell(C, cwd=tmp_path)).groups()
    assert int(first) + int(second) == 8 * 7
