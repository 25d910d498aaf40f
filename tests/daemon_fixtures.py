"""Fixtures for every Python test: the binary under test, and a listening daemon."""

import contextlib
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("KIBITZER_BIN") or ROOT / "target/debug/kibitzer").resolve()


@pytest.fixture(autouse=True, scope="session")
def _binary_under_test():
    assert BINARY.exists(), f"{BINARY} is missing: run `cargo build`, or set KIBITZER_BIN"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KIBITZER_BIN", str(BINARY))
        patch.setenv("PATH", str(BINARY.parent), prepend=os.pathsep)
        patch.setenv("PYTHONPATH", str(ROOT / "clients/python/src"))
        patch.setenv("no_proxy", "127.0.0.1")
        patch.delenv("KIBITZER_TOKEN", raising=False)
        yield


@contextlib.contextmanager
def listening(*arguments, program=BINARY):
    """Yields the process and the URL of a daemon on a free port."""
    command = [program, "serve", "--listen", "127.0.0.1:0", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = process.stderr.readline()
            announced = re.search(r"listening on (http://\S+)", line)
            assert announced, line
            yield process, announced[1]
        finally:
            process.kill()


@pytest.fixture
def url():
    with listening() as (_, url):
        yield url


def code_blocks(page, language):
    """The fenced blocks of a Markdown page."""
    blocks = re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.M | re.S)
    assert blocks, f"{page} has no {language} block"
    return blocks


def run(*command, **options):
    """The output of a command that must succeed."""
    finished = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout
