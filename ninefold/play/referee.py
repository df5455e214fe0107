"""The rules of a match on one device. The terminal holds a referee, and the page's server makes one for each request.

It knows no clock, file or screen: it is told what a seat does, and says what follows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple, Self, TypeVar

from cython_core import DRAW, PLAYING
from engine.errors import InputError, MoveError
from engine.game import RESULT_WORDS, TEAM_LETTERS, Game, Move
from engine.record import REASONS, RESIGNED, GameRecord
from engine.swap2 import ANSWERS
from engine.triumph.game import TriumphGame
from ninefold.play.lineup import PERSON, Lineup, seating
from ninefold.play.narration import Remark, narrator_for
from ninefold.play.opening import CHOICES, PLAYERS, Choice, Sides, Swap2Opening
from ninefold.play.words import _

LONGEST_UNATTENDED_GAME = 10_000  # moves; two engines can keep a Triumph game going for ever

T = TypeVar("T")


class WinsAndLosses(NamedTuple):
    """From the person's side."""

    wins: int = 0
    losses: int = 0
    draws: int = 0


@dataclass(frozen=True)
class Adjudication:
    """An end that did not come from the game's rules."""

    winner: int | None
    reason: str
    offender: int | None = None

    @classmethod
    def resignation(cls, game: Game, team: int) -> Self:
        """As with a forfeit in the arena, several teams that are left share a draw."""
        return cls(1 - team if game.teams == 2 else None, "resignation", team)

    @property
    def result(self) -> int:
        return DRAW if self.winner is None else self.winner

    def check(self, game: Game) -> None:
        if self.reason not in REASONS or not {self.winner, self.offender} <= {None, *range(game.teams)}:
            raise InputError(f"that is no end for a game of {game.spec}")


def record_of(game: Game, players: Sequence[str], verdict: Adjudication | None) -> GameRecord:
    record = GameRecord(str(game.spec), players, game.history_words(), RESULT_WORDS[game.result], fen=game.start_fen)
    if game.over or verdict is None:
        return record
    detail = RESIGNED if verdict.reason == "resignation" else None
    result = RESULT_WORDS[verdict.result]
    return replace(record, result=result, reason=verdict.reason, offender=verdict.offender, detail=detail)


@dataclass(frozen=True)
class MatchState:
    """All that a match is besides its game. With the game's moves, it is what a front end stores."""

    lineup: Lineup
    given: bool = False
    """It began at a position that somebody chose, and so counts on no leaderboard."""
    sides: Sides | None = None
    """Of a Swap2 game, once they are chosen."""
    chosen: int | None = None
    """Until then, the stones of the answer that is under way."""
    verdict: Adjudication | None = None

    def by_team(self, by_seat: Sequence[T]) -> Sequence[T]:
        """What is listed for the lineup's seats, in the order of the teams that they play."""
        return by_seat[::-1] if self.sides and self.sides.swapped else by_seat

    def check(self, game: Game) -> None:
        """For one that was stored."""
        swap2, stones = self.lineup.checked(game).swap2, len(game.history)
        if self.sides and not (swap2 and 0 < self.sides.stones <= stones):
            raise InputError("the 'sides' of the game do not fit its moves")
        if swap2 and not self.sides and (game.start_fen or stones > max(ANSWERS)):
            raise InputError("the game has left its opening, and has no 'sides'")
        if self.verdict:
            self.verdict.check(game)


