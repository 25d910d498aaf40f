"""The protocol's methods, for asyncio. The blocking engine runs these same ones."""

import base64
import os
from collections.abc import Awaitable, Callable, Coroutine, Generator, Mapping, Sequence
from typing import Any, Literal, Self, TypeVar, Unpack

from ._connection import Connection
from ._errors import RpcError
from ._host import describe
from ._model_file import FilePath, has_content, read_model, write_model
from ._params import AnalyseParams, LearnParams, ReviewParams, SetOptionsParams, Setup, SetupLike, wire_params
from ._results import (
    Analysis,
    GameInfo,
    ImportResult,
    InitializeResult,
    LearnResult,
    LegalMoves,
    Options,
    PerftResult,
    Review,
    Reviewed,
    State,
)
from ._rules import Rules
from ._stream import AsyncStream, Progress
from ._transports import ChildProcess, Command, Transport, WebSocket, command_words

T = TypeVar("T")

DEFAULT_URL = "ws://127.0.0.1:7420"
TIMEOUT_SECONDS = 20.0

_INFO = Progress("info", Analysis.from_json, backlog=1000, ends_with_answer=True)
_REVIEWED = Progress("reviewed", Reviewed.from_json)
_LEARNING = Progress("learning", LearnResult.from_json)
_LIMITS = ("depth", "time_ms", "nodes", "clock")


class Opening:
    """An engine that is starting: `await` it, or enter it with `async with`."""

    def __init__(self, opening: Coroutine[Any, Any, "AsyncEngine"]) -> None:
        self._opening = opening

    def __await__(self) -> Generator[Any, None, "AsyncEngine"]:
        return self._opening.__await__()

    async def __aenter__(self) -> "AsyncEngine":
        self._engine = await self
        return self._engine

    async def __aexit__(self, *exception: object) -> None:
        await self._engine.close()


