"""A game as plain data, from which a program that knows no rules can draw it and offer its moves.

A view is made of dictionaries, lists and tuples, so it is JSON as it stands. docs/view.md describes every field.
"""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from engine.game import Game

if TYPE_CHECKING:
    from engine.grid.view import GridView
    from engine.tachon.view import TachonView
    from engine.triumph.view import TriumphView
    from engine.view_parts import Window


def view_of(
    game: Game, window: Window | None = None, a1: bool = False, legal: bool = True
) -> GridView | TriumphView | TachonView:
    """Moves are tried on the game, and taken back. The options matter only to a grid: see its `view`."""
    family = game.family_module("view")
    view: Any = family.view(game) if game.has_dice else family.view(game, window, a1, legal)
    return view  # type: ignore[no-any-return]


def as_line(view: object) -> str:
    return json.dumps(view, separators=(",", ":"))
