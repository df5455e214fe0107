from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

from cython_core import TwoLinesError as TwoLinesError
from cython_core import interface
from cython_core.weights import Weights

TREE_PARAMETERS: dict[str, float]
LAYERS: dict[str, tuple[int, int]]
SHAPES: dict[str, tuple[int, ...]]

class Position(interface.GridPosition, Protocol):
    def __init__(
        self, spec: Any, marks: Iterable[tuple[int, int]] = ..., turn: int = ..., last: int | None = ...
    ) -> None: ...
    @property
    def area(self) -> tuple[int, int]: ...
    def result_at(self, level: int, index: int) -> int: ...
    def decided(self) -> list[tuple[int, int, int]]: ...
    def line(self) -> list[int]: ...
    def set_network(self, weights: Weights | None) -> None: ...

class Network:
    def __init__(
        self,
        arrays: Mapping[str, bytes],
        conditions: Sequence[Sequence[float]],
        untouched: float,
        length: int,
        teams: int,
    ) -> None: ...

class SelfPlay:
    def __init__(self, memory: Any, uses_network: bool = ..., **params: float) -> None: ...
    def play(self, position: Position, plies: Any, nodes: int, seed: int) -> tuple[int, int]: ...

class Examples:
    def __init__(self, start: Position) -> None: ...
    def tables(
        self, plies: Any, sample: Any, seed: int
    ) -> tuple[list[bytes], list[bytes], list[bytes], bytes, bytes]: ...
