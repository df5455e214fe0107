"""What a run needs from the place where its games are played, and that place on one machine."""

import os
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

from engine.record import GameRecord
from ninefold.arena.referee import Job, Referee, Trial
from ninefold.arena.workers.referees import Action, Answer, RefereePool


class Pool(Protocol):
    def capacity(self) -> int:
        """How many games it can play at once, just now."""

    def try_engines(self, job: Job) -> list[Trial]:
        """`Referee.try_engines`, on every machine."""

    def submit(self, job: Job) -> Future[GameRecord]:
        """Queue a game. However often it has to be started, it has one result."""

    def ask(self, action: Action[Answer], job: Job) -> Future[Answer]:
        """Queue any other work for a referee."""

    def close(self) -> None:
        """Abandon what is unfinished, and leave no process behind."""


class LocalPool:
    """So many referee processes, and a thread that waits for each."""

    def __init__(self, concurrency: int) -> None:
        self._concurrency = concurrency
        # With no core to spare, an engine that is woken on another game's core waits there for milliseconds.
        cores = os.sched_getaffinity(0) if sys.platform == "linux" else ()
        self._referees = RefereePool(cores if len(cores) == concurrency else ())
        self._threads = ThreadPoolExecutor(concurrency)

    def capacity(self) -> int:
        return self._concurrency

    def try_engines(self, job: Job) -> list[Trial]:
        return [self.ask(Referee.try_engines, job).result()]

    def submit(self, job: Job) -> Future[GameRecord]:
        return self.ask(Referee.play, job)

    def ask(self, action: Action[Answer], job: Job) -> Future[Answer]:
        return self._threads.submit(self._referees.ask, action, job)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._referees.close()
