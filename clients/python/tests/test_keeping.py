"""A transcript is replaced only by a whole one."""

import os
from pathlib import Path

import pytest

import kibitzer
from kibitzer.testing import Transcript


@pytest.fixture
def recorded_again(tmp_path, monkeypatch):
    monkeypatch.setenv("KIBITZER_RECORD", "always")
    (tmp_path / "session.txt").write_text("earlier")
    transcript = Transcript(tmp_path / "session.txt")
    kibitzer.Engine.spawn(transcript.command).close()
    yield transcript
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"session.txt": "earlier"}


def test_a_recording_that_was_cut_short_is_refused(recorded_again):
    session = Path(recorded_again.command[-1])
    session.write_bytes(session.read_bytes()[:-9])
    with pytest.raises(AssertionError, match="cut short"):
        recorded_again.finish()


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files")
def test_a_failed_write_is_reported(recorded_again):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(OSError, match="too large"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (20, limits[1]))
        try:
            recorded_again.finish()
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
