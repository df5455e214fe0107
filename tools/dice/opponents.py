"""Two simple players of Triumph, as UGI engines: `python -m tools.dice.opponents random|greedy`."""

from random import Random

import click

from engine.errors import InputError
from engine.game import Game, Move
from engine.triumph.game import TriumphGame
from engine.triumph.notation import LOCK
from tools.peers.adapter import Adapter

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def promise(game: TriumphGame, team: int) -> float:
    """Over the lines that are still open to the team, the product of the cells' worths. A worth grows from 0 for the
    other team's lock to 1 for its own, fastest at the ends."""
    leads = [(1 - 2 * team) * piece / LOCK for piece in game.setup.cells]
    worths = [0.5 + (0.5 * lead if abs(lead) == 1 else 0.3 * lead) for lead in leads]
    return sum((worths[a] * worths[b] * worths[c]) ** 2 for a, b, c in LINES)


class Chancer:
    def __init__(self) -> None:
        self.rng = Random()

    def begin(self, game: Game) -> None:
        if not isinstance(game, TriumphGame):
            raise InputError("this player knows only triumph")

    def choose(self, game: Game, milliseconds: int) -> Move:
        return game.random_move(self.rng)


class Greedy(Chancer):
    """Looks one action ahead: it takes a win, and otherwise the greatest lead in `promise`."""

    def choose(self, game: Game, milliseconds: int) -> Move:
        def gain(move: Move) -> tuple[bool, float, float]:
            assert isinstance(game, TriumphGame)
            team = game.turn
            game.play(move)
            seen = game.result == team, promise(game, team) - promise(game, 1 - team), self.rng.random()
            game.undo()
            return seen

        return max(game.moves(), key=gain)


@click.command(help=__doc__)
@click.argument("name", type=click.Choice(["random", "greedy"]))
def main(name: str) -> None:
    Adapter(name, Greedy() if name == "greedy" else Chancer(), "triumph").serve()


if __name__ == "__main__":
    main()
