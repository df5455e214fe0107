"""Each game in words, in the person's language: what a move did, what is asked for, and why a move is refused."""

from engine.game import Game
from engine.grid.game import GridGame
from engine.tachon.game import TachonGame
from engine.triumph.game import TriumphGame
from ninefold.play.narration.grid import GridNarrator
from ninefold.play.narration.narrator import Narrator, Remark
from ninefold.play.narration.tachon import TachonNarrator
from ninefold.play.narration.triumph import TriumphNarrator

__all__ = ["Narrator", "Remark", "narrator_for"]

NARRATORS: dict[type[Game], type[Narrator]] = {
    GridGame: GridNarrator,
    TriumphGame: TriumphNarrator,
    TachonGame: TachonNarrator,
}


def narrator_for(game: Game) -> Narrator:
    return NARRATORS[type(game)](game)
