"""JSON-RPC over a transport. Every call is settled exactly once: by its answer, or by the loss of the daemon."""

import asyncio
import itertools
import json
from collections.abc import Mapping
from typing import Any, Protocol

from ._errors import LIMIT_EXCEEDED, LONGEST_MESSAGE, EngineTerminated, LimitExceeded, rpc_error
from ._hosting import Hosting
from ._params import wire_value
from ._transports import Transport

# The timeout is counted in steps, so that a pause of this program, as in a debugger, counts as only one.
_SILENT_STEPS = 4


class Listener(Protocol):
    """Receives one call's updates and its answer or error."""

    def on_notification(self, method: str, params: dict[str, Any]) -> None: ...

    def on_result(self, result: Any) -> None: ...

    def on_error(self, error: Exception) -> None: ...


class Connection:
    """Sending never waits, so messages leave in the order of the calls."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._ids = itertools.count(1)
        self._pending: dict[int, Listener] = {}
        self._outbox: asyncio.Queue[bytes] = asyncio.Queue()
        self.hosting = Hosting(self._outbox.put_nowait)
        self._why_ended: str | None = None
        self._silent_steps = 0
        self._tasks = [asyncio.create_task(self._write()), asyncio.create_task(self._read())]
        self._ended = asyncio.Event()
        self._closer = asyncio.create_task(self._close_when_ended())

    def watch(self, timeout: float | None) -> None:
        """From now on, gives the daemon up if it owes an answer and is silent for `timeout` seconds."""
        if timeout is not None and not self._why_ended:
            self._tasks.append(asyncio.create_task(self._watch(timeout)))

    def start(self, method: str, params: Mapping[str, object], listener: Listener) -> int:
        """Sends a request and returns its id."""
        if self._why_ended:
            raise EngineTerminated(self._why_ended)
        call_id = next(self._ids)
        self._send({"id": call_id, "method": method, "params": params})
        self._pending[call_id] = listener
        return call_id

    def cancel(self, call_id: int) -> None:
        """Asks for the call to be answered now."""
        if call_id in self._pending:
            self._send({"method": "$/cancelRequest", "params": {"id": call_id}})

    async def close(self) -> None:
        self._end("the engine is closed")
        if not self._closer.done():
            await asyncio.wait([self._closer])

    async def _close_when_ended(self) -> None:
        try:
            await self._ended.wait()
        finally:
            # `asyncio.run` cancels this task as it returns, which closes an engine that was left open.
            self._end("the engine is closed")
            await asyncio.wait(self._tasks)
            await self._transport.close()

    def _send(self, message: dict[str, object]) -> None:
        text = json.dumps({"jsonrpc": "2.0", **message}, default=wire_value, allow_nan=False, ensure_ascii=False)
        encoded = text.encode()
        # The daemon would refuse it without reading its id.
        if len(encoded) > LONGEST_MESSAGE:
            complaint = f"the message is {len(encoded)} bytes; the daemon takes at most {LONGEST_MESSAGE}"
            raise LimitExceeded(LIMIT_EXCEEDED, complaint, {"limit": LONGEST_MESSAGE})
        self._outbox.put_nowait(encoded)

    async def _write(self) -> None:
        while True:
            await self._transport.send(await self._outbox.get())

    async def _read(self) -> None:
        line = b""
        try:
            while True:
                line = await self._transport.receive()
                self._silent_steps = 0
                if line.strip():
                    self._deliver(json.loads(line))
        except EngineTerminated as error:
            self._end(str(error))
        except Exception as error:
            self._end(f"the daemon sent {line[:200]!r}, which is not the kibitzer protocol ({error!r})")

    async def _watch(self, timeout: float) -> None:
        """Tells a frozen daemon from a long, quiet search: during a search it still answers `isReady`."""
        while self._silent_steps <= _SILENT_STEPS:
            await asyncio.sleep(timeout / _SILENT_STEPS)
            # A daemon that is waiting for this program's rules has a reason to be silent.
            self._silent_steps = self._silent_steps + 1 if self._pending and not self.hosting.unanswered else 0
            if self._silent_steps == _SILENT_STEPS - 1:
                self._send({"id": "ping", "method": "isReady"})
        self._end(f"the daemon did not answer within {timeout} s")

    def _deliver(self, message: dict[str, Any]) -> None:
        if "method" in message and "id" in message:
            self.hosting.take(message)
        elif "method" in message:
            params = message.get("params")
            call_id = params.get("id") if isinstance(params, dict) else None
            if isinstance(call_id, int) and (listener := self._pending.get(call_id)):
                listener.on_notification(message["method"], message["params"])
        elif message["id"] is None:
            # There is no telling which call was unreadable, and it must not wait for ever.
            for call_id in list(self._pending):
                self.cancel(call_id)
                self._settle(call_id, message)
        elif message["id"] in self._pending:
            self._settle(message["id"], message)

    def _settle(self, call_id: int, answer: dict[str, Any]) -> None:
        # It stays pending until the answer has been read, so that `_end` reaches it if that fails.
        if "error" in answer:
            self._pending[call_id].on_error(rpc_error(answer["error"]))
        else:
            self._pending[call_id].on_result(answer["result"])
        del self._pending[call_id]

    def _end(self, why: str) -> None:
        self._why_ended = self._why_ended or why
        self._ended.set()
        self.hosting.close()
        for task in self._tasks:
            task.cancel()
        while self._pending:
            self._pending.popitem()[1].on_error(EngineTerminated(self._why_ended))