class AsyncEngine:
    """One session of a daemon. Get one from `spawn` or `connect`. Cancelling a call stops its search."""

    info: InitializeResult
    """The daemon's name, version, games and limits."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    @classmethod
    def spawn(
        cls, command: Command | None = None, *, exit_with_parent: bool = True, timeout: float | None = TIMEOUT_SECONDS
    ) -> Opening:
        """Starts a daemon as a child process.

        `command` is a program, or a list of a program and its arguments. By default it is `$KIBITZER_BIN`, else
        the engine that was installed with this package, else `kibitzer` on the PATH.
        Turn `exit_with_parent` off if the daemon cannot see this process, as through ssh or in a container.
        A daemon that owes an answer and shows no sign of life for `timeout` seconds counts as dead. That does not
        limit a search.
        """
        greeting = {"processId": os.getpid()} if exit_with_parent else {}
        words = command_words(command)
        flags = {os.fspath(word).partition("=")[0] for word in words}
        # Such a daemon reads nothing during a search, so it cannot show that it is alive.
        if "--deterministic" in flags:
            timeout = None
        # The daemon first waits for its hosts to start, and `--rules-timeout` limits that.
        greeting_timeout = None if "--rules" in flags else timeout
        return Opening(cls._open(ChildProcess.start(words), greeting, greeting_timeout, timeout))

    @classmethod
    def connect(
        cls, url: str = DEFAULT_URL, *, token: str | None = None, timeout: float | None = TIMEOUT_SECONDS
    ) -> Opening:
        """Opens a session of a daemon that was started with `kibitzer serve --listen`."""
        return Opening(cls._open(WebSocket.open(url, token, timeout), {}, timeout, timeout))

    @classmethod
    async def _open(
        cls,
        transport: Awaitable[Transport],
        greeting: Mapping[str, object],
        greeting_timeout: float | None,
        timeout: float | None,
    ) -> Self:
        engine = cls(Connection(await transport))
        engine._connection.watch(greeting_timeout)
        try:
            engine.info = await engine._call("initialize", InitializeResult.from_json, greeting)
        except BaseException:
            await engine.close()
            raise
        if greeting_timeout is None:
            engine._connection.watch(timeout)
        return engine

    async def close(self) -> None:
        """Ends the session and its searches, and a spawned daemon's process."""
        await self._connection.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def _call(self, method: str, read: Callable[[Any], T], params: Mapping[str, object] | None = None) -> T:
        async with AsyncStream[None, T](self._connection, method, wire_params(params or {}), read) as call:
            return await call.result()

    async def call(self, method: str, params: Mapping[str, object] | None = None) -> Any:
        """Calls any method by its name in the protocol, and returns plain JSON."""
        return await self._call(method, lambda result: result, params)

    async def is_ready(self) -> bool:
        """Returns True at once, even during a search."""
        return await self._call("isReady", bool)

    async def set_options(self, **options: Unpack[SetOptionsParams]) -> Options:
        """Changes the given options, and returns all that are in force."""
        return await self._call("setOptions", Options.from_json, options)

    async def register_game(self, rules: type[Rules], *, model: FilePath | None = None) -> GameInfo:
        """Adds a game to this session, perhaps with a file from `learn`. Its rules run on a thread of this program."""
        description = {**describe(rules), "model": None if model is None else read_model(model)}
        games, name = self._connection.hosting.games, description["name"]
        # The daemon may ask about the game before it answers.
        earlier, games[name] = games.get(name), rules
        try:
            return await self._call("registerGame", GameInfo.from_json, description)
        except RpcError:
            if earlier:
                games[name] = earlier
            else:
                games.pop(name, None)
            raise

    async def set_position(
        self,
        game: str | SetupLike,
        *,
        rules: Mapping[str, Any] | None = None,
        position: Any = None,
        moves: Sequence[str | int] | None = None,
    ) -> State:
        """Sets the session's position from a game's name or a Setup. Keywords replace the Setup's fields."""
        setup = {"game": game} if isinstance(game, str) else vars(game) if isinstance(game, Setup) else game
        given = wire_params({"rules": rules, "position": position, "moves": moves})
        return await self._call("setPosition", State.from_json, {**setup, **given})

    async def get_position(self, *, setup: SetupLike | None = None, player: int | None = None) -> State:
        """The session's position, or the one that `setup` leads to. With `player`, only what that player sees."""
        return await self._call("getPosition", State.from_json, {"setup": setup, "player": player})

    async def import_(
        self,
        text: str | None = None,
        *,
        image: bytes | bytearray | memoryview | str | None = None,
        game: str | None = None,
        rules: Mapping[str, Any] | None = None,
        position: Mapping[str, Any] | None = None,
        boards: Literal["one", "many"] | None = None,
        numbering: Literal["none", "top", "left", "both"] | None = None,
    ) -> ImportResult:
        """Reads boards or games from text, or from a PNG or JPEG screenshot given as bytes or in base64.

        The other keywords are hints. Without one that is needed it raises `Ambiguous`, whose choices supply it.
        """
        if isinstance(image, bytes | bytearray | memoryview):
            image = base64.b64encode(image).decode()
        hints = {"game": game, "rules": rules, "position": position, "boards": boards, "numbering": numbering}
        return await self._call("import", ImportResult.from_json, {"text": text, "image": image, **hints})

    async def play(self, move: str | int) -> State:
        """Plays a move. In Rectangle that is a whole round."""
        return await self._call("play", State.from_json, {"move": move})

    async def undo(self, count: int = 1) -> State:
        """Takes moves back."""
        return await self._call("undo", State.from_json, {"count": count})

    async def legal_moves(
        self,
        *,
        offset: int | None = None,
        limit: int | None = None,
        partial: str | None = None,
        player: int | None = None,
        setup: SetupLike | None = None,
    ) -> LegalMoves:
        """A page of the legal moves, and the choices that extend the unfinished move `partial`."""
        params = {"offset": offset, "limit": limit, "partial": partial, "player": player, "setup": setup}
        return await self._call("legalMoves", LegalMoves.from_json, params)

    async def analyse(self, **params: Unpack[AnalyseParams]) -> Analysis:
        """Searches until the first limit is reached, or for a second if there is none."""
        return await self._call("analyse", Analysis.from_json, params)

    def analysis(self, **params: Unpack[AnalyseParams]) -> AsyncStream[Analysis, Analysis]:
        """Starts a search and returns at once. With no limit it runs until stopped. The last update is the answer."""
        if params.get("infinite") is None and all(params.get(limit) is None for limit in _LIMITS):
            params["infinite"] = True
        return AsyncStream(self._connection, "analyse", wire_params(params), Analysis.from_json, _INFO)

    async def stop(self) -> int:
        """Stops all of the session's searches, running or queued, and returns how many there were."""
        return await self._call("stop", lambda result: int(result["stopped"]))

    async def get_best_move(self, *, setup: SetupLike | None = None) -> Analysis:
        """The latest search of the position, or a new one if there is none."""
        return await self._call("getBestMove", Analysis.from_json, {"setup": setup})

    async def review(self, **params: Unpack[ReviewParams]) -> Review:
        """Judges every move played. The limits apply to each move."""
        return await self._call("review", Review.from_json, params)

    def reviewing(self, **params: Unpack[ReviewParams]) -> AsyncStream[Reviewed, Review]:
        """Starts a review and returns at once. Each verdict is an update, the last move's first."""
        return AsyncStream(self._connection, "review", wire_params(params), Review.from_json, _REVIEWED)

    async def perft(self, depth: int, *, setup: SetupLike | None = None) -> PerftResult:
        """Counts the sequences of `depth` moves."""
        return await self._call("perft", PerftResult.from_json, {"depth": depth, "setup": setup})

    async def learn(self, out: FilePath, **params: Unpack[LearnParams]) -> LearnResult:
        """Learns a model of a hosted game, and saves each better one in `out`. It goes on from one that is there."""
        async with self.learning(model=out if has_content(out) else None, **params) as call:
            async for update in call:
                if update.model:
                    write_model(out, update.model)
            if (last := await call.result()).model:
                write_model(out, last.model)
            return last

    def learning(
        self, *, model: FilePath | None = None, **params: Unpack[LearnParams]
    ) -> AsyncStream[LearnResult, LearnResult]:
        """Starts to learn, perhaps from a `model`, and returns at once. It writes no file."""
        wire = wire_params({**params, "model": None if model is None else read_model(model)})
        return AsyncStream(self._connection, "learn", wire, LearnResult.from_json, _LEARNING)

    async def clear_table(self, *, keep_learned: bool | None = None) -> None:
        """Makes the daemon forget what it holds in memory, or all but the first models of hosted games."""
        await self.call("clearTable", {"keep_learned": keep_learned})

    async def discover(self) -> dict[str, Any]:
        """The daemon's OpenRPC document."""
        return await self._call("rpc.discover", dict)

    async def shutdown(self) -> None:
        """Stops the session's searches, which are still answered. `close` does not need it."""
        await self.call("shutdown")
