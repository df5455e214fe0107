"""Playing one game between engines. The referee owns the rules, the clocks and the dice."""

from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from threading import Event

from arena.log import ConversationLog
from arena.openings import Opening
from engine.errors import MoveError
from engine.game import RESULT_WORDS, TEAM_NAMES, Game, Move
from engine.record import GameRecord
from engine.registry import new_game
from protocol.client.clocks import Clocks
from protocol.client.driver import Driver, open_driver
from protocol.client.faults import CannotStart, EngineFault, IllegalReply, Refusal, Timeout
from protocol.client.settings import EngineSettings

KEPT_ENGINES = 8  # alive between games; in a larger tournament, those that have waited longest make room


@dataclass(frozen=True, slots=True)
class Job:
    """All that it takes to play one game, anywhere."""

    number: int
    round: int
    spec: str
    opening: Opening
    dice: str  # the seed of its rolls
    engines: tuple[EngineSettings, ...]  # in seat order
    max_moves: int
    log: Path | None


class Referee:
    """Plays a run's games one after another, and keeps the engines alive between them."""

    def __init__(self) -> None:
        self.abandon = Event()  # set from another thread, it ends the game in progress with `Abandoned`
        self._drivers: dict[str, Driver] = {}  # by name, the one last used at the end
        self._log: ConversationLog | None = None

    def try_engines(self, job: Job) -> list[str]:
        """See that each engine starts and takes the game, or raise CannotStart. Returns warnings."""
        game = _Play(job).game
        warnings = []
        for engine in job.engines:
            driver = self._driver(engine, job)
            try:
                driver.begin(game)
            except EngineFault as fault:
                if isinstance(fault, Refusal) or not (driver.greeted or isinstance(fault, Timeout)):
                    raise CannotStart.because(engine.name, fault, driver.last_output) from None
                warnings.append(f"engine {engine.name} {fault}")
            finally:
                self._flush_log()
            warnings += [f"engine {engine.name} {warning}" for warning in driver.warnings]
        return warnings

    def play(self, job: Job) -> GameRecord:
        drivers = [self._driver(engine, job) for engine in job.engines]
        play = _Play(job)
        seat = 0
        try:
            for seat in range(len(drivers)):
                drivers[seat].begin(play.game)
            while not (play.game.over or play.turns >= job.max_moves):
                seat = play.game.turn
                play.advance(drivers[seat])
                self._flush_log()
        except EngineFault as fault:
            drivers[seat].kill()
            return play.forfeited(seat, fault, drivers[seat].last_output)
        finally:
            self._flush_log()
        return play.finished()

    def close(self) -> None:
        while self._drivers:
            self._drivers.popitem()[1].close()
        self._flush_log()

    def _driver(self, engine: EngineSettings, job: Job) -> Driver:
        if job.log:
            self._log = self._log or ConversationLog(job.log)
            self._log.game = job.number
        driver = self._drivers.pop(engine.name, None)
        if not driver and len(self._drivers) == KEPT_ENGINES:
            self._drivers.pop(next(iter(self._drivers))).close()
        driver = driver or open_driver(engine, self._log.for_engine(engine.name) if self._log else None)
        driver.abandon = self.abandon
        self._drivers[engine.name] = driver
        return driver

    def _flush_log(self) -> None:
        if self._log:
            self._log.flush()


class _Play:
    """A game under way, from just after its opening, and what its record will hold."""

    def __init__(self, job: Job) -> None:
        start = new_game(job.spec)
        self.game: Game = start.restarted(job.opening.fen) if job.opening.fen else start
        self.turns = 0
        self._job = job
        self._dice = Random(job.dice)
        self._clocks = Clocks(job.engines)
        self._moves: list[str] = []
        self._times: list[float | None] = []
        self._values: list[float | None] = []
        for word in job.opening.moves:
            self._make(self.game.parse_move(word))

    def advance(self, mover: Driver) -> None:
        """Throw the die, or have the engine whose turn it is move."""
        game, seat = self.game, self.game.turn
        if game.chance:
            ends_turn = self._make(self._dice.choice(game.moves()))
        else:
            reply = mover.choose(game, self._moves, self._clocks.limits(seat))
            self._clocks.charge(seat, reply.seconds)
            value = None if reply.value is None else round(reply.value, 4)
            try:
                ends_turn = self._make(game.parse_move(reply.move), round(reply.seconds * 1000, 3), value)
            except MoveError as error:
                raise IllegalReply(f"broke the rules: {error}") from None
        if ends_turn:
            self._clocks.end_turn(seat)

    def finished(self) -> GameRecord:
        over = self.game.over
        return self._record(RESULT_WORDS[self.game.result], "rules") if over else self._record("draw", "length")

    def forfeited(self, seat: int, fault: EngineFault, output: list[str]) -> GameRecord:
        result = f"{TEAM_NAMES[1 - seat]}win" if self.game.teams == 2 else "draw"
        return replace(self._record(result, fault.reason), offender=seat, detail=str(fault), output=output)

    def _make(self, move: Move, milliseconds: float | None = None, value: float | None = None) -> bool:
        """Play and note a move, and say whether it ends a turn: with dice, one lasts until the next roll."""
        self.game.play(move)
        self._moves.append(self.game.format_move(move))
        self._times.append(milliseconds)
        self._values.append(value)
        ends_turn = self.game.chance or not self.game.has_dice
        self.turns += ends_turn
        return ends_turn

    def _record(self, result: str, reason: str) -> GameRecord:
        job = self._job
        return GameRecord(
            game=job.spec,
            players=[engine.name for engine in job.engines],
            moves=self._moves,
            result=result,
            reason=reason,
            fen=job.opening.fen,
            times=self._times,
            values=self._values,
            opening=len(job.opening.moves),
            number=job.number,
            round=job.round,
        )
