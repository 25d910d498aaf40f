"""A client for the kibitzer game-analysis daemon.

with kibitzer.Engine.spawn() as engine:
    engine.set_position("strands", moves=["e6"])
    print(engine.analyse(time_ms=500).best_move)
"""

from . import strands
from ._blocking import Engine, Stream
from ._engine import AsyncEngine
from ._errors import (
    EngineTerminated,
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
from ._results import (
    Analysis,
    Chaser,
    EngineInfo,
    GameInfo,
    Insights,
    LegalMoves,
    Line,
    Options,
    Plan,
    Review,
    ReviewedMove,
    ReviewProgress,
    Robot,
    Score,
    State,
    TableUse,
)
from ._stream import AsyncStream

__all__ = [
    "Analysis",
    "AsyncEngine",
    "AsyncStream",
    "Chaser",
    "Clock",
    "Engine",
    "EngineInfo",
    "EngineTerminated",
    "GameInfo",
    "IllegalMove",
    "Insights",
    "InternalError",
    "InvalidParams",
    "InvalidPosition",
    "KibitzerError",
    "LegalMoves",
    "LimitExceeded",
    "Line",
    "MethodNotFound",
    "NoPosition",
    "Options",
    "Plan",
    "Review",
    "ReviewProgress",
    "ReviewedMove",
    "Robot",
    "RpcError",
    "Score",
    "Setup",
    "State",
    "Stream",
    "TableUse",
    "strands",
]
