"""What every game's compiled module shows to Python. search/README.md has the same for the compiled side."""

from collections.abc import Sequence
from typing import Any, Protocol

from cython_core.job import Job

Line = tuple[float, int | None, list[int]]
"""The mover's expected score; plies to a proven end, negative for a loss, or None; the moves expected."""


class Position(Protocol):
    """A game in progress. Moves are 64-bit numbers, and `play` trusts them to be legal."""

    @property
    def turn(self) -> int: ...
    @property
    def chance(self) -> bool: ...
    @property
    def result(self) -> int: ...
    @property
    def key(self) -> int: ...
    def count(self) -> int: ...
    def moves(self) -> list[int]: ...
    def is_legal(self, move: int) -> bool: ...
    def random_move(self, seed: int) -> int: ...
    def winning_move(self) -> int | None: ...
    def expected_scores(self) -> list[float]: ...
    def policy(self) -> dict[int, float]: ...
    def play(self, move: int) -> None: ...
    def play_all(self, moves: Sequence[int]) -> None: ...
    def undo(self) -> None: ...


class GridPosition(Position, Protocol):
    def draw_share(self) -> float:
        """The chance of a draw, as a share of the most that the mover's expected score leaves room for."""


class DicePosition(Position, Protocol):
    """A dice game's, which also shows what its network makes of it: dice/position.pxi has the details."""

    def fields(self) -> tuple[Any, ...]: ...
    def inputs(self) -> bytes: ...
    def play_through(self, plies: Any, inputs: Any, turns: Any) -> None: ...


class Task(Protocol):
    """Work for a job's threads: after `start`, each calls `run` with its number, and `run` releases the GIL."""

    def start(self, position: Any, job: Job) -> None: ...
    def run(self, thread: int) -> None: ...


class Searcher(Task, Protocol):
    """A search, made from the buffer that is its whole memory. What it learns lasts until `clear`."""

    @property
    def depth(self) -> int: ...
    def lines(self) -> list[Line]:
        """The best `job.multipv` moves so far, best first; at least one as soon as `start` has returned."""

    def advance(self, moves: Sequence[int] | None) -> None:
        """The next position to search lies these moves after the last one; None if it is unrelated."""

    def clear(self) -> None: ...


class Solver(Task, Protocol):
    """A proof search, made from the buffer that is its whole memory."""

    @property
    def depth(self) -> int: ...
    @property
    def too_large(self) -> bool:
        """Whether it gave up because the proof cannot fit."""

    def answer(self) -> tuple[float, int | None] | None:
        """The mover's proven score and a move that achieves it (None before a roll); None if unproven."""


class Prover(Solver, Protocol):
    """A grid's solver. It keeps facts: for a position and an attacker, the work that seems left before the mover
    succeeds and before it fails, one of which is 0 once that is proven; and the logarithm of the work done."""

    def start(self, position: Any, job: Job, attacker: int | None = None) -> None:
        """With an attacker it asks only whether that team wins, and answers 0.5 if it does not."""

    def age(self) -> None:
        """From now on, the facts that it has are the first to be replaced."""

    def favourite(self, position: Any, job: Job) -> int:
        """The team that looks likelier to win."""

    def key(self, position: Any, attacker: int) -> int:
        """What the fact is filed under. Mirror images may share it."""

    def entry_of(self, position: Any, attacker: int) -> tuple[int, int, int] | None: ...
    def survey(self, position: Any, attacker: int, job: Job) -> list[tuple[int, int, int, int]]:
        """The moves that it would try, each with a fact from the mover's side; none if it wins in one. A move that is
        known to succeed may be the only one."""

    def entries_from(self, least_effort: int, latest: bool = False) -> bytes:
        """For `learn`, in a solver of the same spec. The `latest` are those since `age`, and some much older."""

    def learn(self, facts: bytes) -> None: ...
