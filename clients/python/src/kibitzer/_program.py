"""Where the daemon's program is."""

import os
from pathlib import Path


def default_program() -> str | Path:
    """`$KIBITZER_BIN`, else `kibitzer` on the PATH."""
    return os.environ.get("KIBITZER_BIN") or "kibitzer"
