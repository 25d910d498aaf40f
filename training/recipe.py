"""Recipes: the size of the network and the stages of its training, in TOML."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from quantise import LANES, MAX_CHANNELS


@dataclass(frozen=True)
class Size:
    blocks: int
    channels: int

    def __post_init__(self) -> None:
        if self.blocks < 1 or self.channels not in range(LANES, MAX_CHANNELS + 1, LANES):
            raise ValueError(f"a network needs a block or more, and a multiple of {LANES} channels to {MAX_CHANNELS}")


@dataclass(frozen=True)
class Stage:
    # The side of the largest board.
    side: int
    # The time for self-play and learning.
    seconds: float
    # The games in each of the two pools.
    games: int
    # The stones that a search samples at its root. A stone costs about width * log2(width) evaluations.
    width: int
    # The samples in a step of learning.
    batch: int
    # The learning rate falls in a line.
    first_rate: float
    last_rate: float
    # How often a sample is learned from, on average.
    reuse: float
    # The latest share of the stage's samples that is learned from, and the most that are kept.
    window: float
    capacity: int

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            whole = Stage.__annotations__[name] is int
            if not isinstance(value, int if whole else int | float) or value <= 0:
                raise ValueError(f"a stage's {name} must be a positive {'integer' if whole else 'number'}")
        if not 4 <= self.side <= 8:
            raise ValueError("a stage's side must be from 4 to 8")

    @property
    def grid(self) -> int:
        return 2 * self.side - 1


@dataclass(frozen=True)
class Recipe:
    network: Size
    stages: list[Stage]


def read(path: Path) -> Recipe:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8"))
        return Recipe(Size(**table["network"]), [Stage(**stage) for stage in table["stages"]])
    except KeyError as error:
        raise ValueError(f"{path}: {error} is missing") from error
    except (TypeError, ValueError) as error:
        raise ValueError(f"{path}: {error}") from error
