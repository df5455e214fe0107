"""Driving a bot as CodinGame's Ultimate Tic-Tac-Toe referee does."""

import math
import re
from collections.abc import Iterable, Sequence
from random import Random

from engine.game import Game, Move
from engine.grid.game import GridGame
from protocol.client.driver import Driver, MoveLimits, Reply, move_margin
from protocol.client.faults import CannotStart, IllegalReply, Refusal
from protocol.codingame import FIRST_TURN_MS, LEAGUES, NO_MOVE, TURN_MS, cell_of, format_cell

ANSWER = re.compile(r"(-?[0-9]{1,9})\s+(-?[0-9]{1,9})(?:\s|$)")


class CodinGameDriver(Driver):
    """A bot plays one game and cannot be told a time, so each game gets a fresh process, and limits are not sent."""

    def choose(self, game: Game, moves: Sequence[str], limits: MoveLimits) -> Reply:
        self._limits = limits
        return super().choose(game, moves, limits._replace(allowed=self._allowance(limits)))

    def close(self) -> None:
        """There is no word for leaving, and most bots spin at the end of their input."""
        self.kill()

    def _greet(self, game: Game) -> None:
        self._known: list[Move] = []  # the moves that this process has seen
        self.warnings = [f"speaks CodinGame, which has no option {name}" for name, _ in self.settings.options]
        if self.settings.tc or (self.settings.st or math.inf) < TURN_MS / 1000:
            self.warnings.append(f"speaks CodinGame, which cannot tell it of any limit but {TURN_MS} ms a move")

    def _new_game(self, game: Game) -> None:
        if str(game.spec) not in LEAGUES:
            raise Refusal(f"speaks CodinGame, which has only the games codingame and classic, and not {game.spec}")
        if self.fen:
            raise Refusal("speaks CodinGame, which cannot start from a position")
        if self._known:
            self._launch()
            self.greeted, self._known = True, []

    def _think(self, game: Game, moves: Sequence[str], limits: MoveLimits) -> Reply:
        assert isinstance(game, GridGame)
        if self._known != game.history[: len(self._known)]:
            self._new_game(game)
        self._catch_up(game)
        offered = game.moves()
        if self.seed:  # a bot that takes the first then plays at random, as it does on CodinGame
            Random(f"{self.seed} {game.history}").shuffle(offered)
        return self._turn(game, offered)

    def _catch_up(self, game: GridGame) -> None:
        """Lead it through an opening, by listing one legal move a turn. A bot that ignores the list cannot follow."""
        for ply in range(len(self._known) + (len(game.history) - len(self._known)) % 2, len(game.history), 2):
            earlier, move = game.restarted(), game.history[ply]
            earlier.play_all(game.history[:ply])
            if self._turn(earlier, [move]).move != game.format_move(move):
                self.kill()
                raise CannotStart(
                    f"engine {self.settings.name} ignores CodinGame's list of moves, so it cannot be given an opening:"
                    " use --opening-moves 0"
                )

    def _turn(self, game: GridGame, offered: Iterable[Move]) -> Reply:
        cells = [format_cell(cell_of(game, move)) for move in offered]
        last = format_cell(cell_of(game, game.history[-1]) if game.history else NO_MOVE)
        self.process.discard_lines()
        self.process.send(last, str(len(cells)), *cells, within=self._allowance(self._limits))
        while not (line := self.process.read_line()):
            pass
        found = ANSWER.match(line)
        if not found:
            raise IllegalReply(f"answered {line[:60]!r}, which is not a row and a column")
        word = f"{int(found[2])},{int(found[1])}"
        self._known = [*game.history, *(move for move in game.moves() if game.format_move(move) == word)]
        return Reply(word, self.process.elapsed)

    def _allowance(self, limits: MoveLimits) -> float:
        """Seconds for the next turn. An `st` replaces CodinGame's limit, but not its time for the process to start."""
        own = (TURN_MS if self._known else FIRST_TURN_MS) / 1000 + move_margin(self.settings)
        if not limits.movetime:
            return min(own, limits.allowed) if limits.clock else own
        if self._known:
            return limits.allowed
        return max(limits.allowed, min(own, limits.clock.left) if limits.clock else own)
