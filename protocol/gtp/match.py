"""What GTP adds to a session: colours, passes and clocks."""

from __future__ import annotations

from time import perf_counter
from typing import TYPE_CHECKING

from cython_core import DRAW
from engine.errors import InputError, MoveError
from engine.jobs import Stop
from protocol.goban import COLOURS, Goban, lay_out
from protocol.gtp.clock import Clocks
from protocol.native.go import read_limits
from protocol.native.words import Words

if TYPE_CHECKING:
    from engine.game import Move
    from engine.grid.game import GridGame
    from engine.limits import Limits
    from engine.session import Session

LIMITS_USAGE = "ninefold-limits [movetime MS] [nodes N] [depth N]"


class Failure(InputError):
    """One whose words the specification fixes, and controllers compare. `ninefold-explain` gives its cause."""

    def __init__(self, text: str, cause: object) -> None:
        super().__init__(text)
        self.cause = str(cause)


class Match:
    def __init__(self, session: Session, commands: list[str]) -> None:
        self.session = session
        self.commands = commands
        self.stop = Stop()  # of the command in hand
        self.clocks = Clocks()
        self.limit_words: list[str] = []  # as `go` takes them
        self.passes = 0  # made since the game ended, which `undo` takes back first
        self.last_failure = ""

    @property
    def game(self) -> GridGame:
        return lay_out(self.session.game)[0]

    @property
    def goban(self) -> Goban:
        return lay_out(self.session.game)[1]

    def limits(self) -> Limits:
        return read_limits(Words(self.limit_words, LIMITS_USAGE), self.game)

    def start(self, game: GridGame) -> None:
        self.session.game = game
        self.session.forget()
        self.passes = 0
        self.clocks.reset()

    def check_turn(self, team: int) -> None:
        """Go lets one colour move twice in a row, but none of our games does."""
        if team != self.game.turn and not self.game.over:
            raise MoveError(f"it is {COLOURS[self.game.turn]}'s turn")

    def play(self, team: int, move: Move | None) -> None:
        """None is a pass, which is what is left to both sides once the game is over."""
        game = self.game
        self.check_turn(team)
        if move is None and game.over:
            self.passes += 1
        elif move is None:
            raise MoveError("there is no passing until the game is over")
        elif game.is_legal(move):
            game.play(move)
        elif game.over:
            raise MoveError("the game is over")
        else:
            legal = sorted(game.moves(), key=lambda move: self.goban.places[move][::-1])
            shown = " ".join(map(self.goban.vertex, legal[:9])) + " ..." * (len(legal) > 9)
            raise MoveError(f"{COLOURS[team]} cannot play {self.goban.vertex(move)}, but may play {shown}")

    def choose(self, team: int) -> Move | None:
        self.check_turn(team)
        return self.session.search(self.clocks.apply(self.limits(), team), self.stop).move

    def generate(self, team: int) -> Move | None:
        began = perf_counter()
        move = self.choose(team)
        self.play(team, move)
        self.clocks.charge(team, perf_counter() - began + self.session.settings.moveoverhead / 1000)
        return move

    def spell(self, move: Move | None) -> str:
        return "pass" if move is None else self.goban.vertex(move)

    def status(self) -> str:
        game = self.game
        if not game.over:
            return f"{COLOURS[game.turn].title()} to move"
        return "The game is drawn" if game.result == DRAW else f"{COLOURS[game.result].title()} wins"

    def stones(self) -> list[list[str]]:
        """Top row first: X, O, . for an empty cell, and ? for a point that is none."""
        game = self.game
        glyphs = {None: ".", 0: "X", 1: "O"}
        return [
            ["?" if move is None else glyphs[game.mark_at(game.spec.point(move))] for move in row]
            for row in self.goban.rows()
        ]
