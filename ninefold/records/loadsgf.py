"""What GTP's `loadsgf` reads."""

from collections.abc import Callable
from pathlib import Path

from engine.errors import InputError
from engine.game import Game, Move
from ninefold.records import readings, replay, sgf


def first_game(path: Path, presume: Callable[[int | None], str | None]) -> tuple[Game, list[Move]]:
    """At its start, with its moves. `presume` gives the spec for a board's size, where the file names none."""
    warnings: list[str] = []
    game, moves = replay.load(next(sgf.read(path, warn=warnings.append, presume=presume)))
    for doubt in warnings:
        if isinstance(doubt, readings.Doubt):  # GTP has no way to warn
            raise InputError(f"{doubt.cause}. Name the rule with ninefold-game, and load the file again")
    return game, moves
