"""A position's value, and as many of its moves' as are asked for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from engine.events import Info, Line, Listener, Solved, Unsolved
from engine.game import MAX_LISTED_MOVES, Game, Move, scores_of
from engine.jobs import SECONDS_PER_PROGRESS

if TYPE_CHECKING:
    from mmap import mmap

    from engine.solving.budget import Budget
    from engine.solving.grids import GridSolver
    from engine.solving.tables import TableSolver

LINE_NODES = 100_000  # may be spent on a line, or a tenth of what the values took


def solver_for(game: Game, memory: mmap) -> GridSolver | TableSolver:
    from engine.solving.grids import GridSolver
    from engine.solving.tables import TableSolver

    spec: Any = game.spec
    return TableSolver(game.solver(memory)) if game.has_dice else GridSolver(spec, memory)


def solve(
    solver: GridSolver | TableSolver, start: Game, budget: Budget, among: Sequence[Move], wanted: int, tell: Listener
) -> Solved | Unsolved:
    """The best of the moves `among`, or of all. If it is stopped once that is known, it reports fewer lines."""
    game: Any = start.copy()
    due, lines, mover = SECONDS_PER_PROGRESS, list[Line](), game.turn

    def report() -> None:
        nonlocal due
        if budget.seconds >= due:
            due, progress = budget.seconds + SECONDS_PER_PROGRESS, solver.progress(budget)
            if progress:
                progress = progress._replace(line=game.history[len(start.history) :] + progress.line)
            tell(Info(budget.nodes, budget.seconds, solver.depth, best_of(lines, wanted), progress=progress))

    def value_after(move: Move) -> float | None:
        game.play(move)
        answer = (scores_of(game.result, 2)[game.turn], None) if game.over else solver.value(game, budget)
        value = answer and (answer[0] if game.turn == mover else 1 - answer[0])
        game.undo()
        return value

    budget.report = report
    solver.begin(game)
    best = None if among else solver.value(game, budget)
    if best and best[1] is not None:
        lines.append(Line(best[0], None, [best[1]]))
        among = [] if wanted == 1 or game.count() > MAX_LISTED_MOVES else [m for m in game.moves() if m != best[1]]
    most, is_whole = best[0] if best else 1.0, bool(among)
    for move in among:
        if sum(line.value >= most for line in lines) >= wanted:
            break
        if budget.spent or (value := value_after(move)) is None:
            is_whole = False
            break
        lines.append(Line(value, None, [move]))
    ranked, too_large, depth = best_of(lines, wanted), solver.too_large, solver.depth
    if not best and ranked and (is_whole or ranked[0].value == 1):
        best = ranked[0].value, ranked[0].moves[0]

    budget.report, allowance, limit = None, max(LINE_NODES, budget.nodes // 10) / max(len(ranked), 1), budget.most_nodes
    for line in ranked:
        budget.most_nodes = min(limit, budget.nodes + allowance)
        game.play(line.moves[0])
        line.moves.extend(solver.line(game, 1 - line.value, budget))
        game.undo()
    budget.most_nodes = limit
    tell(Info(budget.nodes, budget.seconds, depth, ranked))
    return Solved(*best) if best else Unsolved(too_large)


def best_of(lines: list[Line], wanted: int) -> tuple[Line, ...]:
    return tuple(sorted(lines, key=lambda line: -line.value)[:wanted])
