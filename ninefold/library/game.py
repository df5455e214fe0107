"""A game whose moves are text."""

from __future__ import annotations

from collections.abc import Iterable
from random import Random
from typing import TYPE_CHECKING, Any, Self

from cython_core import DRAW
from engine import game as rules
from engine.errors import InputError, MoveError, PositionError, SpecError, one_of, quoted
from engine.registry import new_game
from ninefold.library.arguments import integer, seeded, shown

if TYPE_CHECKING:
    from engine.record import GameRecord


class Game:
    """Any game that a spec names, from its start or a position string.

    `seed` repeats a deal, and the throws of `roll`. With `notation="a1"`, cells are written as `h8` where that fits.
    """

    def __init__(
        self, spec: str = "ultimate", fen: str | None = None, *, seed: int | None = None, notation: str = rules.XY
    ) -> None:
        if not isinstance(spec, str):
            raise SpecError(f"a spec is text, such as 'ultimate', and {shown(spec)} is not")
        if not isinstance(fen, str | None):
            raise PositionError(f"a position string is text, and {shown(fen)} is not")
        if notation not in rules.NOTATIONS:
            raise InputError(f"notation must be {one_of(rules.NOTATIONS)}, not {quoted(str(notation))}")
        self._rng = seeded(seed)
        start = new_game(spec, self._rng)
        self.inner: rules.Game = start if fen is None else start.restarted(fen)
        """The engine's own object, whose moves are numbers."""
        self.inner.notation = notation

    @classmethod
    def around(cls, inner: rules.Game) -> Self:
        """The game of one of the engine's own objects, which it shares."""
        game = cls.__new__(cls)
        game.inner, game._rng = inner, Random()
        return game

    @classmethod
    def from_record(cls, record: GameRecord) -> Self:
        """A recorded game, at its end."""
        from ninefold.records.replay import load

        inner, moves = load(record)
        inner.play_all(moves)
        return cls.around(inner)

    @property
    def spec(self) -> str:
        return str(self.inner.spec)

    @property
    def teams(self) -> int:
        return self.inner.teams

    @property
    def turn(self) -> int | None:
        """The team to move or to roll, from 0; None when the game is over."""
        return None if self.over else self.inner.turn

    @property
    def chance(self) -> bool:
        """Whether the next move is a roll."""
        return self.inner.chance

    @property
    def over(self) -> bool:
        return self.inner.over

    @property
    def result(self) -> str:
        """As in a record: `p1win` to `p4win`, `draw`, or `none` until the game is over."""
        return rules.RESULT_WORDS[self.inner.result]

    @property
    def winner(self) -> int | None:
        return self.inner.result if self.over and self.inner.result != DRAW else None

    @property
    def history(self) -> list[str]:
        return [self.inner.spell(move) for move in self.inner.history]

    def moves(self) -> list[str]:
        """The legal moves. Raises MoveError above 100,000 of them."""
        return [self.inner.spell(move) for move in self.inner.moves()]

    def count(self) -> int:
        """How many legal moves there are."""
        return self.inner.count()

    def is_legal(self, move: str) -> bool:
        try:
            return self.inner.is_legal(self.inner.parse_move(text_of(move).strip()))
        except MoveError:
            return False

    def random_move(self) -> str:
        """Each legal move is as likely, however many there are."""
        if self.over:
            raise MoveError("there is no move to make: the game is over")
        return self.inner.spell(self.inner.random_move(self._rng))

    def play(self, *moves: str) -> None:
        """Make all of the moves, or raise MoveError and make none. One text may hold several, with spaces between."""
        self.inner.play_words(word for move in moves for word in text_of(move).split())

    def roll(self) -> str:
        """Throw a fair die, and give the move that this was."""
        if not self.chance:
            raise MoveError(f"there is no die to throw: {self.inner.status()}")
        self.play(move := self.random_move())
        return move

    def undo(self, count: int = 1) -> None:
        if (number := integer(count)) is None or number < 0:
            raise MoveError(f"cannot undo {shown(count)} moves")
        self.inner.undo(number)

    def fen(self) -> str:
        return self.inner.fen()

    def copy(self) -> Self:
        """With its own history, and its own dice, which follow from this game's seed."""
        twin = self.around(self.inner.copy())
        twin._rng.seed(self._rng.getrandbits(64))
        return twin

    def move_of(self, action: int) -> str:
        """The move that a learning agent's action stands for."""
        from ninefold.library.layout import move_of

        return self.inner.spell(move_of(self.inner, action))

    def action_of(self, move: str) -> int:
        """The reverse of `move_of`. A roll is no action."""
        from ninefold.library.layout import layout_of

        actions, number = layout_of(self.inner).actions, self.inner.parse_move(text_of(move))
        if number >= len(actions):
            raise MoveError(f"{move} is no action: an environment throws the dice")
        return int(actions[number])

    def view(self) -> dict[str, Any]:
        """The position as plain data: see docs/view.md."""
        from engine.view import view_of

        return dict(view_of(self.inner, a1=self.inner.notation == rules.A1))

    def svg(self) -> str:
        """The position as a picture."""
        from ninefold.library.picture import draw

        return draw(self.view(), self.inner.status())

    _repr_svg_ = svg  # what a notebook shows

    def __str__(self) -> str:
        return self.inner.board()

    def __repr__(self) -> str:
        return f"Game({self.spec!r}, {self.fen()!r})"

    def __copy__(self) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        """So that it can be pickled, and sent to another process."""
        inner = self.inner
        return _restored, (type(self), self.spec, inner.start_fen, inner.notation, inner.history, self._rng)


def _restored(
    kind: type[Game], spec: str, fen: str | None, notation: str, moves: Iterable[rules.Move], rng: Random
) -> Game:
    game = kind.around(Game(spec, fen, notation=notation).inner)
    game.inner.play_all(moves)
    game._rng = rng
    return game


def text_of(move: object) -> str:
    if not isinstance(move, str):
        raise MoveError(f"a move is text, such as '4,4', and {shown(move)} is not")
    return move