class Referee:
    """Seats are counted by their teams; but until Swap2 has settled those, the opener's is first."""

    def __init__(self, game: Game, state: MatchState) -> None:
        self.game, self.lineup = game, state.lineup
        self.narrator = narrator_for(game)
        self.log: list[Remark] = []
        self._state = state
        self._opening = Swap2Opening(game, state.chosen) if state.lineup.swap2 and not state.sides else None

    @property
    def state(self) -> MatchState:
        return replace(self._state, chosen=self._opening.wanted if self._opening else None)

    @property
    def seats(self) -> Sequence[str]:
        """For each, PERSON or a level."""
        return self._state.by_team(self.lineup.seats)

    @property
    def names(self) -> Sequence[str]:
        return self._state.by_team(self.lineup.names())

    @property
    def sides_chosen(self) -> bool:
        return self._opening is None

    @property
    def actor(self) -> int:
        """The seat that is to choose, move or roll."""
        return self._opening.rule.player if self._opening else self.game.turn

    @property
    def engine_to_act(self) -> bool:
        return not self.over and self.seats[self.actor] != PERSON

    @property
    def choices(self) -> list[Choice]:
        """If there are any, a person must take one before a move can be made."""
        if self._opening is None or self._opening.wanted is not None or self.engine_to_act:
            return []
        return [Choice(stones, CHOICES[stones][0], _(CHOICES[stones][1])) for stones in self._opening.rule.choices]

    def opening_status(self) -> Remark | None:
        """What Swap2 asks for, and of whom."""
        if self._opening is None:
            return None
        who = "Swap2" if self.lineup.duel and not self.engine_to_act else self.names[self.actor]
        return Remark(None, f"{who}: {self._opening.request()}")

    def choose(self, stones: int) -> None:
        """In Swap2, take the answer that adds so many stones."""
        opening = self._opening
        if opening is None or opening.wanted is not None or stones not in opening.rule.choices:
            raise MoveError(_("there is no such choice to make"))
        opening.wanted = stones
        said = _(CHOICES[stones][2]).format(player=_(PLAYERS[self.actor]))
        self.log.append(Remark(None, said, loud=self.engine_to_act))
        self._advance()

    def play(self, moves: Sequence[Move]) -> None:
        """One move of the seat that is to act. In Swap2 the engine gives all its stones, which tell its choice."""
        if self.choices:
            raise MoveError(_("choose first: {words}").format(words=", ".join(each.word for each in self.choices)))
        if self._opening and self._opening.wanted is None:
            self.choose(len(moves))
        for move in moves:
            self._check_unfinished()
            self.narrator.check(move)
            self.log += self.narrator.play(move)
            self._advance()

    def roll(self, rng: Random) -> None:
        if not self.game.chance:
            raise MoveError(_("there is no die to roll now"))
        self.play([self.game.random_move(rng)])

    @property
    def can_undo(self) -> bool:
        return self._opening.begun if self._opening else self._undoable() > 0

    def undo(self) -> None:
        if not self.can_undo:
            raise MoveError(self.narrator.no_undo())
        if self._opening:
            self.game.undo(min(self._opening.placed, 1))
            self._opening.reset()
        else:
            self.game.undo(self._undoable())
        self.log.append(Remark(None, _("taken back")))

    @property
    def resigner(self) -> int | None:
        """Who would give up: the person whose turn it is, or else the first. Nobody can who has no side yet."""
        people = [team for team, seat in enumerate(self.seats) if seat == PERSON]
        if self.over or self._opening or not people:
            return None
        return self.actor if self.actor in people else people[0]

    def resign(self, team: int) -> None:
        if self.resigner is None or team not in range(self.game.teams) or self.seats[team] != PERSON:
            raise MoveError(_("you have no game to resign"))
        self._state = replace(self._state, verdict=Adjudication.resignation(self.game, team))

    @property
    def result(self) -> int:
        return self._state.verdict.result if self._state.verdict else self.game.result

    @property
    def over(self) -> bool:
        return self.result != PLAYING

    def record(self) -> GameRecord:
        record = record_of(self.game, self._state.by_team(self.lineup.players()), self._state.verdict)
        sides = self._state.sides
        return replace(record, opening=sides.stones, opener=int(sides.swapped)) if sides else record

    @property
    def ranked(self) -> bool:
        """Whether the game counts on the leaderboard."""
        return isinstance(self.game, TriumphGame) and self.lineup.duel and not self._state.given

    def leaderboard_entry(self) -> tuple[str, WinsAndLosses] | None:
        """What a finished game adds, and under which of the engine's levels."""
        if not (self.ranked and self.over):
            return None
        person = self.seats.index(PERSON)
        outcomes = (int(self.result == result) for result in (person, 1 - person, DRAW))
        return self.seats[1 - person], WinsAndLosses(*outcomes)

    def next_lineup(self, rng: Random) -> Lineup:
        if not self.over:
            raise InputError("the game is not over yet")
        return self.lineup.after(self.result, rng)

    def _check_unfinished(self) -> None:
        if self.over:
            raise MoveError(_("the game is over"))

    def _advance(self) -> None:
        """After a choice or a move."""
        if self._opening and (sides := self._opening.advance()):
            self._opening, self._state = None, replace(self._state, sides=sides)
            self.log.append(Remark(None, seating(TEAM_LETTERS, self.names)))
        if PERSON not in self.seats and not self.over and len(self.game.history) >= LONGEST_UNATTENDED_GAME:
            self._state = replace(self._state, verdict=Adjudication(None, "length"))

    def _undoable(self) -> int:
        """The stones that settled the sides stay."""
        count, sides = self.narrator.undoable([seat == PERSON for seat in self.seats]), self._state.sides
        return 0 if self._state.verdict or (sides and len(self.game.history) - count < sides.stones) else count
