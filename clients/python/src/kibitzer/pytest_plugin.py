"""Fixtures that record a test's session on its first run, and play it back afterwards. Pytest loads them by itself."""

# Every pytest that has this package loads this module, so its annotations must not need a recent one.
from __future__ import annotations

import hashlib
import re
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from ._blocking import Engine
from .testing import Transcript

_LONGEST_NAME = 100


@pytest.fixture
def kibitzer_command(request: pytest.FixtureRequest) -> Iterator[list[str]]:
    """The command that the program under test must start, once, in place of its daemon."""
    transcript = Transcript(_path(request.node))
    yield transcript.command
    outcome = getattr(request.node, "kibitzer_outcome", "failed")
    try:
        transcript.finish(passed=outcome == "passed")
    except AssertionError as difference:
        if outcome != "skipped":
            raise pytest.fail.Exception(str(difference), pytrace=False) from None


@pytest.fixture
def kibitzer_engine(kibitzer_command: list[str]) -> Iterator[Engine]:
    """An engine on `kibitzer_command`."""
    with Engine.spawn(kibitzer_command) as engine:
        yield engine


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: Any) -> Generator[None, Any, None]:
    """Notes how the test went, which a fixture is not told."""
    report = (yield).get_result()
    if report.when == "call" or not report.passed:
        item.kibitzer_outcome = report.outcome


def _path(test: pytest.Item) -> Path:
    """`transcripts/MODULE/TEST.txt` beside the test. A name that no file can have gets a hash, to stay distinct."""
    name = test.nodeid.partition("::")[2].replace("::", ".")
    fitted = re.sub(r"[^\w.,=\[\]-]", "_", name, flags=re.ASCII)[:_LONGEST_NAME]
    if fitted != name:
        fitted += "-" + hashlib.sha256(name.encode()).hexdigest()[:8]
    return test.path.parent / "transcripts" / test.path.stem / f"{fitted}.txt"
