import asyncio
import contextlib
import functools
import os
import shlex
import signal
import subprocess
import sys
import textwrap
import time

import psutil
import pytest
import websockets.asyncio.client

from daemon_fixtures import BINARY, ROOT, listening
from kibitzer import AsyncEngine, Engine, EngineTerminated, LimitExceeded, Setup

OPEN_BOARD = Setup("strands", moves=["e6"])
PIG = ROOT / "examples/pig.py"
posix_only = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals")


def wait_until_gone(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        while process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.01)


@contextlib.contextmanager
def program(rest):
    """A program that has started a long search, and its daemon."""
    start = textwrap.dedent("""
        import signal, sys, kibitzer
        signal.signal(signal.SIGINT, signal.default_int_handler)
        engine = kibitzer.Engine.spawn()
        engine.set_position("strands", moves=["e6"])
        search = engine.analysis(time_ms=3_600_000)
        print(next(iter(search)).player, flush=True)
        sys.stdin.readline()
    """)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", start + rest], start_new_session=True, **pipes) as parent:
        try:
            assert parent.stdout.readline() == "1\n"
            (daemon,) = psutil.Process(parent.pid).children()
            yield parent, daemon
        finally:
            parent.kill()


def test_closing_ends_the_process_and_fails_what_was_waiting():
    with Engine.spawn() as engine:
        (daemon,) = psutil.Process().children()
        search = engine.analysis(setup=OPEN_BOARD, time_ms=3_600_000)
    assert not daemon.is_running()
    for late in search.result, engine.is_ready:
        with pytest.raises(EngineTerminated, match="closed"):
            late()
    engine.close()


def test_an_engine_that_is_dropped_is_closed():
    assert Engine.spawn().is_ready()
    for daemon in psutil.Process().children():
        wait_until_gone(daemon)


def test_a_program_that_forgets_to_close_exits_quietly():
    with program("") as (parent, daemon):
        assert parent.communicate("\n") == ("", "")
        wait_until_gone(daemon)


def test_a_killed_program_leaves_no_orphan():
    with program("") as (parent, daemon):
        parent.kill()
        parent.wait()
        wait_until_gone(daemon)


@posix_only
@pytest.mark.parametrize("wait", ["engine.analyse(time_ms=3_600_000)", "list(search)", "search.result()"])
def test_ctrl_c_stops_the_search_and_spares_the_daemon(wait):
    rest = textwrap.dedent(f"""
        import os, threading
        if {"search" not in wait}:
            search.stop()
        try:
            threading.Timer(0.2, os.killpg, (0, signal.SIGINT)).start()
            {wait}
        except KeyboardInterrupt:
            print(engine.analyse(nodes=100).reason)
    """)
    with program(rest) as (parent, _):
        assert parent.communicate("\n") == ("nodes\n", "")


@posix_only
def test_a_frozen_daemon_is_killed_on_close(engine):
    (daemon,) = psutil.Process().children()
    daemon.send_signal(signal.SIGSTOP)
    engine.close()
    assert not daemon.is_running()


@posix_only
def test_a_frozen_daemon_behind_a_script_is_killed_too():
    with Engine.spawn(["sh", "-c", "kibitzer; true"]):
        _, daemon = psutil.Process().children(recursive=True)
        daemon.send_signal(signal.SIGSTOP)
    wait_until_gone(daemon)


@posix_only
def test_a_frozen_daemon_raises_where_a_quiet_search_does_not():
    with Engine.spawn(timeout=4) as engine:
        (daemon,) = psutil.Process().children()
        engine.set_options(threads=1, info_interval_ms=3_600_000)
        search = engine.analysis(setup=Setup("fill", position={"width": 3, "height": 3}))
        with pytest.raises(TimeoutError):
            search.result(timeout=6)
        assert engine.is_ready()
        daemon.send_signal(signal.SIGSTOP)
        with pytest.raises(EngineTerminated, match="did not answer within 4 s"):
            search.result()
        wait_until_gone(daemon)


@posix_only
def test_a_forked_child_gets_an_error_and_spares_the_daemon():
    rest = textwrap.dedent("""
        import os, warnings
        warnings.simplefilter("ignore")
        if os.fork() == 0:
            try:
                engine.is_ready()
            except kibitzer.EngineTerminated:
                sys.exit("refused")
        os.wait()
        print(engine.is_ready())
    """)
    with program(rest) as (parent, _):
        assert parent.communicate("\n") == ("True\n", "refused\n")


def test_an_asyncio_engine_left_open_ends_with_its_loop():
    async def main():
        engine = await AsyncEngine.spawn()
        await anext(engine.analysis(setup=OPEN_BOARD, time_ms=3_600_000))
        return engine

    engine = asyncio.run(main())
    assert psutil.Process().children() == []
    with pytest.raises(EngineTerminated, match="closed"):
        asyncio.run(engine.is_ready())
    asyncio.run(engine.close())


def test_a_dead_process_raises(engine):
    search = engine.analysis(setup=OPEN_BOARD)
    (daemon,) = psutil.Process().children()
    daemon.kill()
    for waiting in lambda: list(search), search.result, engine.is_ready:
        with pytest.raises(EngineTerminated, match="exited with status"):
            waiting()


def test_a_dead_server_raises():
    with listening() as (server, url), Engine.connect(url) as engine:
        search = engine.analysis(setup=OPEN_BOARD)
        server.kill()
        with pytest.raises(EngineTerminated, match="connection to the daemon was lost"):
            search.result()


@posix_only
def test_without_a_timeout_a_silent_server_is_waited_for(monkeypatch):
    impatient = functools.partial(websockets.asyncio.client.connect, ping_interval=0.05, ping_timeout=0.05)
    monkeypatch.setattr(websockets.asyncio.client, "connect", impatient)
    with listening() as (server, url), Engine.connect(url, timeout=None) as engine:
        server.send_signal(signal.SIGSTOP)
        search = engine.analysis(setup=OPEN_BOARD, nodes=10)
        with pytest.raises(TimeoutError):
            search.result(timeout=1)
        server.send_signal(signal.SIGCONT)
        assert search.result().reason == "nodes"


@pytest.mark.parametrize("token", ["sesame", "a+b/c= &%é", "пароль#?🔑", "two\nlines"])
def test_a_token_is_sent_and_a_refusal_explained_without_showing_it(token):
    with listening("--token", token) as (_, url):
        with Engine.connect(url.removeprefix("http://"), token=token) as engine:
            assert engine.is_ready()
        with pytest.raises(EngineTerminated, match="HTTP 401"):
            Engine.connect(url)
        for address in url, url.replace("http", "ftp"):
            with pytest.raises(EngineTerminated) as refusal:
                Engine.connect(address, token=f"guess{token}")
            assert "guess" not in str(refusal.value)


def test_a_token_stays_out_of_the_url(monkeypatch):
    urls, connect = [], websockets.asyncio.client.connect
    monkeypatch.setattr(
        websockets.asyncio.client, "connect", lambda url, **options: urls.append(url) or connect(url, **options)
    )
    with listening("--token", "пароль") as (_, url), Engine.connect(url, token="пароль"):
        assert urls == [url.replace("http", "ws")]


def test_a_child_is_not_given_the_token(monkeypatch):
    monkeypatch.setenv("KIBITZER_TOKEN", "sesame")
    with Engine.spawn():
        (daemon,) = psutil.Process().children()
        assert daemon.environ().keys() & {"KIBITZER_TOKEN", "KIBITZER_BIN"} == {"KIBITZER_BIN"}


def test_a_deterministic_daemon_may_search_in_silence():
    with Engine.spawn([BINARY, "serve", "--deterministic"], timeout=0.1) as engine, pytest.raises(TimeoutError):
        engine.analysis(setup=OPEN_BOARD, time_ms=3_600_000, info=False).result(timeout=0.5)


def test_a_daemon_may_wait_for_its_host_to_start():
    host = shlex.join(
        [sys.executable, "-c", f"import runpy, time; time.sleep(1); runpy.run_path({str(PIG)!r}, run_name='__main__')"]
    )
    with Engine.spawn([BINARY, "serve", "--rules", host, "--rules-timeout=120000"], timeout=0.2) as engine:
        assert "pig" in [game.name for game in engine.info.games]


def test_a_full_server_says_so():
    with listening("--max-connections", "1") as (_, url), Engine.connect(url), pytest.raises(LimitExceeded) as refusal:
        Engine.connect(url)
    assert refusal.value.limit == 1


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("no-such-program", "cannot start 'no-such-program'"),
        ([BINARY, "--no-such-flag"], "exited with status 2"),
        ([sys.executable, "-c", "print('uciok', flush=True); input(); input()"], "uciok.*not the kibitzer protocol"),
    ],
)
def test_a_wrong_command_is_explained(command, complaint):
    with pytest.raises(EngineTerminated, match=complaint):
        Engine.spawn(command)
    assert psutil.Process().children() == []


def test_a_silent_command_times_out():
    with pytest.raises(EngineTerminated, match="did not answer"):
        Engine.spawn([sys.executable, "-c", "import sys; sys.stdin.read()"], timeout=0.1)
    assert psutil.Process().children() == []
