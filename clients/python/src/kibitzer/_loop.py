"""An event loop on a thread of its own, for code that is not async."""

import asyncio
import concurrent.futures
import os
import threading
from collections.abc import Awaitable, Callable
from typing import TypeVar

from ._errors import EngineTerminated

T = TypeVar("T")


class BackgroundLoop:
    def __init__(self) -> None:
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._loop = self._runner.get_loop()
        self._finished = asyncio.Event()
        # The lock puts every accepted call ahead of the loop's end, so that none is left waiting.
        self._lock = threading.RLock()
        self._closed = False
        self._process_id = os.getpid()
        self._thread = threading.Thread(target=self._serve, name="kibitzer", daemon=True)
        self._thread.start()

    def _serve(self) -> None:
        with self._runner:
            self._runner.run(self._finished.wait())

    def _is_inherited(self) -> bool:
        """A forked child has this object without its thread, and must leave the parent's daemon alone."""
        return os.getpid() != self._process_id

    def run(self, start: Callable[[], Awaitable[T]], timeout: float | None = None) -> T:
        """Waits for work on the loop. A timeout or Ctrl-C cancels the work."""

        async def work() -> T:
            return await start()

        if self._is_inherited():
            raise EngineTerminated("the engine belongs to the process that opened it; open another after a fork")
        with self._lock:
            if self._closed:
                raise EngineTerminated("the engine is closed")
            future = asyncio.run_coroutine_threadsafe(work(), self._loop)
        try:
            return future.result(timeout)
        except concurrent.futures.CancelledError:
            raise EngineTerminated("the engine is closed") from None
        finally:
            future.cancel()

    def soon(self, action: Callable[[], None]) -> None:
        """Runs an action on the loop without waiting for it, unless the loop has ended."""
        if self._is_inherited():
            return
        with self._lock:
            if not self._closed:
                self._loop.call_soon_threadsafe(action)

    def close(self, last: Callable[[], Awaitable[None]] | None = None) -> None:
        """Ends the loop after one last piece of work."""

        async def finish() -> None:
            try:
                if last:
                    await last()
            finally:
                self._finished.set()

        if self._is_inherited():
            return
        with self._lock:
            if not self._closed:
                asyncio.run_coroutine_threadsafe(finish(), self._loop)
            self._closed = True
        # The garbage collector may close an engine from any thread, this loop's included.
        if threading.current_thread() is not self._thread:
            self._thread.join()
