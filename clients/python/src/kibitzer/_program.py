"""Finding the `kibitzer` program, and the environment to run it in."""

import csv
import os
from pathlib import Path


def default_program() -> str | Path:
    """`$KIBITZER_BIN`, else the engine that was installed with this package, else `kibitzer` on the PATH."""
    return os.environ.get("KIBITZER_BIN") or _installed_engine() or "kibitzer"


def environment() -> dict[str, str]:
    """This process's, without the token. Only a listening daemon needs that, and never one on stdio."""
    return {name: value for name, value in os.environ.items() if name != "KIBITZER_TOKEN"}


def _installed_engine() -> Path | None:
    # It is slow to import, and a game's host, which imports this package too, never needs it.
    from importlib.metadata import distributions

    site = Path(__file__).parent.parent
    for distribution in distributions(name="kibitzer", path=[str(site)]):
        # `distribution.files` hides an entry whose file has moved, and `pip install --target` moves this one.
        for row in csv.reader((distribution.read_text("RECORD") or "").splitlines()):
            recorded = site / row[0]
            if recorded.name in ("kibitzer", "kibitzer.exe"):
                return next(filter(Path.is_file, [site / "bin" / recorded.name, recorded]), None)
    return None
