"""`perft` and `playouts`."""

from cython_core import DRAW
from cython_core.job import Job
from engine.events import Counted, Listener, Tally
from engine.game import Game
from engine.jobs import progress, run

MAX_PERFT_DEPTH = 1000
MAX_PLAYOUTS = 10**15


def perft(game: Game, depth: int, job: Job, listener: Listener) -> Counted | None:
    """The sequences of exactly `depth` moves; None if stopped."""
    if depth < 2:
        return Counted(game.count() if depth else 1, job.seconds)
    module, position = game.kernel()
    task = module.Perft(depth)
    job.report = progress(job, listener)
    task.start(position, job)
    run(task, job)
    return None if task.stopped else Counted(task.leaves, job.seconds)


def playouts(game: Game, games: int, job: Job, listener: Listener) -> Tally | None:
    """The results of uniformly random games; None if stopped."""
    game.check_playouts()
    module, position = game.kernel()
    task = module.Playouts(games)
    job.report = progress(job, listener)
    task.start(position, job)
    run(task, job)
    return None if task.stopped else Tally(tuple(task.tally[: game.teams]), task.tally[DRAW], job.seconds)
