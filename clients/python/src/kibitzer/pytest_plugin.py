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
    request.node.kibitzer_transcript = transcript
    yield transcript.command
    outcome = getattr(request.node, "kibitzer_outcome", "failed")
    try:
        transcript.finish(passed=outcome == "passed")
    except AssertionError as difference:
        # A test that has failed shows the difference already.
        if outcome == "passed":
            raise pytest.fail.Exception(str(difference), pytrace=False) from None


@pytest.fixture
def kibitzer_engine(kibitzer_command: list[str]) -> Iterator[Engine]:
    """An engine on `kibitzer_command`."""
    with Engine.spawn(kibitzer_command) as engine:
        yield engine


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: Any, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    """Notes how the test went, which a fixture is not told, and shows a difference just once."""
    report = (yield).get_result()
    transcript = getattr(item, "kibitzer_transcript", None)
    if transcript is None:
        return
    if report.when == "call" or not report.passed:
        item.kibitzer_outcome = report.outcome
    if not report.failed or transcript.is_recording:
        return
    # The daemon has written the same diff to stderr.
    report.sections = [(title, text) for title, text in report.sections if not _has_diff(text)]
    if report.when != "teardown" and call.excinfo and (difference := transcript.difference()):
        if _has_diff(report.longreprtext):
            place = next((entry for entry in reversed(call.excinfo.traceback) if entry.path == item.path), None)
            report.longrepr = f"{f'{item.path.name}:{place.lineno + 1}: ' if place else ''}{difference}"
        else:
            report.sections.append(("kibitzer transcript", difference))


def _has_diff(text: str) -> bool:
    return "(- recorded, + sent)" in text or "the client sent more than was recorded" in text


def _path(test: pytest.Item) -> Path:
    """`transcripts/MODULE/TEST.txt` beside the test. A name that no file can have gets a hash, to stay distinct."""
    name = test.nodeid.partition("::")[2].replace("::", ".")
    fitted = re.sub(r"[^\w.,=\[\]-]", "_", name, flags=re.ASCII)[:_LONGEST_NAME]
    if fitted != name:
        fitted += "-" + hashlib.sha256(name.encode()).hexdigest()[:8]
    return test.path.parent / "transcripts" / test.path.stem / f"{fitted}.txt"
