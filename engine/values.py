"""Every team's expected score, where a search keeps only the mover's."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine.game import Game, scores_of

if TYPE_CHECKING:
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
