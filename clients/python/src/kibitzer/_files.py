"""Writing a user's file."""

import os
import secrets
import shutil
from pathlib import Path


def replace(path: str | os.PathLike[str], content: bytes) -> None:
    """Whatever happens, the file is the old one or the new one. It keeps its permissions."""
    target = Path(path).resolve()
    draft = target.with_name(f".kibitzer-{secrets.token_hex(4)}")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
