"""Tests of a program that uses the daemon: its session is recorded on the first run, and played back afterwards."""

import os
import subprocess
import tempfile
from pathlib import Path
from types import TracebackType
from typing import Self

from ._files import replace
from ._program import default_program, environment

_EXIT = b'{"jsonrpc":"2.0","method":"exit"}\n'


class Transcript:
    """One session in the file at `path`. Leaving a `with` block calls `finish`.

    The session is recorded if the file is missing. `KIBITZER_RECORD=always` records it again, and `never` fails.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).resolve()
        self.is_recording = _must_record(self.path)
        self._folder = tempfile.TemporaryDirectory(prefix="kibitzer-", ignore_cleanup_errors=True)
        self._session = Path(self._folder.name, "session.txt")
        playback = [] if self.is_recording else ["--playback", str(self.path)]
        self._serve = [str(default_program()), "serve", "--deterministic", *playback]
        self.command = [*self._serve, "--record", str(self._session)]
        """What the program under test must start, once, in place of its daemon."""

    def finish(self, *, passed: bool = True) -> None:
        """Keeps a new recording if the test has passed. Raises AssertionError if a playback's requests differed."""
        __tracebackhide__ = True
        with self._folder:
            if not self.is_recording:
                if difference := self.difference():
                    raise AssertionError(difference)
            elif passed:
                if not self._session.exists():
                    raise AssertionError(f"nothing was recorded for {self.path}: the test never started its command")
                self._keep(self._session.read_bytes())

    def _keep(self, recording: bytes) -> None:
        """An earlier transcript is replaced only by a whole one."""
        if not recording.endswith(b"\n"):
            raise AssertionError(f"the recording for {self.path} was cut short: is {self._session.parent} full?")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        replace(self.path, recording)

    def difference(self) -> str:
        """How a playback's requests so far differ from the recording, or nothing."""
        # They are played once more, since the program may have hidden its daemon's exit status.
        lines = self._session.read_bytes().splitlines(keepends=True) if self._session.exists() else []
        # A line that starts with ! stands for input that was not JSON.
        sent = [line[2:] if line.startswith(b">") else b"?\n" for line in lines if line.startswith((b">", b"!"))]
        # The program may close its engine only after the test.
        requests = b"".join([*sent, _EXIT])
        played = subprocess.run(self._serve, input=requests, env=environment(), capture_output=True, check=False)
        if played.returncode == 0:
            return ""
        cause = played.stderr.decode(errors="replace").strip() or f"the playback exited with {played.returncode}"
        return f"{cause}\nIf the change is meant, run with KIBITZER_RECORD=always."

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        __tracebackhide__ = True
        try:
            self.finish(passed=error is None)
        except AssertionError as difference:
            if error is None:
                raise
            error.add_note(str(difference))


def _must_record(path: Path) -> bool:
    match os.environ.get("KIBITZER_RECORD") or "missing":
        case "always":
            return True
        case "never" if not path.exists():
            raise AssertionError(f"{path} is missing, and KIBITZER_RECORD is never")
        case "missing" | "never":
            return not path.exists()
        case other:
            raise ValueError(f"KIBITZER_RECORD is {other!r}; expected missing, always or never")
