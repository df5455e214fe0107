"""The engine as a Gomocup brain: a board, a side, and a move within the manager's limits."""

from __future__ import annotations

import threading
from math import ceil
from time import perf_counter
from typing import TYPE_CHECKING

from engine.errors import CommandError, MoveError
from engine.grid.game import GridGame
from engine.jobs import Stop
from engine.limits import Limits, allow
from protocol.gomocup import stones
from protocol.gomocup.info import Info
from protocol.gomoku import FREESTYLE, SIZES, gomoku, rule_of

if TYPE_CHECKING:
    from engine.events import Best
    from engine.session import Session

ENDING_MS = 300  # that a search may still take after END; a manager waits about a second


class Brain:
    """A new position is made as a separate game, and adopted only once it is sure to be answered."""

    def __init__(self, session: Session, named_a_game: bool) -> None:
        self.session = session
        self.info = Info((rule_of(session.game) if named_a_game else None) or FREESTYLE)
        self.side: int | None = None  # our team, once that is known
        self.fault: str | None = None  # of an INFO line, which may not be answered
        self._own_settings = session.settings
        self._started = False
        self._ending = False
        self._stop = Stop()
        self._began = perf_counter()

    def begin_command(self, stop: Stop) -> None:
        self._stop, self._began = stop, perf_counter()

    def hurry(self) -> None:
        """From the reading thread, at END. Earlier commands are still answered, so a piped script gets its moves."""
        self._ending = True
        timer = threading.Timer(ENDING_MS / 1000, self._stop.set)
        timer.daemon = True
        timer.start()

    @property
    def game(self) -> GridGame:
        game = self.session.game
        if not self._started or not isinstance(game, GridGame):
            raise CommandError("there is no board yet: send START SIZE")
        return game

    def start(self, width: int, height: int) -> None:
        if width != height or width not in SIZES:
            # Piskvork offers to change its board if the message holds "20".
            raise CommandError(
                f"a board of {width}x{height} is not played: use a square of {SIZES[0]} to {SIZES[-1]}, such as 20"
            )
        self.session.game = GridGame(gomoku(width, self.info.rule))
        self.session.forget()
        self.info.reset_clock()
        self._started, self.side = True, None
        self._prepare()

    def _prepare(self) -> None:
        """Only START is off the clock. The memory limit may still be to come, and then the least will have to do."""
        try:
            settings = self.info.fit(self._own_settings)
        except CommandError:
            return  # reported at the first move
        self.session.settings = settings if self.info.knows_memory else settings._replace(hash=1)
        self.session.prepare()

    def current(self) -> GridGame:
        """A copy of the game under the present rule, to be asked about; or what was wrong with the INFO lines."""
        game, (fault, self.fault) = self.game, (self.fault, None)
        if fault:
            raise CommandError(fault)
        self.info.check_rule()
        self.session.settings = self.info.fit(self._own_settings)
        if rule_of(game) == self.info.rule:
            return game.copy()
        return stones.posed(gomoku(game.spec.side, self.info.rule), stones.marks_of(game), game.turn)

    def limits(self, game: GridGame, share: float = 1) -> Limits:
        """For the move in hand, or for a search that has a share of its time."""
        overhead = self.session.settings.moveoverhead
        limits = self.info.limits(overhead, 1000 * (perf_counter() - self._began))
        if share == 1 and not self._ending:
            return limits
        time = allow(limits, game, overhead)
        most = min(1000 * min(time), ENDING_MS) if self._ending else 1000 * min(time)
        return limits._replace(movetime=share * most, clock=None)

    def search(self, game: GridGame, limits: Limits) -> Best:
        if game.over:
            raise MoveError("there is no move to make: the game is over")
        self.session.game = game
        return self.session.search(limits, self._stop)

    def end_turn(self) -> None:
        self.info.charge(ceil(1000 * (perf_counter() - self._began)) + 1)
