"""Driving an engine as a GTP controller does."""

import math
import re
from collections.abc import Sequence

from engine.errors import InputError
from engine.game import Game, Move
from engine.limits import Limits, allow
from engine.record import RESIGNED
from protocol.client.driver import Driver, MoveLimits, Reply
from protocol.client.faults import IllegalReply, Refusal, Resignation, Timeout
from protocol.client.ugi import go_command
from protocol.goban import Goban, lay_out

RESPONSE = re.compile(r"([=?])[0-9]*\s*(.*)")
LETTERS = "bw"  # some engines know no other spelling of a colour
MOST_STONES = 100  # in one second


class GtpDriver(Driver):
    """Needs only the required commands. `option.NAME=VALUE` is the command `NAME VALUE`, or one of Ninefold's options.

    An engine without `ninefold-game` is taken to know the game from the size of the board.
    """

    farewell = ("quit",)

    def identity(self) -> str | None:
        try:
            return " ".join(self._ask(command)[:300] for command in ("name", "version") if command in self._commands)
        except Refusal:
            return None

    def _greet(self, game: Game) -> None:
        self._commands = set(self._ask("list_commands").split())
        shortest = min(self.settings.st or math.inf, self.settings.tc.seconds if self.settings.tc else math.inf)
        if shortest < 1 and "ninefold-limits" not in self._commands:
            self.warnings = ["speaks GTP, which cannot ask for less than a second"]
        for name, value in self.settings.options:
            own = "ninefold-option" in self._commands and name not in self._commands
            self._ask(f"{'ninefold-option ' * own}{name} {value}")

    def _new_game(self, game: Game) -> None:
        try:
            _, goban = lay_out(game)
        except InputError as error:
            raise Refusal(f"speaks GTP, and {error}") from None
        if self.fen and "ninefold-position" not in self._commands:
            raise Refusal("speaks GTP, which cannot start from a position")
        if "ninefold-game" in self._commands:
            self._ask(f"ninefold-game {game.spec}")
        self._ask(f"boardsize {goban.size}")
        self._ask("clear_board")
        if self.fen:
            self._ask(f"ninefold-position {self.fen}")
        self._known: list[Move] = []  # the moves on its board
        self._time_settings = ""

    def _think(self, game: Game, moves: Sequence[str], limits: MoveLimits) -> Reply:
        _, goban = lay_out(game)
        if self._known != game.history[: len(self._known)]:
            self._new_game(game)
        for ply in range(len(self._known), len(game.history)):
            team = (game.turn + len(game.history) - ply) % 2
            self._ask(f"play {LETTERS[team]} {goban.vertex(game.history[ply])}")
        self._tell_limits(limits, game)
        self.process.send(command := f"genmove {LETTERS[game.turn]}", within=limits.allowed)
        move = read_move(self._response(command), goban)
        self._known = [*game.history, move]
        return Reply(game.format_move(move), self.process.elapsed)

    def _tell_limits(self, limits: MoveLimits, game: Game) -> None:
        """GTP counts in whole seconds, and has no increment, nodes or depth: only Ninefold is told all."""
        if "ninefold-limits" in self._commands:
            self._ask(go_command(limits).replace("go", "ninefold-limits", 1))
            return
        if (clock := limits.clock) and limits.movetime:  # GTP has one or the other, so we share out the clock for it
            whole = Limits(clock=1000 * clock.left, increment=1000 * clock.increment, movestogo=clock.moves_to_go)
            share = min(limits.movetime, *allow(whole, game, overhead=0))
            left, stones = max(math.floor(share), 1), math.ceil(1 / max(share, 1 / MOST_STONES))
            settings = f"0 {left} {stones}"
        elif limits.clock:
            left, stones = math.floor(limits.clock.left), limits.clock.moves_to_go or 0
            settings = self._time_settings or (f"0 {max(left, 1)} {stones}" if stones else f"{max(left, 1)} 0 0")
        elif limits.movetime:
            left, stones = max(math.floor(limits.movetime), 1), 1
            settings = f"0 {left} 1"
        else:
            return
        if settings != self._time_settings and "time_settings" in self._commands:
            self._ask(f"time_settings {settings}")
        self._time_settings = settings
        if "time_left" in self._commands:
            self._ask(f"time_left {LETTERS[game.turn]} {left} {stones}")

    def _ask(self, command: str) -> str:
        self.process.send(command, within=self.settings.startup)
        try:
            return self._response(command)
        except Timeout:
            raise Timeout(f"did not answer {command} in {self.settings.startup:g} s") from None

    def _response(self, command: str) -> str:
        """From the first line that begins with = or ? to the next empty one."""
        while not (found := RESPONSE.match(self.process.read_line())):
            pass
        text = "\n".join([found[2], *iter(self.process.read_line, "")]).strip()
        if found[1] == "?":
            raise Refusal(f"refused {command}: {' '.join(text[:300].split())}")
        return text


def read_move(answer: str, goban: Goban) -> Move:
    if answer.lower() == "resign":
        raise Resignation(RESIGNED)
    try:
        return goban.parse_vertex(answer)
    except InputError:
        raise IllegalReply(f"answered genmove with {answer[:60]!r}, which is no cell of the board") from None
