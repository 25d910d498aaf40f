"""A batch of self-play games, in a process of `kibitzer learn strands-network`."""

import json
import subprocess
from pathlib import Path
from typing import IO, Self, cast

import numpy as np
from numpy.typing import NDArray

from float_weights import FEATURES

Bytes = NDArray[np.uint8]

# The places of some features, and of the targets that follow the features in each cell of a sample.
LEGAL, INVERSE_NUMBER = 3, 8
POLICY, OWNED, VALUE, RESULT, LEAD, SAMPLE = range(FEATURES, FEATURES + 6)


class Games:
    """Keeps `inputs`, which is [game][row][column][feature], filled with the positions that await evaluation."""

    def __init__(self, engine: Path, inputs: Bytes, layouts: list[list[str]], width: int, seed: int) -> None:
        games, grid = inputs.shape[:2]
        command = [str(engine), "learn", "strands-network"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, pipesize=1 << 18)
        self.writer, self.reader = cast(IO[bytes], self.process.stdin), cast(IO[bytes], self.process.stdout)
        self.inputs = inputs
        settings = {"side": (grid + 1) // 2, "layouts": layouts, "games": games, "width": width, "seed": seed}
        self._exchange(json.dumps(settings).encode() + b"\n")

    def advance(self, evaluations: NDArray[np.float32]) -> Bytes:
        """Takes each game's policy logits and then its value. Returns the samples of the games that have ended."""
        return self._exchange(evaluations.astype("<f4").tobytes())

    def _exchange(self, message: bytes) -> Bytes:
        self.writer.write(message)
        self.writer.flush()
        self.inputs[:] = self._read(self.inputs.size).reshape(self.inputs.shape)
        length = int.from_bytes(self._read(8).tobytes(), "little")
        return self._read(length).reshape(-1, self.inputs.shape[1] ** 2, SAMPLE)

    def _read(self, length: int) -> Bytes:
        data = self.reader.read(length)
        if len(data) < length:
            raise ChildProcessError(f"the engine has ended, with exit code {self.process.wait()}")
        return np.frombuffer(data, np.uint8)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()
