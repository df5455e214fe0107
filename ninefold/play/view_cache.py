"""A game's view, made again only when the game has moved."""

from typing import Any

from engine.game import Bookmark, Game
from engine.view import view_of


class ViewCache:
    """Of a grid it gives all but the cells, for which a board asks by its own window."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._seen: tuple[Bookmark, Any] | None = None

    def __call__(self) -> Any:
        game = self._game
        if self._seen is None or self._seen[0] != game.bookmark():
            corner = game.cell_of(0) or ()
            self._seen = game.bookmark(), view_of(game, (corner, corner), legal=False)
        return self._seen[1]
