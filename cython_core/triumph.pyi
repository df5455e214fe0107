from collections.abc import Sequence
from typing import Any, Protocol

from cython_core import interface

NETWORK_ROWS: int

class Network:
    def __init__(self, data: bytes) -> None: ...

class Position(interface.DicePosition, Protocol):
    def __init__(
        self,
        spec: Any,
        cells: Sequence[int],
        turn: int,
        roll: int,
        actions: int,
        extra: bool,
        network: Network | None = ...,
    ) -> None: ...
    def fields(self) -> tuple[tuple[int, ...], int, int, int, bool]: ...
    def line(self, team: int) -> list[int]: ...
    @property
    def pressing(self) -> bool: ...
    def lookahead(self) -> float: ...
    def likeliest(self) -> int: ...
