"""The loop: the workers play with the last weights, while the trainer fits the next ones to the games before."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from time import monotonic
from typing import NamedTuple

from cython_core.weights import Weights
from ninefold.training.games import Games
from ninefold.training.kinds import self_play
from ninefold.training.learner import Learner
from ninefold.workers.interface import Workers

ROUNDS, LONGEST_ROUND = 60, 15  # seconds
REUSE = 8  # a position is learnt from at most so often, on average
LEAST_WINDOW, WINDOW_SHARE = 3, 0.3  # the rounds whose games are kept: at least so many, and this share of all
TAUGHT_SHARE = 0.3  # of the run, for which a teacher plays
SNAPSHOTS = 5


class TrainingPlan(NamedTuple):
    kind: str
    specs: list[str]
    suits: list[str]
    """The specs that the file names; none means any."""
    seconds: float
    nodes: int
    seed: int


@dataclass
class Progress:
    seconds: float = 0
    rounds: int = 0
    games: int = 0
    positions: int = 0
    snapshots: list[tuple[float, bytes]] = field(default_factory=list)
    """Earlier networks' files, each with the seconds at which it was made."""


class Round(NamedTuple):
    lots: Sequence[Games]
    losses: tuple[float, float] | None
    """Of the value and the policy, if anything was fitted."""


def start_games(
    plan: TrainingPlan, number: int, weights: Weights, seconds: float, workers: Workers
) -> list[Future[Games]]:
    """Every worker is kept busy for about so long, and every spec is played."""
    capacity = workers.capacity()
    turns = -(-len(plan.specs) // capacity)
    tasks = range(turns * capacity * number, turns * capacity * (number + 1))
    seeds = (plan.seed << 64 | number << 32 | task for task in range(len(tasks)))
    return [
        workers.call(self_play, weights, plan.specs[task % len(plan.specs)], plan.nodes, seconds / turns, seed)
        for task, seed in zip(tasks, seeds, strict=True)
    ]


def all_done(tasks: Sequence[Future[Games]]) -> Callable[[], bool]:
    return lambda: all(task.done() for task in tasks)


def rounds(
    plan: TrainingPlan, learner: Learner, progress: Progress, teacher: Weights | None, workers: Workers
) -> Iterator[Round]:
    """Train until the time is up, pausing after each round. `teacher` plays the first games in the learner's place."""
    began, length, fresh = monotonic() - progress.seconds, min(plan.seconds / ROUNDS, LONGEST_ROUND), 0

    def share_done() -> float:
        return (monotonic() - began) / plan.seconds

    while progress.seconds < plan.seconds:
        tasks: list[Future[Games]] = []
        if not fresh or plan.seconds * (1 - share_done()) > length:
            player = teacher if teacher and share_done() < TAUGHT_SHARE else learner.weights(plan.suits)
            tasks = start_games(plan, progress.rounds, player, length, workers)
        losses = learner.fit(REUSE * fresh, share_done, all_done(tasks) if tasks else lambda: share_done() >= 1)
        lots = [task.result() for task in tasks]
        fresh = sum(len(lot.lessons) for lot in lots)
        progress.rounds += 1
        progress.games += sum(len(lot.lengths) for lot in lots)
        progress.positions += fresh
        # Only a round without games ends the run, so that the last games are learnt from.
        progress.seconds = min(monotonic() - began, plan.seconds - length / 2) if tasks else plan.seconds
        if tasks:
            learner.take_round(lots, max(LEAST_WINDOW, round(WINDOW_SHARE * progress.rounds)))
        last_snapshot = progress.snapshots[-1][0] if progress.snapshots else 0
        if not tasks or last_snapshot + plan.seconds / SNAPSHOTS <= progress.seconds < plan.seconds * 0.9:
            progress.snapshots.append((progress.seconds, learner.weights(plan.suits).to_bytes()))
        yield Round(lots, losses)
