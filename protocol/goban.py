"""A two-team grid laid out on a square Go board, which is how GTP and SGF see it."""

from __future__ import annotations

import re
from functools import lru_cache
from math import isqrt
from typing import TYPE_CHECKING

from engine.errors import CommandError, MoveError, quoted
from engine.grid.game import GridGame

if TYPE_CHECKING:
    from engine.game import Game, Move, Point
    from engine.grid.spec import GridSpec

COLUMNS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"
MAX_SIZE = len(COLUMNS)
COLOURS = ("black", "white")

Place = tuple[int, int]
"""A column and a row of the Go board, from 0 at the top left."""


class Goban:
    """In 3D the slices follow each other in reading order; in 4D z runs across and t down.

    One line of unused points parts the slices, unless the board has no room for it.
    """

    def __init__(self, spec: GridSpec) -> None:
        width = spec.width
        self._across = isqrt(width ** (spec.dimensions - 2) - 1) + 1
        if self._across * width > MAX_SIZE:
            raise CommandError(f"{spec} does not fit a board of {MAX_SIZE}x{MAX_SIZE}")
        self._pitch = width + (self._across * (width + 1) - 1 <= MAX_SIZE)
        self.size = (self._across - 1) * self._pitch + width
        self.places = {move: self._place(spec.point(move)) for move in range(spec.cells)}
        self.moves = {place: move for move, place in self.places.items()}

    def _place(self, point: Point) -> Place:
        x, y, *slice_at = point
        if len(slice_at) == 1:
            slice_at = [slice_at[0] % self._across, slice_at[0] // self._across]
        across, down = slice_at or (0, 0)
        return across * self._pitch + x, down * self._pitch + y

    def vertex(self, move: Move) -> str:
        """A move as GTP spells it: a letter, never I, and a row counted from 1 at the bottom."""
        return self.vertex_at(self.places[move])

    def vertex_at(self, place: Place) -> str:
        return f"{COLUMNS[place[0]]}{self.size - place[1]}"

    def parse_vertex(self, word: str) -> Move:
        """Raises CommandError for a word that is no vertex, and MoveError for a vertex that is no cell."""
        found = re.fullmatch(f"([{COLUMNS}])([0-9]{{1,2}})", word.upper()) if word.isascii() else None
        if not found:
            raise CommandError(f"{quoted(word)} is no vertex: write a letter other than I and a row, as in A1")
        move = self.moves.get((COLUMNS.index(found[1]), self.size - int(found[2])))
        if move is None:
            raise MoveError(f"{word.upper()} is no cell of this game")
        return move

    def rows(self) -> list[list[Move | None]]:
        """Every point, top row first; None where there is no cell."""
        return [[self.moves.get((column, row)) for column in range(self.size)] for row in range(self.size)]


_goban_for = lru_cache(8)(Goban)


def lay_out(game: Game) -> tuple[GridGame, Goban]:
    """The game as a grid, and its board; CommandError if black and white stones on a Go board cannot show it."""
    if not isinstance(game, GridGame) or game.teams != 2:
        raise CommandError(f"{game.spec} is not a grid for two teams")
    return game, _goban_for(game.spec)
