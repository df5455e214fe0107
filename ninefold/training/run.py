"""A whole run of `ninefold train`: the rounds, what they leave on disk, and the closing match."""

import contextlib
import os
import secrets
from itertools import count, filterfalse

from cython_core.weights import Weights
from engine.errors import InputError
from engine.game import Game
from ninefold.files.console import say
from ninefold.files.whole import write_file
from ninefold.training.checkpoint import Checkpoint
from ninefold.training.files import keep_games
from ninefold.training.kinds import KINDS
from ninefold.training.learner import Learner
from ninefold.training.loop import Progress, Round, TrainingPlan, rounds
from ninefold.training.match import measure
from ninefold.training.plot import Point, point_line, strength_svg
from ninefold.training.request import TrainingFlags
from ninefold.workers.cluster import Cluster
from ninefold.workers.interface import WorkerKilled, Workers
from ninefold.workers.pool import Pool, count_cores

DEFAULT_MINUTES = 10
NICENESS = 10  # of the workers, which leave a whole core to the fitting
MATCH_GAME = 600  # ms that a game of the closing match should take,
MOVETIMES = (1, 20)  # within these for a move
SNAPSHOT_SHARE = 4  # an earlier network plays this fraction of the last one's games


def begin(request: TrainingFlags, games: list[Game]) -> Checkpoint:
    kind, specs = request.kind_for(games), [str(game.spec) for game in games]
    suits = [] if request.any_game else list(dict.fromkeys(game.network_scope for game in games))
    if request.resume and request.state_file.exists():
        run = Checkpoint.read(request.state_file)
        if (run.plan.kind, run.plan.suits) != (kind, suits):
            raise InputError(f"{request.state_file} is of a run on {'; '.join(run.plan.specs)}: give its flags again")
        seconds = 60 * request.minutes if request.minutes else run.plan.seconds
        return run._replace(plan=run.plan._replace(seconds=seconds, nodes=request.nodes or run.plan.nodes))
    seed = request.seed or secrets.randbits(32)
    plan = TrainingPlan(
        kind, specs, suits, 60 * (request.minutes or DEFAULT_MINUTES), request.nodes or KINDS[kind].nodes, seed
    )
    first, learner = request.first_network(kind, games[0]), Learner(kind, seed)
    teacher = None if first is None or learner.model.take(first) else first
    if not learner.is_finite():
        raise InputError(f"{request.start} has a weight that is not finite: start from another network")
    return Checkpoint(plan, Progress(), learner, teacher)


def save(request: TrainingFlags, run: Checkpoint) -> None:
    run.write(request.state_file)
    write_file(request.out, run.learner.weights(run.plan.suits).to_bytes(), alone=True)


def round_line(progress: Progress, played: Round) -> str:
    line = f"{progress.seconds / 60:7.1f} {progress.games:9} {progress.positions:11}"
    return line + (" {:12.4f} {:12.3f}".format(*played.losses) if played.losses else "")


def learn(request: TrainingFlags, run: Checkpoint, workers: Workers) -> None:
    plan, progress = run.plan, run.progress
    say(
        f"Training a {plan.kind} network for {'; '.join(plan.specs)}, until {plan.seconds / 60:g} minutes are up.",
        f"Seed {plan.seed}; games at once: {workers.capacity()}; fitting on {run.learner.model.device}.",
        "minutes     games   positions  value error  policy loss",
    )
    for played in rounds(plan, run.learner, progress, run.teacher, workers):
        for lot in played.lots:
            if request.data and len(lot.lessons):
                names = (request.data / f"{plan.seed}-{progress.rounds:05}-{number:03}.npz" for number in count())
                keep_games(next(filterfalse(os.path.lexists, names)), lot)  # another run may have had this seed
        save(request, run)
        say(round_line(progress, played))
    if not progress.snapshots or progress.snapshots[-1][0] < progress.seconds:  # resumed with no minutes left
        progress.snapshots.append((progress.seconds, run.learner.weights(plan.suits).to_bytes()))


def judge(request: TrainingFlags, run: Checkpoint, game: Game, workers: Workers) -> None:
    spec, progress, fair = run.plan.specs[0], run.progress, 1 / game.teams
    movetime = max(MOVETIMES[0], min(MATCH_GAME * progress.games // max(progress.positions, 1), MOVETIMES[1]))
    say(f"\nAgainst the default at {spec}, {movetime} ms a move:", "minutes  games   score")
    points: list[Point] = []
    for number, (seconds, data) in enumerate(progress.snapshots, 1):
        games = request.games if number == len(progress.snapshots) else request.games // SNAPSHOT_SHARE
        points.append((seconds / 60, measure(Weights.from_bytes(data), spec, games, movetime, run.plan.seed, workers)))
        say(point_line(*points[-1], fair))
    write_file(request.plot_file, strength_svg(spec, points, fair).encode())
    _, score, margin = points[-1][1]
    verdict = "stronger than" if score - margin > fair else "weaker than" if score + margin < fair else None
    say(
        f"The network is {verdict} the default."
        if verdict
        else "These games do not tell the network from the default.",
        f"A fair share is {fair:.0%}. The plot is in {request.plot_file}.",
    )


def train(request: TrainingFlags, games: list[Game]) -> None:
    run = begin(request, games)
    workers: Workers = (
        Cluster(request.scheduler)
        if request.scheduler
        else Pool(request.concurrency or count_cores(), niceness=NICENESS)
    )
    with contextlib.closing(workers):
        try:
            if request.data:
                request.data.mkdir(parents=True, exist_ok=True)
            run.write(request.state_file)
            learn(request, run, workers)
            save(request, run)
            if request.games:
                judge(request, run, games[0], workers)
        except WorkerKilled:
            raise InputError(
                "a self-play process was killed, perhaps for lack of memory: add --resume to go on"
            ) from None
    say(f"The network is in {request.out}: load it with the option EvalFile.")
