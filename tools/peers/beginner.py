"""A stand-in for a beginner, as a UGI engine: `python -m tools.peers.beginner`. It plays grids of two dimensions.

It looks at no reply, and at nothing outside a cell's own block. It lengthens its own lines and blocks the others', the
longest first, and misjudges each cell a little.
"""

from collections import Counter
from collections.abc import Iterator
from random import Random

from engine.errors import InputError
from engine.game import Game, Move
from engine.grid.game import GridGame
from tools.peers.adapter import Adapter

DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))
GROWTH = 8  # of a line's worth with each mark
BLOCKING = 0.5  # of another team's line, beside one's own
MISJUDGEMENT = 0.5  # the standard deviation of the logarithm of a cell's worth


def lines_through(game: GridGame, move: Move) -> Iterator[list[tuple[int, int]]]:
    side, length = game.spec.side, game.spec.length
    x, y = game.cell_of(move)
    for dx, dy in DIRECTIONS:
        for first in range(1 - length, 1):
            line = [(x + k * dx, y + k * dy) for k in range(first, first + length)]
            if all((a // side, b // side) == (x // side, y // side) for a, b in (line[0], line[-1])):
                yield line


class Beginner:
    def __init__(self) -> None:
        self.rng = Random()

    def begin(self, game: Game) -> None:
        if not isinstance(game, GridGame) or game.spec.dimensions != 2:
            raise InputError("this player knows only grids of two dimensions")

    def choose(self, game: Game, milliseconds: int) -> Move:
        assert isinstance(game, GridGame)
        marks = {game.cell_of(move): team for move, team in game.marks().items()}

        def appeal(move: Move) -> float:
            worth = 0.0
            for line in lines_through(game, move):
                owners = Counter(marks[cell] for cell in line if cell in marks)
                if len(owners) < 2:
                    worth += GROWTH ** owners.total() * (1 if game.turn in owners else BLOCKING)
            return worth * self.rng.lognormvariate(0, MISJUDGEMENT)

        return max(game.moves(), key=appeal)


if __name__ == "__main__":
    Adapter("beginner", Beginner(), "ultimate").serve()
