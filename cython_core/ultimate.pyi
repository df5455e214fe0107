from collections.abc import Iterable
from typing import Any, Protocol

from cython_core import interface

PARAMETERS: dict[str, int]

class Network:
    def __init__(self, data: bytes) -> None: ...

class Position(interface.Position, Protocol):
    def __init__(
        self,
        spec: Any,
        marks: Iterable[tuple[int, int]] = ...,
        turn: int = ...,
        last: int | None = ...,
        network: Network | None = ...,
    ) -> None: ...
    def evaluate(self) -> int: ...
    def inputs(self) -> bytes: ...

def shipped_network(tiebreak: str) -> Network: ...
def pattern_of(own: int, other: int) -> int: ...
def signatures() -> list[int]: ...
