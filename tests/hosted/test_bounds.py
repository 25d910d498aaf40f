"""What a hosted game may cost: memory, calls, waiting and processes. `pytest -s` shows the figures."""

import contextlib
import json
import os
import shlex
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from daemon_fixtures import BINARY, run
from host_support import flag, words
from kibitzer import Engine
from long_games import Long, Parent, SlowMoves, SlowPlayouts

SCALE = int(os.environ.get("BOUNDS_SCALE", "1"))


@contextlib.contextmanager
def serving(*arguments, **options):
    """A daemon with 400 MiB of address space, on a bare pipe."""
    command = ["sh", "-c", 'ulimit -S -v 409600 && exec "$@"', "sh", BINARY, "serve", *arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, **options) as daemon:
        try:
            yield daemon
        finally:
            daemon.kill()


def call(method, number=0, **params):
    return {"jsonrpc": "2.0", "id": number, "method": method, "params": params}


def send(daemon, message):
    print(json.dumps(message), file=daemon.stdin, flush=True)


def answer(daemon):
    return next(message for line in daemon.stdout if "method" not in (message := json.loads(line)))


def peak_mb(daemon):
    status = Path(f"/proc/{daemon.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) // 1024


def notes(folder):
    return (folder / "log").read_text().split() if (folder / "log").exists() else []


def wait_until(holds):
    while not holds():
        time.sleep(0.01)


@pytest.mark.parametrize(
    ("method", "rules", "params", "is_answered"),
    [
        ("analyse", {"width": 3000}, {"depth": 1}, True),
        ("analyse", {"width": 3000}, {"depth": 2, "algorithm": "minimax"}, False),
        ("perft", {"width": 3000}, {"depth": 2}, None),
        ("analyse", {"width": 3000}, {"nodes": 1500, "multiPv": 1000}, None),
        ("analyse", {"width": 1}, {"nodes": 3000}, True),
    ],
)
def test_large_positions_keep_to_the_budget(method, rules, params, is_answered):
    with serving(flag(Long), "--hash-mb=16") as daemon:
        send(daemon, call(method, setup={"game": "long", "rules": {**rules, "pad": 50_000 * SCALE}}, **params))
        response = answer(daemon)
        print(method, rules, params, "answered" if "result" in response else "refused", peak_mb(daemon), "MiB")
        assert is_answered in (None, "result" in response)
        assert "result" in response or response["error"]["data"] == {"field": "hashMb"}
        assert peak_mb(daemon) < 100


def test_queued_positions_keep_to_the_budget():
    setups = [{"game": "long", "rules": {"pad": 500_000, "length": 9 + each}} for each in range(250 * SCALE)]
    searches = [call("analyse", number, setup=setup, nodes=1, info=False) for number, setup in enumerate(setups, 1)]
    blocker = call("perft", setup={"game": "fill"}, depth=100)
    with serving(flag(Long), "--hash-mb=16") as daemon:
        send(daemon, call("isReady"))
        assert answer(daemon)["result"]
        (host,) = (child for child in psutil.Process(daemon.pid).children() if "Long" in child.cmdline())

        def queue(*messages):
            for message in messages:
                send(daemon, message)
            # Once the queue is full, the host is asked for no more positions.
            wait_until(lambda: host.cpu_percent(0.5) == 0)
            send(daemon, call("stop", "stop", id=0))

        queue(blocker, *searches)
        assert all("result" in answer(daemon) for _ in range(len(searches) + 2))
        print(len(searches), "queued searches", peak_mb(daemon), "MiB")
        assert peak_mb(daemon) < 80

        queue([blocker, *searches[:100]])
        (batch,) = (each for each in (answer(daemon), answer(daemon)) if isinstance(each, list))
        assert {each["error"]["data"]["name"] for each in batch if "error" in each} == {"queuedBytes"}


def test_a_match_plays_each_move_a_few_times_however_long_the_game(tmp_path):
    length = 300 * SCALE
    rules = ["--rule", f"length={length}", "--rule", f"notes={tmp_path}", f"--max-moves={length}"]
    run(BINARY, "match", "long", flag(Long), *rules, "--each", "nodes=1", "-n", "2")
    print(len(notes(tmp_path)), "calls of play in two games of", length)
    assert length <= len(notes(tmp_path)) < 10 * length


def test_is_ready_is_answered_while_a_game_loads(tmp_path):
    with serving(flag(SlowMoves), "--rules-timeout=1000000") as daemon:
        send(daemon, call("setPosition", "load", game="long", rules={"notes": str(tmp_path)}, moves=["0"]))
        send(daemon, call("getPosition", "look"))
        send(daemon, call("isReady", "ping"))
        assert answer(daemon)["id"] == "ping"
        (tmp_path / "release").touch()
        assert [answer(daemon)["result"]["moves"] for _ in range(2)] == [["0"], ["0"]]


@pytest.mark.parametrize("is_command", [True, False])
def test_abandoned_requests_do_not_pile_up(tmp_path, is_command):
    with Engine.spawn([BINARY, "serve", "--rules-timeout=1000000", *[flag(SlowPlayouts)] * is_command]) as engine:
        if not is_command:
            engine.register_game(SlowPlayouts)
        engine.set_options(threads=1, algorithm="mcts")
        engine.set_position("long", rules={"notes": str(tmp_path)})
        with engine.analysis():
            wait_until(lambda: "waiting" in notes(tmp_path))
        for _ in range(20):
            assert engine.analyse(time_ms=5).best_move
        (tmp_path / "release").touch()
        engine.play("0")
        assert notes(tmp_path)[notes(tmp_path).index("waiting") :] == ["waiting", "play"]


def is_gone(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL, "exit"])
@pytest.mark.parametrize("wrapper", ["{}; true", "timeout 600 {}; true"])
def test_no_host_outlives_the_daemon_or_sees_its_token(tmp_path, wrapper, ending):
    command = shlex.join(["sh", "-c", wrapper.format(shlex.join(words(Parent)))])
    with serving("--rules", command, env={**os.environ, "KIBITZER_TOKEN": "secret"}) as daemon:
        send(daemon, call("analyse", setup={"game": "long", "rules": {"notes": str(tmp_path)}}, timeMs=10**9))
        wait_until(lambda: len(notes(tmp_path)) >= 3)
        family = psutil.Process(daemon.pid).children(recursive=True)
        host, child, has_token = notes(tmp_path)[:3]
        assert {int(host), int(child)} <= {each.pid for each in family}
        assert has_token == "False"
        if ending == "exit":
            send(daemon, call("exit", 1))
        else:
            daemon.send_signal(ending)
        wait_until(lambda: all(map(is_gone, family)))
