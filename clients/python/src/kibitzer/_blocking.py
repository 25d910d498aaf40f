"""The asyncio engine behind blocking calls."""

import functools
import weakref
from collections.abc import Awaitable, Callable, Iterator
from typing import Concatenate, Generic, ParamSpec, Self, TypeVar

from ._engine import DEFAULT_URL, TIMEOUT_SECONDS, AsyncEngine
from ._loop import BackgroundLoop
from ._stream import Answer, AsyncStream, Update
from ._transports import Command

P = ParamSpec("P")
T = TypeVar("T")


class Stream(Generic[Update, Answer]):
    """A running call. `for` yields its updates.

    It stops when a `with` block is left, on Ctrl-C while it is waited for, and when it is dropped after a loop over it.
    `latest`, `done` and `stop` never wait, so a GUI can use them on every frame.
    """

    def __init__(self, engine: "Engine", stream: AsyncStream[Update, Answer]) -> None:
        self._engine = engine
        self._stream = stream
        self._stop_when_dropped: object = None

    @property
    def latest(self) -> Update | None:
        """The newest update, if there has been one."""
        return self._stream.latest

    @property
    def done(self) -> bool:
        """Whether `result` would return or raise at once."""
        return self._stream.done

    def stop(self) -> None:
        """Ends the call early. `result` gives what it had found."""
        self._engine._loop.soon(self._stream.stop)

    def result(self, timeout: float | None = None) -> Answer:
        """Waits for the answer. After `timeout` seconds it raises TimeoutError, and the call runs on."""
        inbox = self._stream._inbox
        if not inbox.done:
            self._wait(lambda: inbox.until(lambda: inbox.done), timeout)
        return inbox.answer()

    def __iter__(self) -> Iterator[Update]:
        stream = self._stream
        # This covers a `break` or Ctrl-C in the body of `for update in engine.analysis()`.
        if not self._stop_when_dropped:
            self._stop_when_dropped = weakref.finalize(self, self._engine._loop.soon, stream.stop)
        while (update := self._wait(lambda: anext(stream, None))) is not None:
            yield update

    def _wait(self, start: Callable[[], Awaitable[T]], timeout: float | None = None) -> T:
        try:
            return self._engine._loop.run(start, timeout)
        except KeyboardInterrupt:
            self.stop()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()


def _blocking(method: Callable[Concatenate[AsyncEngine, P], Awaitable[T]]) -> Callable[Concatenate["Engine", P], T]:
    @functools.wraps(method)
    def call(self: "Engine", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._loop.run(lambda: method(self._engine, *args, **kwargs))

    return call


def _streaming(
    method: Callable[Concatenate[AsyncEngine, P], AsyncStream[Update, Answer]],
) -> Callable[Concatenate["Engine", P], Stream[Update, Answer]]:
    @functools.wraps(method)
    def call(self: "Engine", /, *args: P.args, **kwargs: P.kwargs) -> Stream[Update, Answer]:
        async def start() -> AsyncStream[Update, Answer]:
            return method(self._engine, *args, **kwargs)

        return Stream(self, self._loop.run(start))

    return call


class Engine:
    """One session of a daemon. Get one from `spawn` or `connect`.

    Any thread may call it. Ctrl-C during a call stops that search and leaves the engine usable.
    """

    def __init__(self, start: Callable[[], Awaitable[AsyncEngine]]) -> None:
        self._loop = BackgroundLoop()
        try:
            self._engine = self._loop.run(start)
        except BaseException:
            self._loop.close()
            raise
        self.info = self._engine.info
        """The daemon's name, version, games and limits."""
        weakref.finalize(self, self._loop.close, self._engine.close)

    @classmethod
    def spawn(
        cls, command: Command | None = None, *, exit_with_parent: bool = True, timeout: float | None = TIMEOUT_SECONDS
    ) -> Self:
        """Starts a daemon as a child process. See `AsyncEngine.spawn` for the arguments."""
        return cls(lambda: AsyncEngine.spawn(command, exit_with_parent=exit_with_parent, timeout=timeout))

    @classmethod
    def connect(
        cls, url: str = DEFAULT_URL, *, token: str | None = None, timeout: float | None = TIMEOUT_SECONDS
    ) -> Self:
        """Opens a session of a daemon that was started with `kibitzer serve --listen`."""
        return cls(lambda: AsyncEngine.connect(url, token=token, timeout=timeout))

    def close(self) -> None:
        """Ends the session and its searches, and a spawned daemon's process."""
        self._loop.close(self._engine.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    call = _blocking(AsyncEngine.call)
    is_ready = _blocking(AsyncEngine.is_ready)
    set_options = _blocking(AsyncEngine.set_options)
    register_game = _blocking(AsyncEngine.register_game)
    set_position = _blocking(AsyncEngine.set_position)
    get_position = _blocking(AsyncEngine.get_position)
    import_ = _blocking(AsyncEngine.import_)
    play = _blocking(AsyncEngine.play)
    undo = _blocking(AsyncEngine.undo)
    legal_moves = _blocking(AsyncEngine.legal_moves)
    analyse = _blocking(AsyncEngine.analyse)
    analysis = _streaming(AsyncEngine.analysis)
    stop = _blocking(AsyncEngine.stop)
    get_best_move = _blocking(AsyncEngine.get_best_move)
    review = _blocking(AsyncEngine.review)
    reviewing = _streaming(AsyncEngine.reviewing)
    perft = _blocking(AsyncEngine.perft)
    learn = _blocking(AsyncEngine.learn)
    learning = _streaming(AsyncEngine.learning)
    clear_table = _blocking(AsyncEngine.clear_table)
    discover = _blocking(AsyncEngine.discover)
    shutdown = _blocking(AsyncEngine.shutdown)
