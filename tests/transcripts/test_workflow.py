"""The pytest workflow of docs/transcripts.md, run as it stands there."""

import subprocess
import sys
from pathlib import Path

from daemon_fixtures import code_blocks, run


def test_a_live_recording_passes_until_an_answer_changes(tmp_path):
    (tmp_path / "test_gui.py").write_text(code_blocks("docs/transcripts.md", "python")[0], encoding="utf-8")
    transcript = tmp_path / "transcripts/session.txt"
    transcript.parent.mkdir()
    run("kibitzer", "serve", "--record", transcript, input=Path(__file__).with_name("search.jsonl").read_text("utf-8"))
    pytest = [sys.executable, "-m", "pytest", "-q"]
    assert "1 passed" in run(*pytest, cwd=tmp_path)

    transcript.write_text(transcript.read_text("utf-8").replace('"over":false', '"over":true'), encoding="utf-8")
    assert b"1 failed" in subprocess.run(pytest, cwd=tmp_path, capture_output=True, check=False).stdout
