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
        left: Sequence[Sequence[int]],
        turn: int,
        pips: int,
        erasing: bool,
        network: Network | None = ...,
    ) -> None: ...
    def fields(self) -> tuple[tuple[tuple[int, ...], ...], int, int, bool]: ...
