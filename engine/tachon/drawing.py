"""A Tachón position as text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine.game import TEAM_LETTERS
from engine.tachon.notation import LETTERS

if TYPE_CHECKING:
    from engine.tachon.game import TachonGame

GAP = " " * 4


def draw(game: TachonGame) -> str:
    """The two sides next to each other, each character a stack of squares that is crossed from the top."""
    height = max(map(max, game.sizes))
    x, o = (draw_side(TEAM_LETTERS[team], game.sizes[team], game.left[team], height) for team in range(2))
    width = max(map(len, x))
    lines = [(left.ljust(width) + GAP + right).rstrip() for left, right in zip(x, o, strict=True)]
    pips = f": {game.pips} to {'erase' if game.erasing else 'cross'}" if game.pips else ""
    return "\n".join([*lines, game.status() + pips])


def draw_side(name: str, sizes: tuple[int, ...], left: tuple[int, ...], height: int) -> list[str]:
    stacks = [
        ["   "] * (height - size) + ["[/]"] * (size - free) + ["[ ]"] * free + [f" {letter} "]
        for size, free, letter in zip(sizes, left, LETTERS, strict=False)
    ]
    return [*map(" ".join, zip(*stacks, strict=True)), f"{name}: {sum(left)} of {sum(sizes)} left"]
