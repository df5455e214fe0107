"""The match at the end of a run: its networks against the engine's default."""

from cython_core.weights import Weights
from ninefold.files.console import say
from ninefold.files.whole import write_file
from ninefold.training import gate
from ninefold.training.checkpoint import Progress, TrainingPlan
from ninefold.training.plot import Point, point_line, strength_svg
from ninefold.training.request import TrainingFlags

GAME_SECONDS = 0.6
SNAPSHOT_SHARE = 4  # a candidate plays this fraction of the champion's games


def closing_match(request: TrainingFlags, plan: TrainingPlan, progress: Progress, champion: Weights) -> None:
    """The champion stands last in the plot, whenever it was made."""
    spec, movetime = plan.specs[0], gate.movetime_for(plan.specs[0], GAME_SECONDS)
    earlier = [
        (seconds, Weights.from_bytes(data)) for seconds, data in progress.snapshots if seconds < progress.seconds
    ]
    say(f"\nAgainst the default at {spec}, {movetime} ms a move:", "minutes  games   score")
    points: list[Point] = []
    for seconds, weights in [*earlier, (progress.seconds, champion)]:
        games = request.games if weights is champion else request.games // SNAPSHOT_SHARE
        points.append(
            (seconds / 60, gate.measure(weights.suiting(()), None, spec, games, movetime, plan.seed, request.cores))
        )
        say(point_line(*points[-1]))
    write_file(request.plot_file, strength_svg(spec, points).encode())
    _, score, margin, fair = points[-1][1]
    verdict = "stronger than" if score - margin > fair else "weaker than" if score + margin < fair else None
    say(
        f"The network is {verdict} the default."
        if verdict
        else "These games do not tell the network from the default.",
        f"A fair share is {fair:.0%}. The plot is in {request.plot_file}.",
    )
