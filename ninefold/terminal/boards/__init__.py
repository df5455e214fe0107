"""Each game's board on the screen."""

from collections.abc import Callable
from typing import Any

from engine.game import Game
from engine.grid.game import GridGame
from engine.tachon.game import TachonGame
from engine.triumph.game import TriumphGame
from ninefold.terminal.boards.board import Board
from ninefold.terminal.boards.grid import GridBoard
from ninefold.terminal.boards.tachon import TachonBoard
from ninefold.terminal.boards.triumph import TriumphBoard

__all__ = ["Board", "board_for"]

BOARDS: dict[type[Game], Callable[[Any], Board]] = {
    GridGame: GridBoard,
    TriumphGame: TriumphBoard,
    TachonGame: TachonBoard,
}


def board_for(game: Game) -> Board:
    return BOARDS[type(game)](game)
