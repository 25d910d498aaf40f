"""Ways to exchange messages with a daemon: a child process, or a WebSocket."""

import asyncio
import contextlib
import os
import re
import signal
import subprocess
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, Self
from urllib.parse import quote

from ._errors import EngineTerminated
from ._program import default_program, environment

if TYPE_CHECKING:
    from websockets.asyncio.client import ClientConnection

Command = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]

_GRACE_SECONDS = 2
_LONGEST_ANSWER = 1 << 30


def command_words(command: Command | None) -> Sequence[str | os.PathLike[str]]:
    if command is None:
        command = default_program()
    return [command] if isinstance(command, str | os.PathLike) else command


class Transport(Protocol):
    """Only `receive` reports a lost daemon, by raising EngineTerminated."""

    async def send(self, message: bytes) -> None: ...

    async def receive(self) -> bytes: ...

    async def close(self) -> None: ...


class ChildProcess:
    """A daemon that runs as a child process, reached through its stdio."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout
        self._process, self._input, self._output = process, process.stdin, process.stdout

    @classmethod
    async def start(cls, words: Sequence[str | os.PathLike[str]]) -> Self:
        # In a group of its own, the daemon outlives a Ctrl-C that the program catches.
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        try:
            process = await asyncio.create_subprocess_exec(
                *words,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=environment(),
                limit=_LONGEST_ANSWER,
                start_new_session=True,
                creationflags=flags,
            )
        except OSError as error:
            raise EngineTerminated(
                f"cannot start {os.fspath(words[0])!r}: {error.strerror}. "
                "Install a wheel with the engine, put kibitzer on the PATH, set KIBITZER_BIN, or give spawn() its path"
            ) from error
        return cls(process)

    async def send(self, message: bytes) -> None:
        with contextlib.suppress(OSError):
            if not self._input.is_closing():
                self._input.write(message + b"\n")
                await self._input.drain()

    async def receive(self) -> bytes:
        line = await self._output.readline()
        if line.endswith(b"\n"):
            return line
        await self._wait()
        status = self._process.returncode
        raise EngineTerminated(
            "the daemon " + ("closed its output" if status is None else f"exited with status {status}")
        )

    async def close(self) -> None:
        # The end of input alone would let a long search finish first.
        if not self._input.is_closing():
            self._input.write(b'{"jsonrpc":"2.0","method":"exit"}\n')
            self._input.close()
        try:
            await self._wait()
        finally:
            if self._process.returncode is None:
                self._kill()
                await self._wait()

    async def _wait(self) -> None:
        """Gives the process a moment to end. Its last output is dropped, since a full pipe would hold it up."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_GRACE_SECONDS):
                while await self._output.read(1 << 16):
                    pass
                await self._process.wait()

    def _kill(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                # The whole group, in case the command is a script that started the daemon.
                os.killpg(self._process.pid, signal.SIGKILL)


class WebSocket:
    """A session of a listening daemon. `websockets` is imported on first use, to keep start-up quick."""

    def __init__(self, socket: "ClientConnection") -> None:
        self._socket = socket

    @classmethod
    async def open(cls, url: str, token: str | None, timeout: float | None) -> Self:
        from websockets import Headers, InvalidStatus, InvalidURI, WebSocketException
        from websockets.asyncio.client import connect

        # The daemon prints its address as http://HOST:PORT.
        scheme, _, address = url.partition("://") if "://" in url else ("ws", "", url)
        url = f"{scheme.replace('http', 'ws')}://{address}"
        without_token = url.partition("?")[0]
        headers = {}
        token = (token or "").strip()
        # Proxies log a URL, so the token goes in a header, unless no header can hold it.
        if re.search(r"[\0-\x1f\x7f]", token):
            url = f"{without_token}?token={quote(token, safe='')}"
        elif token:
            # The header must be UTF-8. `websockets` 16 writes that, and 17 writes Latin-1.
            encoding = "latin-1" if b"\xe9" in Headers(probe="é").serialize() else "utf-8"
            headers["Authorization"] = f"Bearer {token}".encode().decode(encoding)
        try:
            socket = await connect(
                url,
                additional_headers=headers,
                proxy=None,
                compression=None,
                max_size=_LONGEST_ANSWER,
                open_timeout=timeout,
                close_timeout=_GRACE_SECONDS,
                # Pings keep a proxy's connection open. Whether silence means death is for `timeout` to say.
                ping_timeout=None,
            )
        except InvalidStatus as error:
            reason = bytes(error.response.body).decode(errors="replace").strip()[:300]
            raise EngineTerminated(f"{without_token} answered HTTP {error.response.status_code}: {reason}") from error
        except InvalidURI as error:
            # The library's own message quotes the URL, with any token in it.
            raise EngineTerminated(f"cannot connect to {without_token}: {error.msg}") from None
        except (OSError, WebSocketException) as error:
            raise EngineTerminated(f"cannot connect to {without_token}: {error}") from error
        return cls(socket)

    async def send(self, message: bytes) -> None:
        from websockets import ConnectionClosed

        with contextlib.suppress(ConnectionClosed):
            await self._socket.send(message, text=True)

    async def receive(self) -> bytes:
        from websockets import ConnectionClosed

        try:
            return await self._socket.recv(decode=False)
        except ConnectionClosed as error:
            raise EngineTerminated(f"the connection to the daemon was lost: {error}") from error

    async def close(self) -> None:
        await self._socket.close()
