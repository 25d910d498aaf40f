"""A learned model's file, which travels in base64."""

import base64
import os
from pathlib import Path

from ._errors import KibitzerError
from ._files import replace

FilePath = str | os.PathLike[str]
MAX_BYTES = 6_000_000


def has_content(path: FilePath) -> bool:
    return Path(path).exists() and Path(path).stat().st_size > 0


def read_model(path: FilePath) -> str:
    with Path(path).open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise KibitzerError(f"{os.fspath(path)} is larger than a model can be, which is {MAX_BYTES // 10**6} MB")
    return base64.b64encode(content).decode()


def write_model(path: FilePath, model: str) -> None:
    replace(path, base64.b64decode(model))
