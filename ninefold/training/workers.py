"""Where self-play and matches run: a process for each core of this machine, or a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Any, Protocol, TypeVar

Answer = TypeVar("Answer")
MOST_ON_WINDOWS = 61  # there ProcessPoolExecutor refuses more


class Workers(Protocol):
    def capacity(self) -> int:
        """How many tasks they can run at once, just now."""

    def call(self, function: Callable[..., Answer], *arguments: Any) -> Future[Answer]: ...

    def close(self) -> None:
        """Abandon what is unfinished, and leave no process behind."""


def count_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, MOST_ON_WINDOWS) if sys.platform == "win32" else os.cpu_count() or 1


def follow_parent() -> None:
    """A worker leaves Ctrl-C and a whole core to the trainer, and ends with it however that ends."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(0)

    if sys.platform != "win32":
        os.nice(10)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


class LocalWorkers:
    def __init__(self, count: int) -> None:
        self._count = count
        self._pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), follow_parent)

    def capacity(self) -> int:
        return self._count

    def call(self, function: Callable[..., Answer], *arguments: Any) -> Future[Answer]:
        return self._pool.submit(function, *arguments)

    def close(self) -> None:
        for worker in multiprocessing.active_children():
            worker.kill()
        self._pool.shutdown(cancel_futures=True)
