"""The manager's view of a board, where a stone is ours or theirs, and may be added or removed in any order."""

from __future__ import annotations

from engine.errors import CommandError, MoveError, quoted
from engine.game import Move
from engine.grid.game import GridGame
from engine.grid.stones import posed
from engine.numbers import whole_number
from protocol.gomoku import OWN, THEIRS


def read_numbers(text: str, form: str) -> list[int]:
    """As many as `form` has parts."""
    numbers = [whole_number(part.strip()) for part in text.split(",", form.count(",") + 1)]
    if len(numbers) != form.count(",") + 1 or None in numbers:
        raise CommandError(f"expected {form} in decimal, not {quoted(text.strip()) or 'nothing'}")
    return [number for number in numbers if number is not None]


def cell_at(game: GridGame, x: int, y: int) -> Move:
    if not (0 <= x < game.spec.side and 0 <= y < game.spec.side):
        raise MoveError(f"{x},{y} is off the board: coordinates run from 0 to {game.spec.side - 1}")
    return game.spec.index_of((x, y))


def read_cell(game: GridGame, text: str) -> Move:
    return cell_at(game, *read_numbers(text, "X,Y"))


def from_board(game: GridGame, lines: list[str]) -> GridGame:
    """After `BOARD` it is our move, so we are the second player if they have more stones."""
    fields: dict[Move, int] = {}
    for line in lines:
        x, y, field = read_numbers(line, "X,Y,FIELD")
        if field not in (OWN, THEIRS):
            raise MoveError(f"the field of {x},{y} is {field}: use {OWN} for our stone or {THEIRS} for the opponent's")
        if (move := cell_at(game, x, y)) in fields:
            raise MoveError(f"{x},{y} is given twice")
        fields[move] = field
    own = int(2 * list(fields.values()).count(THEIRS) > len(fields))
    return posed(game.spec, {move: own if field == OWN else 1 - own for move, field in fields.items()}, own)


def without(game: GridGame, move: Move) -> GridGame:
    """The game with one stone taken back, and its owner to move."""
    if game.history[-1:] == [move]:
        earlier = game.copy()
        earlier.undo()
        return earlier
    marks = game.marks()
    if move not in marks:
        raise MoveError(f"there is no stone on {game.format_move(move)}")
    owner = marks.pop(move)
    return posed(game.spec, marks, owner)
