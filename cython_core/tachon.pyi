from collections.abc import Sequence
from typing import Any

from cython_core import interface

class Position(interface.Position):
    def __init__(self, spec: Any, left: Sequence[Sequence[int]], turn: int, pips: int, erasing: bool) -> None: ...
    def fields(self) -> tuple[tuple[tuple[int, ...], ...], int, int, bool]: ...
