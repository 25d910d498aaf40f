"""Programs that were written for an earlier release's clients print, with today's, what they printed then."""

import shutil
import sys
from pathlib import Path

import pytest

from daemon_fixtures import ROOT, run

PROMISES = ROOT / "tests/promises"


@pytest.mark.parametrize("name", ["0.1.0-9ba92e2/clients/program.py", "0.1.0-9ba92e2/clients/program.mjs"])
def test_a_program_prints_what_it_did(name, tmp_path, monkeypatch):
    monkeypatch.delenv("KIBITZER_RECORD", raising=False)
    monkeypatch.setenv("KIBITZER_PLAYBACK_TIMEOUT", "120000")
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/kibitzer").symlink_to(ROOT / "clients/js")
    program = Path(shutil.copy(PROMISES / name, tmp_path))
    printed = run(sys.executable if program.suffix == ".py" else "node", program)
    assert printed == (PROMISES / f"{name}.out").read_text(encoding="utf-8")
