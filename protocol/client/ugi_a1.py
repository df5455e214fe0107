"""Driving a UGI engine that spells a cell as chess does, which most of those written for cutegames do."""

import re
from collections.abc import Sequence

from engine.game import Game
from engine.grid.game import GridGame
from engine.grid.spec import MAX_FLAT_SIDE
from protocol.client.faults import Refusal
from protocol.client.ugi import UgiDriver

SQUARE = re.compile(r"([a-z])([0-9]{1,2})")


class ChessSquaresDriver(UgiDriver):
    """`a1` is `0,0`. Which corner the engine takes that for does not matter: the rules are the same in a mirror."""

    def _new_game(self, game: Game) -> None:
        if not isinstance(game, GridGame) or game.spec.dimensions != 2 or game.spec.width > MAX_FLAT_SIDE:
            raise Refusal(f"writes moves as a1, which needs a 2D grid up to {MAX_FLAT_SIDE} wide, and not {game.spec}")
        if self.fen:
            raise Refusal("writes moves as a1, so it would not read our position strings: give openings as moves")
        super()._new_game(game)

    def _spell(self, moves: Sequence[str]) -> Sequence[str]:
        return [f"{chr(ord('a') + int(x))}{int(y) + 1}" for x, y in (move.split(",") for move in moves)]

    def _read(self, word: str) -> str:
        found = SQUARE.fullmatch(word)
        return f"{ord(found[1]) - ord('a')},{int(found[2]) - 1}" if found else word
