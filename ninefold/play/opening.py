"""Swap2 as a person answers it, in steps: first a choice, then its stones one at a time."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.errors import InputError
from engine.game import Game
from engine.swap2 import ANSWERS, OPENER, Swap2
from ninefold.play.words import N_, _

CHOICES = {
    0: ("x", N_("take x"), N_("{player} takes x")),
    1: ("o", N_("take o, and move"), N_("{player} takes o")),
    2: ("two", N_("place two more stones"), N_("{player} places two more stones")),
}
"""By the stones that the answer adds: as it is typed, offered and told."""
PLAYERS = N_("The opener"), N_("The second player")
RULE = N_(
    "Swap2: the first player places x, o and x. The second takes x; or takes o, and moves; or places "
    "o and x, and lets the first choose a side."
)


class Choice(NamedTuple):
    """An answer to the question that Swap2 asks in place of a move."""

    stones: int
    word: str
    """As it is typed. Its first letter is its key."""
    meaning: str


@dataclass(frozen=True)
class Sides:
    """How an opening ended."""

    stones: int
    """Placed before the sides were chosen. They cannot be taken back."""
    swapped: bool
    """The opener plays o."""


class Swap2Opening:
    """It follows a game, in which some of the stones may stand already."""

    def __init__(self, game: Game, wanted: int | None) -> None:
        self._game = game
        answered = game.restarted(game.start_fen)
        answered.play_all(game.history[: max(stage for stage in ANSWERS if stage <= len(game.history))])
        self.rule = Swap2(answered)
        self.wanted: int | None = None
        """The stones of the answer that is under way; None until it has been chosen."""
        self.reset()
        if wanted is not None:
            if wanted not in self.rule.choices or wanted <= self.placed:
                raise InputError("the choice in Swap2 does not fit the game's moves")
            self.wanted = wanted

    @property
    def placed(self) -> int:
        """Of the answer that is under way."""
        return len(self._game.history) - len(self.rule.game.history)

    @property
    def begun(self) -> bool:
        """Whether there is a stone or a choice to take back."""
        return self.placed > 0 or (self.wanted is not None and len(self.rule.choices) > 1)

    def reset(self) -> None:
        """Drop a choice of which no stone stands."""
        choices = self.rule.choices
        self.wanted = max(choices) if self.placed or len(choices) == 1 else None

    def advance(self) -> Sides | None:
        """After a choice or a stone. Returns the sides, once they are settled."""
        if self.placed == self.wanted:
            before = len(self.rule.game.history)
            self.rule.answer(self._game.history[before:])
            if self.rule.over:
                return Sides(before, self.rule.x_player != OPENER)
            self.reset()
        return None

    def request(self) -> str:
        if self.wanted is None:
            return _("choose a side")
        if self.wanted == 1:
            return _("make o's move")
        text = _("place stone {number} of {total}")
        return text.format(number=self.placed + 1, total=self.wanted)
