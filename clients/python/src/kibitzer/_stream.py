"""A call in progress."""

import asyncio
import contextlib
import functools
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

from ._connection import Connection

Update = TypeVar("Update")
Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Progress(Generic[Update]):
    """How a method reports while it runs."""

    notification: str
    read: Callable[[dict[str, Any]], Update]
    backlog: int | None = None
    """How many unread updates are kept, the oldest being dropped. None keeps them all."""
    ends_with_answer: bool = False


class AsyncStream(Generic[Update, Answer]):
    """A running call. `async for` yields its updates.

    It stops when an `async with` block is left, when a task that reads it is cancelled, and when it is dropped after
    a loop over it.
    """

    _reader: asyncio.Task[Any] | None = None
    """The task that last began a loop over it."""

    def __init__(
        self,
        connection: Connection,
        method: str,
        params: Mapping[str, object],
        read_answer: Callable[[Any], Answer],
        progress: Progress[Update] | None = None,
    ) -> None:
        self._connection = connection
        self._inbox = _Inbox(read_answer, progress)
        self._id = connection.start(method, params, self._inbox)

    @property
    def latest(self) -> Update | None:
        """The newest update, if there has been one."""
        return self._inbox.latest

    @property
    def done(self) -> bool:
        """Whether `result` would return or raise at once."""
        return self._inbox.done

    def stop(self) -> None:
        """Ends the call early. `result` gives what it had found."""
        self._connection.cancel(self._id)

    async def result(self) -> Answer:
        """Waits for the answer."""
        await self._until(lambda: self.done)
        return self._inbox.answer()

    async def _until(self, condition: Callable[[], bool]) -> None:
        try:
            await self._inbox.until(condition)
        except asyncio.CancelledError:
            self.stop()
            raise

    def __aiter__(self) -> Self:
        # The task may be cancelled in the loop's body, where no code of this class is waiting.
        if (task := asyncio.current_task()) and task is not self._reader:
            self._reader = task
            self._inbox.stop_with(task, functools.partial(self._connection.cancel, self._id))
        return self

    def __del__(self) -> None:
        if self._reader and not self.done:
            # The garbage collector may call this on any thread, and after the loop has closed.
            with contextlib.suppress(RuntimeError):
                self._reader.get_loop().call_soon_threadsafe(self._connection.cancel, self._id)

    async def __anext__(self) -> Update:
        await self._until(lambda: self.done or bool(self._inbox.updates))
        if self._inbox.updates:
            return self._inbox.updates.popleft()
        self._inbox.answer()  # A call that failed raises here.
        raise StopAsyncIteration

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.stop()


class _Inbox(Generic[Update, Answer]):
    """What has arrived for one call."""

    def __init__(self, read_answer: Callable[[Any], Answer], progress: Progress[Update] | None) -> None:
        self.updates: deque[Update] = deque(maxlen=progress.backlog if progress else 0)
        self.latest: Update | None = None
        self.done = False
        self._read_answer = read_answer
        self._progress = progress
        self._answer: Answer
        self._error: Exception | None = None
        self._changed = asyncio.Event()
        self._when_done = contextlib.ExitStack()

    def stop_with(self, task: asyncio.Task[Any], stop: Callable[[], None]) -> None:
        """Calls `stop` if the task is cancelled before the call is done."""

        def on_task_done(_: object) -> None:
            if task.cancelled():
                stop()

        if not self.done:
            task.add_done_callback(on_task_done)
            self._when_done.callback(task.remove_done_callback, on_task_done)

    async def until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._changed.clear()
            await self._changed.wait()

    def answer(self) -> Answer:
        if self._error:
            raise self._error
        return self._answer

    def on_notification(self, method: str, params: dict[str, Any]) -> None:
        if self._progress and method == self._progress.notification:
            self.latest = self._progress.read(params)
            self.updates.append(self.latest)
            self._changed.set()

    def on_result(self, result: Any) -> None:
        self._answer = self._read_answer(result)
        if self._progress and self._progress.ends_with_answer:
            self.on_notification(self._progress.notification, result)
        self._finish()

    def on_error(self, error: Exception) -> None:
        self._error = error
        self._finish()

    def _finish(self) -> None:
        self.done = True
        self._when_done.close()
        self._changed.set()
