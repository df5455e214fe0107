"""What a line's value leaves unsaid: every team's expected score, and the chance of a draw."""

from __future__ import annotations

from math import isclose
from typing import TYPE_CHECKING, cast

from cython_core import DRAW
from engine.game import Game, scores_of

if TYPE_CHECKING:
    from cython_core.interface import GridPosition
    from cython_core.weights import Weights
    from engine.events import Line


def team_values(game: Game, line: Line, weights: Weights | None = None) -> list[float]:
    """They sum to 1. The other teams share what the mover's value leaves, as they stand at the end of the line."""
    shares = [1.0] * game.teams
    if game.teams > 2:
        end = game.copy()
        end.play_all(line.moves)
        scores = scores_of(end.result, end.teams) if end.over else end.kernel(weights)[1].expected_scores()
        shares = [score + 1e-9 for score in scores]  # so that teams with nothing share alike
    others = sum(share for team, share in enumerate(shares) if team != game.turn)
    return [line.value if team == game.turn else (1 - line.value) * share / others for team, share in enumerate(shares)]


def draw_share(game: Game, line: Line, weights: Weights | None) -> float:
    """The network's, averaged along the line; but 1 if best play leads to a position that no team can win."""
    ahead, shares = game.copy(), []
    for move in [*line.moves, None]:
        if ahead.over:
            break
        shares.append(cast("GridPosition", ahead.kernel(weights)[1]).draw_share())
        if move is not None:
            ahead.play(move)
    is_dead = ahead.result == DRAW or shares[-1] == 1
    return 1.0 if is_dead and isclose(line.value, 1 / game.teams, abs_tol=1e-6) else sum(shares) / len(shares)


def win_draw_loss(game: Game, line: Line, weights: Weights | None = None) -> tuple[int, int, int]:
    """The mover's chances on a grid, in thousandths. They sum to 1000, and their expected score is the line's value."""
    teams = game.teams
    draw = min(line.value, (1 - line.value) / (teams - 1)) * teams * draw_share(game, line, weights)
    win, unbeaten = round(1000 * (line.value - draw / teams)), round(1000 * (line.value - draw / teams + draw))
    return win, unbeaten - win, 1000 - unbeaten
