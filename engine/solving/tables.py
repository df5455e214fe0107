"""Solving a dice game, from an exact table."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine.jobs import run

if TYPE_CHECKING:
    from cython_core.interface import Solver
    from engine.game import Game, Move
    from engine.solving.budget import Budget


class TableSolver:
    """It has the methods of `GridSolver`, but neither lines nor progress to tell of."""

    def __init__(self, solver: Solver) -> None:
        self._solver = solver

    @property
    def depth(self) -> int:
        return self._solver.depth

    @property
    def too_large(self) -> bool:
        return self._solver.too_large

    def begin(self, _game: Game) -> None:
        pass

    def value(self, game: Game, budget: Budget) -> tuple[float, Move | None] | None:
        with budget.job() as job:
            self._solver.start(game.kernel()[1], job)
            run(self._solver, job)
        return self._solver.answer()

    def progress(self, _budget: Budget) -> None:
        return None

    def line(self, _game: Game, _value: float, _budget: Budget) -> list[Move]:
        return []
