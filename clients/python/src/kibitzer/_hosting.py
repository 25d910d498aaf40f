"""The games that a connection has registered, and the thread that runs their rules."""

import asyncio
import contextlib
import queue
import threading
from collections.abc import Callable

from ._host import answer
from ._nodes import Json
from ._rules import Rules


class Hosting:
    """Rules run off the event loop, so that a slow game holds up neither the connection nor the program."""

    def __init__(self, send: Callable[[bytes], None]) -> None:
        self.games: dict[str, type[Rules]] = {}
        self.unanswered = 0
        self._send = send
        self._loop = asyncio.get_running_loop()
        self._requests: queue.SimpleQueue[tuple[type[Rules] | None, Json]] = queue.SimpleQueue()
        self._closed = False
        # An executor's thread would keep the program from exiting while a game's code is stuck.
        self._thread = threading.Thread(target=self._work, name="kibitzer rules", daemon=True)

    def take(self, request: Json) -> None:
        """Queues a request from the daemon."""
        # The daemon names the game only once there are several.
        name = (request.get("params") or {}).get("game", next(iter(self.games), ""))
        self._requests.put((self.games.get(name), request))
        self.unanswered += 1
        if self._thread.ident is None:
            self._thread.start()

    def close(self) -> None:
        """Ends the thread after the request in hand."""
        self._closed = True
        self._requests.put((None, {}))

    def _work(self) -> None:
        while (job := self._requests.get()) and not self._closed:
            response = answer(*job)
            with contextlib.suppress(RuntimeError):  # The loop has ended meanwhile.
                self._loop.call_soon_threadsafe(self._finish, response)

    def _finish(self, response: bytes) -> None:
        self.unanswered -= 1
        self._send(response)
