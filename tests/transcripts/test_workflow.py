"""The pytest fixtures, on the example of docs/transcripts.md and on programs that leave their recordings."""

import os
import subprocess
import sys

import pytest

import kibitzer
from daemon_fixtures import code_blocks
from kibitzer.testing import Transcript

# A program that starts its own daemon, hides its errors, and kills it.
CARELESS = """
import json, subprocess, pytest

@pytest.mark.parametrize("name", ["a/b", "a_b"])
def test_gui(kibitzer_command, name):
    pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    with subprocess.Popen(kibitzer_command, **pipes) as daemon:
        for method in METHODS:
            print(json.dumps({"jsonrpc": "2.0", "id": name, "method": method}), file=daemon.stdin, flush=True)
            daemon.stdout.readline()
        daemon.kill()
"""


class Nim(kibitzer.Rules):
    most = 3

    def __init__(self):
        self.left, self.mover = 7, 0

    def to_move(self):
        return self.mover

    def legal_moves(self):
        return [str(count) for count in range(1, min(self.left, self.most) + 1)]

    def play(self, move):
        self.left, self.mover = self.left - int(move), 1 - self.mover

    def result(self):
        return None if self.left else [self.mover, 1 - self.mover]


@pytest.fixture(autouse=True)
def _settings(monkeypatch):
    # On CI, pytest repeats each whole message in its summary.
    for name in ("KIBITZER_RECORD", "CI", "BUILD_NUMBER"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("KIBITZER_PLAYBACK_TIMEOUT", "0")


@pytest.fixture
def run_pytest(tmp_path):
    def run(source, status, record=""):
        (tmp_path / "test_gui.py").write_text(source, encoding="utf-8")
        command = [sys.executable, "-B", "-m", "pytest", "-q", "-p", "kibitzer.pytest_plugin"]
        environment = {**os.environ, "KIBITZER_RECORD": record}
        ran = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8", check=False)
        assert ran.returncode == status, ran.stdout + ran.stderr
        return ran.stdout

    return run


def test_the_example_records_once_and_fails_when_its_requests_change(run_pytest, tmp_path):
    example, path = code_blocks("docs/transcripts.md", "python")[0], tmp_path / "transcripts/test_gui/test_reply.txt"
    assert "is missing" in run_pytest(example, 1, record="never")
    run_pytest(example + "    assert False\n", 1)
    assert not path.exists()

    run_pytest(example, 0)
    recorded = path.read_bytes()
    run_pytest(example, 0, record="always")
    assert path.read_bytes() == recorded

    path.write_bytes(recorded.replace(b'"name":"kibitzer"', b'"name":"played back"'))
    run_pytest(example + "    assert kibitzer_engine.info.name == 'played back'\n", 0)
    report = run_pytest(example.replace("nodes=1000", "nodes=999"), 1)
    assert '-    "nodes": 1000\n+    "nodes": 999' in report
    assert report.count('+    "nodes": 999') == 1 and "1 failed in" in report, report


def test_a_program_cannot_hide_a_difference(run_pytest, tmp_path):
    def program(*methods):
        return CARELESS.replace("METHODS", repr(methods))

    run_pytest(program("initialize", "isReady"), 0)
    assert len(list(tmp_path.glob("transcripts/test_gui/*.txt"))) == 2
    run_pytest(program("initialize", "isReady"), 0)
    assert run_pytest(program("initialize", "shutdown"), 1).count('+  "method": "shutdown"') == 2  # One for each test.
    assert "never came" in run_pytest(program("initialize"), 1)
    assert "more than was recorded" in run_pytest(program("initialize", "isReady", "isReady"), 1)
    run_pytest(program("initialize") + "    pytest.skip()\n", 0)


def test_a_hosted_game_is_tested_with_its_rules(tmp_path, monkeypatch):
    def session(path):
        with Transcript(path) as transcript, kibitzer.Engine.spawn(transcript.command) as engine:
            engine.register_game(Nim)
            engine.set_position("nim")
            return engine.analyse(nodes=200, algorithm="mcts").best_move

    first, second = tmp_path / "first.txt", tmp_path / "second.txt"
    assert session(first) == session(second) == session(first)
    assert first.read_bytes() == second.read_bytes()
    monkeypatch.setattr(Nim, "most", 2)
    with pytest.raises(kibitzer.InternalError, match=r'- +"3"'):
        session(first)
