"""Keeping the workers at self-play, and their games in the corpus."""

import secrets
from collections.abc import Sequence
from concurrent.futures import Future, as_completed, wait
from contextlib import closing, suppress
from itertools import cycle, islice
from pathlib import Path
from random import Random
from time import gmtime, strftime

from cython_core.weights import Weights
from engine.errors import InputError
from ninefold.files.whole import writing
from ninefold.training.corpus import ShardWriter
from ninefold.training.data import keep_arrays
from ninefold.training.request import TrainingFlags
from ninefold.training.selfplay import Lot, self_play
from ninefold.workers.cluster import Cluster
from ninefold.workers.interface import Workers
from ninefold.workers.pool import Pool

NICENESS = 10  # of the workers, which leave a whole core to the fitting
LEAST_SECONDS = 1  # for one spec at a time, since each loads the network anew
CLUSTER_SECONDS = 2  # and at most there, since its games come back only at the end
LAST_WAIT = 10  # seconds, for those that are on their way when the run is stopped


class Players:
    """A local worker writes each game as it ends. A cluster's cannot reach the folder, so we write theirs."""

    def __init__(self, request: TrainingFlags, specs: Sequence[str], nodes: int, seed: str) -> None:
        for folder in filter(None, (request.corpus_folder, request.data)):
            with writing(folder):
                folder.mkdir(parents=True, exist_ok=True)
        self._request, self._nodes, self._rng = request, nodes, Random(seed)
        self._count, self._specs = len(specs), cycle(self._rng.sample(specs, len(specs)))
        self._run = f"{strftime('%Y%m%d-%H%M%S', gmtime())}-{secrets.token_hex(3)}"
        self.games = self.positions = 0
        self._tasks: set[Future[Lot]] = set()
        self.workers: Workers = (
            Cluster(request.scheduler) if request.scheduler else Pool(request.cores, niceness=NICENESS)
        )

    def start(self, weights: Weights, seconds: float) -> None:
        """Give every worker games for about so long."""
        capacity, is_remote = self.workers.capacity(), bool(self._request.scheduler)
        turns = max(min(-(-self._count // capacity), int(seconds / LEAST_SECONDS)), 1)
        turns = max(turns, int(seconds / CLUSTER_SECONDS)) if is_remote else turns
        keep = None if is_remote else (self._request.corpus_folder, self._run)
        for spec in islice(self._specs, turns * capacity):
            seed = self._rng.getrandbits(64)
            self._tasks.add(self.workers.call(self_play, weights, spec, self._nodes, seconds / turns, seed, keep))

    def are_busy(self) -> bool:
        """It takes the games that have come."""
        for task in [task for task in self._tasks if task.done()]:
            self._take(task)
        return bool(self._tasks)

    def finish(self) -> None:
        for task in as_completed(self._tasks.copy()):
            self._take(task)

    def close(self) -> None:
        if self._request.scheduler:
            wait(self._tasks, LAST_WAIT)
            with suppress(InputError):
                self.are_busy()
        self.workers.close()

    def _take(self, task: Future[Lot]) -> None:
        self._tasks.remove(task)
        lot, data = task.result(), self._request.data
        self.games += lot.games
        self.positions += lot.positions
        if self._request.scheduler:
            with closing(ShardWriter(self._request.corpus_folder, self._run, lot.header)) as writer:
                writer.append(lot.data)
        if data and lot.positions:
            keep_arrays(Path(data, f"{self._run}-{secrets.token_hex(4)}.npz"), lot)
