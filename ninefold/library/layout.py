"""What a learning agent's actions mean, and the shape of what it sees."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine import game as rules
from engine.errors import InputError, MoveError
from engine.grid.game import GridGame
from engine.grid.notation import as_flat
from engine.grid.spec import GridSpec
from ninefold.library.arguments import whole

MAX_CELLS = 65_536


class Layout(NamedTuple):
    """How one game is put into arrays."""

    moves: NDArray[np.int32]
    """Each action's."""
    actions: NDArray[np.int32]
    """Each move's."""
    shape: tuple[int, ...]
    """Of an observation, whose numbers run from `least` to `most`."""
    least: int
    most: int


def _dice_layout(actions: int, size: int, least: int, most: int) -> Layout:
    return Layout(np.arange(actions, dtype=np.int32), np.arange(actions, dtype=np.int32), (size,), least, most)


DICE_LAYOUTS = {"triumph": _dice_layout(9, 13, -12, 30), "tachon": _dice_layout(10, 42, 0, 8)}


def layout_of(game: rules.Game) -> Layout:
    return _grid_layout(game.spec) if isinstance(game, GridGame) else DICE_LAYOUTS[game.network_kinds()[0]]


@lru_cache(8)
def _grid_layout(spec: GridSpec) -> Layout:
    """Actions are the cells in reading order, whatever the blocks."""
    if spec.cells > MAX_CELLS:
        raise InputError(f"an environment's board may have {MAX_CELLS:,} cells, and {spec} has {spec.cells:,}")
    moves = np.array([spec.index_of(point) for point in map(as_flat(spec).point, range(spec.cells))], np.int32)
    return Layout(moves, np.argsort(moves).astype(np.int32), (*[spec.width] * spec.dimensions, spec.teams + 2), 0, 1)


def move_of(game: rules.Game, action: Any) -> rules.Move:
    moves = layout_of(game).moves
    return int(moves[whole("an action", action, 0, len(moves) - 1, MoveError)])
