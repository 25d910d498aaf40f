"""The exceptions: one for a lost daemon, and one for each error code."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class KibitzerError(Exception):
    """The base of this package's exceptions."""


class EngineTerminated(KibitzerError):
    """The daemon could not be reached, has gone away, or was closed. The engine takes no more calls."""


class RpcError(KibitzerError):
    """The daemon refused a call. Nothing has changed, and the session carries on."""

    def __init__(self, code: int, message: str, data: Mapping[str, Any]) -> None:
        super().__init__(code, message, data)
        self.code = code
        self.message = message
        self.data = data

    def __str__(self) -> str:
        return self.message


class _FieldError(RpcError):
    @property
    def field(self) -> str | None:
        """The path to the value as the protocol spells it, such as `position.colors`."""
        return self.data.get("field")


class InvalidParams(_FieldError):
    """A param or rule is wrong, out of range or unknown."""


class InvalidPosition(_FieldError):
    """The game cannot be in this position."""

    @property
    def draft(self) -> list[str] | None:
        """The rows of a screenshot that was not wholly readable, with `?` for each doubtful cell."""
        return self.data.get("draft")


class IllegalMove(RpcError):
    """A move cannot be played."""

    @property
    def move(self) -> str | None:
        """The move as it was sent."""
        return self.data.get("move")

    @property
    def index(self) -> int | None:
        """Its place in `moves`, from 0."""
        return self.data.get("index")


class NoPosition(RpcError):
    """The call needs `set_position` first, or a `setup`."""


class LimitExceeded(RpcError):
    """The call goes past one of the daemon's limits."""

    @property
    def limit(self) -> int | None:
        """The limit that was passed."""
        return self.data.get("limit")


class HostFailed(RpcError):
    """The host of a game raised an exception, exited, stayed silent or answered nonsense."""

    @property
    def game(self) -> str | None:
        """The game's name."""
        return self.data.get("game")


class Choice(NamedTuple):
    """One answer to the question of an `Ambiguous` error."""

    label: str
    hints: dict[str, Any]
    """Keywords for `import_`, each replacing any that was given before."""


class Ambiguous(RpcError):
    """The input of `import_` can be read in several ways. The message asks which."""

    @property
    def choices(self) -> list[Choice]:
        """The possible answers."""
        return [Choice(each["label"], each["hints"]) for each in self.data.get("choices", [])]


class MethodNotFound(RpcError):
    """The daemon has no such method."""


class InternalError(RpcError):
    """The daemon failed on this call alone."""


METHOD_NOT_FOUND = -32601
INTERNAL_ERROR = -32603
INVALID_POSITION = 1003
LIMIT_EXCEEDED = 1004
LONGEST_MESSAGE = 8 << 20

_BY_CODE: dict[int, type[RpcError]] = {
    METHOD_NOT_FOUND: MethodNotFound,
    -32602: InvalidParams,
    INTERNAL_ERROR: InternalError,
    1001: NoPosition,
    1002: IllegalMove,
    INVALID_POSITION: InvalidPosition,
    LIMIT_EXCEEDED: LimitExceeded,
    1005: HostFailed,
    1006: Ambiguous,
}


def rpc_error(error: Mapping[str, Any]) -> RpcError:
    """The exception for a JSON-RPC error object."""
    data = error.get("data")
    kind = _BY_CODE.get(error["code"], RpcError)
    return kind(error["code"], error["message"], data if isinstance(data, dict) else {})
