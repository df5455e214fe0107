"""Asking an engine what each move and each roll of a game was worth."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from engine.errors import InputError, MoveError
from engine.game import Game, Move, scores_of
from ninefold.play.mistakes import mark_of
from protocol.client.driver import Driver, MoveLimits
from protocol.client.faults import IllegalReply

PASSES = 80  # rolls in a row that are followed where each passes the turn; the chance of more is below one in a million
LONGEST_LINE = 40


@dataclass(frozen=True, slots=True)
class Verdict:
    """One move or roll. Values are the expected score of the seat that made it."""

    number: int
    seat: int
    move: str
    value: float  # after it
    best: str | None = None  # the engine's choice; None for a roll
    cost: float = 0.0  # how much more the engine's choice was worth
    luck: float = 0.0  # how much more a roll was worth than the average roll
    given: bool = False  # it was part of the opening, and not the player's doing
    mate: int | None = None  # rounds to a proven end after it, itself included: positive if its seat wins
    best_mate: int | None = None  # the same for the engine's choice
    line: Sequence[str] = ()  # the engine's choice, and the play that it expects from there

    @property
    def mark(self) -> str:
        return mark_of(self.cost, self.given)


class _Found(NamedTuple):
    move: str
    value: float
    mate: int | None
    line: Sequence[str]


class Judge:
    """An engine that has begun the game that it is asked about."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._limits = MoveLimits.of(driver.settings)._replace(
            allowed=(driver.settings.st or 0) + driver.settings.timeout
        )
        self._searches: dict[int, _Found] = {}  # by the position's key, since the last move of the game
        self._averages: dict[tuple[int, int, int], float] = {}
        self._words: list[str] = []  # the game's history, spelt once

    def verdicts(self, game: Game, moves: Sequence[Move], opening: int) -> Iterator[Verdict]:
        """Play the moves in `game`, judging each."""
        self._words = game.history_words()
        for number, move in enumerate(moves, 1):
            seat, word, given = game.turn, game.format_move(move), number <= opening
            if game.chance:
                average = self._worth(game, seat, PASSES + 1)
                self._play(game, move)
                value = self._worth(game, seat, PASSES)
                yield Verdict(number, seat, word, value, luck=value - average, given=given)
            else:
                best = self._best(game)
                played = best if word == best.move else self._search(game, only=[word])
                self._play(game, move)
                value = scores_of(game.result, game.teams)[seat] if game.over else played.value
                self._searches.clear()
                self._averages.clear()
                cost = max(best.value - value, 0.0)
                yield Verdict(number, seat, word, value, best.move, cost, 0.0, given, played.mate, best.mate, best.line)

    def _play(self, game: Game, move: Move) -> None:
        game.play(move)
        self._words.append(game.format_move(move))

    def _worth(self, game: Game, seat: int, passes: int) -> float:
        """A seat's expected score in a game of two teams. Before a roll an engine gives none, so take the average."""
        if game.over:
            return scores_of(game.result, game.teams)[seat]
        if not game.chance:
            value = self._best(game).value
            return value if game.turn == seat else 1 - value
        if not passes:
            return 0.5
        key = game.core.key, seat, passes
        if key not in self._averages:
            values = []
            for roll in game.moves():
                self._play(game, roll)
                values.append(self._worth(game, seat, passes - 1))
                game.undo()
                self._words.pop()
            self._averages[key] = fmean(values)
        return self._averages[key]

    def _best(self, game: Game) -> _Found:
        key = game.core.key
        if key not in self._searches:
            self._searches[key] = self._search(game)
        return self._searches[key]

    def _search(self, game: Game, only: Sequence[str] = ()) -> _Found:
        reply = self._driver.choose(game, self._words, self._limits._replace(only=only))
        try:
            move = game.parse_move(reply.move)
            game.check_legal(move)
        except MoveError as error:
            raise IllegalReply(f"broke the rules: {error}") from None
        word = game.format_move(move)
        if reply.value is None or (only and word not in only):
            lack = "reports no value or score" if reply.value is None else "ignores searchmoves"
            raise InputError(f"engine {self._driver.settings.name} cannot analyse: it {lack}")
        line = _legal_start(game, reply.line[:LONGEST_LINE])
        return _Found(word, reply.value, reply.mate or None, line if line[:1] == [word] else [word])


def _legal_start(game: Game, words: Sequence[str]) -> list[str]:
    """As much of an engine's line as can be played."""
    length = len(game.history)
    with suppress(MoveError):
        for word in words:
            game.play(game.parse_move(word))
    line = [game.format_move(move) for move in game.history[length:]]
    game.undo(len(line))
    return line
