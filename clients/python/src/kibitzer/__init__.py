"""A client for the kibitzer game-analysis daemon.

with kibitzer.Engine.spawn() as engine:
    engine.set_position("strands", moves=["e6"])
    print(engine.analyse(time_ms=500).best_move)
"""

from . import strands
from ._blocking import Engine, Stream
from ._engine import AsyncEngine
from ._errors import (
    Ambiguous,
    Choice,
    EngineTerminated,
    HostFailed,
    IllegalMove,
    InternalError,
    InvalidParams,
    InvalidPosition,
    KibitzerError,
    LimitExceeded,
    MethodNotFound,
    NoPosition,
    RpcError,
)
from ._params import Clock, Setup
from ._player import serve_player
from ._results import (
    Analysis,
    Cause,
    Chance,
    Chase,
    GameInfo,
    ImportResult,
    InitializeResult,
    Insights,
    Judgement,
    LearnResult,
    LegalMoves,
    Line,
    Options,
    PerftResult,
    Plan,
    Review,
    Reviewed,
    RivalRobot,
    Score,
    Settled,
    Standing,
    State,
    Stretch,
    TableUse,
)
from ._rules import CHANCE, Mover, Rules
from ._stream import AsyncStream

__all__ = [
    "CHANCE",
    "Ambiguous",
    "Analysis",
    "AsyncEngine",
    "AsyncStream",
    "Cause",
    "Chance",
    "Chase",
    "Choice",
    "Clock",
    "Engine",
    "EngineTerminated",
    "GameInfo",
    "HostFailed",
    "IllegalMove",
    "ImportResult",
    "InitializeResult",
    "Insights",
    "InternalError",
    "InvalidParams",
    "InvalidPosition",
    "Judgement",
    "KibitzerError",
    "LearnResult",
    "LegalMoves",
    "LimitExceeded",
    "Line",
    "MethodNotFound",
    "Mover",
    "NoPosition",
    "Options",
    "PerftResult",
    "Plan",
    "Review",
    "Reviewed",
    "RivalRobot",
    "RpcError",
    "Rules",
    "Score",
    "Settled",
    "Setup",
    "Standing",
    "State",
    "Stream",
    "Stretch",
    "TableUse",
    "serve_player",
    "strands",
]
