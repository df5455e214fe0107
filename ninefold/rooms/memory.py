"""One budget for the games of all the rooms that are loaded."""

from engine.game import Game
from ninefold.rooms.limits import ServerLimits
from ninefold.rooms.messages import Rejection

# Each is a little above what was measured, as the growth of a process that holds many such games.
BYTES_A_ROOM = 32_000
BYTES_A_MOVE = 250
BYTES_A_MOVE_ON_A_HUGE_BOARD = 800  # nearly every move there opens new blocks
HUGE_BOARD = 10_000  # cells
LARGEST_ARRAY = 2**18  # cells, of four bytes each


def estimate(game: Game, moves: int) -> int:
    cells: int = getattr(game.spec, "cells", 0)
    each = BYTES_A_MOVE_ON_A_HUGE_BOARD if cells > HUGE_BOARD else BYTES_A_MOVE
    return BYTES_A_ROOM + 4 * min(cells, LARGEST_ARRAY) + each * moves


class MemoryBudget:
    """Half of it is kept for rooms within an equal share of that half, so large games can never shut out small ones."""

    def __init__(self, limits: ServerLimits) -> None:
        self._mebibytes = limits.memory
        self._half = limits.memory << 19
        self._share = self._half // limits.rooms
        self._beyond: dict[str, int] = {}  # by each room's code, what it takes above its share
        self._total = 0

    def check(self, game: Game, moves: int, code: str = "") -> int:
        """Refuse a game of that many moves if it does not fit; otherwise return what it takes above its share."""
        beyond = max(estimate(game, moves) - self._share, 0)
        if self._total - self._beyond.get(code, 0) + beyond > self._half:
            why = f"the server has no memory left for so large a game: it allows {self._mebibytes} MiB for all"
            raise Rejection("full", why, 10)
        return beyond

    def claim(self, game: Game, moves: int, code: str) -> None:
        beyond = self.check(game, moves, code)
        self.release(code)
        self._beyond[code] = beyond
        self._total += beyond

    def release(self, code: str) -> None:
        self._total -= self._beyond.pop(code, 0)
