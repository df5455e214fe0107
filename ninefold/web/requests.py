"""What the page's requests have in common. They carry whole games, so the server keeps nothing for a browser."""

from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta, Struct

from engine.game import A1, Game, Move
from engine.grid.game import GridGame
from engine.registry import new_game

MAX_MOVES = 20_000
REMEMBERED_GAMES = 8

Count = Annotated[int, Meta(ge=0)]
Cell = Annotated[tuple[Count, ...], Meta(min_length=2, max_length=4)]


class PageRequest(Struct, kw_only=True):
    language: Literal["en", "es"] = "en"


class GameRequest(PageRequest, kw_only=True):
    game: str
    fen: str | None = None
    moves: Annotated[tuple[str, ...], Meta(max_length=MAX_MOVES)] = ()

    def begun(self) -> tuple[Game, list[Move]]:
        """The game at some point or other, and the request's moves. Only those that differ need be made again."""
        game = _remembered(str(new_game(self.game).spec), self.fen)
        return game, [game.parse_move(word) for word in self.moves]

    def replayed(self) -> Game:
        game, moves = self.begun()
        game.set_history(moves)
        return game


@lru_cache(REMEMBERED_GAMES)
def _remembered(spec: str, fen: str | None) -> Game:
    """A flat board is lettered, as its players are used to."""
    game = new_game(spec).restarted(fen)
    if isinstance(game, GridGame) and game.spec.depth == 1 and game.a1_width:
        game.notation = A1
    return game
