"""A game as the screens and the line-by-line game see it, wherever its other players are."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from cython_core import DRAW, PLAYING
from engine.errors import printable
from engine.game import TEAM_LETTERS, Game, Move
from ninefold.play.lineup import seating
from ninefold.play.narration import Remark, narrator_for
from ninefold.play.opening import Choice
from ninefold.play.words import _

if TYPE_CHECKING:
    from ninefold.play.thinking import Advisor


class Seat(NamedTuple):
    name: str
    local: bool
    """Whether it is a person at this keyboard."""


class Match(ABC):
    """A subclass supplies the dice and the moves of whoever is not at this keyboard. All of it runs on one loop."""

    advisor: Advisor | None = None
    """Where hints and an evaluation are allowed."""
    type_ahead = True
    """Whether a move typed on a terminal before its turn waits for it; one that is piped in always does."""

    def __init__(self, game: Game, seats: Sequence[Seat]) -> None:
        self.game = game
        self.seats = seats
        self.narrator = narrator_for(game)
        self.log: list[Remark] = []
        self.title = ""
        """Shown beside the spec."""
        self.busy = False
        """The game is about to move on by itself: the engine thinks, or a move is on its way."""
        self.waiting: str | None = None
        """Why play is held up, if it is."""
        self.changed: Callable[[], None] = lambda: None
        """The front end puts its own here. To be called after every change."""

    @abstractmethod
    async def run(self) -> None:
        """Keep the game going until cancelled."""

    @abstractmethod
    def submit(self, move: Move) -> None:
        """A legal move from this keyboard, on its turn."""

    @abstractmethod
    def roll(self) -> None:
        """This keyboard asks for its roll."""

    @property
    def can_undo(self) -> bool:
        return False

    def undo(self) -> None:  # noqa: B027 (called only if `can_undo`)
        """Take back this keyboard's last move."""

    @property
    def series(self) -> bool:
        """Whether another game is expected after this one."""
        return False

    def next_game(self) -> Match | None:
        """The next game, if this one is over and there can be another."""
        return None

    @property
    def result(self) -> int:
        return self.game.result

    @property
    def over(self) -> bool:
        return self.result != PLAYING

    @property
    def dead_end(self) -> str | None:
        """Words to say so, if the game goes on though no team can win it."""
        return _("nobody can win any more") if not self.over and self.narrator.seen()["dead"] else None

    @property
    def sides_chosen(self) -> bool:
        """Until they are, a seat's place in `seats` is not its team."""
        return True

    @property
    def actor(self) -> int:
        """The seat that is to act."""
        return self.game.turn

    @property
    def choices(self) -> Sequence[Choice]:
        """If there are any, this keyboard must take one before a move can be made."""
        return ()

    def choose(self, choice: Choice) -> None:  # noqa: B027 (called only with one of `choices`)
        """Take one of them."""

    @property
    def my_turn(self) -> bool:
        return not (self.over or self.busy or self.waiting) and self.seats[self.actor].local

    def offer(self, move: Move) -> None:
        """A move from this keyboard, on its turn. If it cannot be made, a MoveError says why."""
        self.narrator.check(move)
        self.submit(move)

    def heading(self) -> str:
        names = [seat.name for seat in self.seats]
        return f"{self.game.spec}; {seating(TEAM_LETTERS if self.sides_chosen else '12', names)}"

    def status(self) -> Remark:
        if self.result == DRAW:
            return Remark(None, _("the game is drawn"))
        if self.over:
            return Remark(self.result, _("has won"))
        if self.waiting:
            return Remark(None, printable(self.waiting))
        return Remark(self.game.turn, _("to roll") if self.game.chance else self.narrator.request())
