"""Worker processes on this machine. They are started as they are needed, and none outlives us, however we end."""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeAlias

from ninefold.workers.interface import Answer, WorkerError, WorkerKilled
from protocol.client.spawn import describe_exit, kill_group, python_command, spawn

EXIT_SECONDS = 15  # for a worker to stop whatever it has started

Process: TypeAlias = "subprocess.Popen[bytes]"


def count_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Pool:
    """Each process runs one call at a time. Safe to use from many threads."""

    def __init__(
        self,
        size: int,
        *,
        niceness: int = 0,  # added to ours, where the system has it
        pinned: bool = False,  # on Linux each process keeps, with its children, to a core that no other has
        attempts: int = 1,  # at a call whose process dies
        call_seconds: float | None = None,  # after which a call's process is killed
        idle_seconds: float | None = None,  # after which a process without work exits
    ) -> None:
        self._size, self._attempts, self._call_seconds = size, attempts, call_seconds
        self._command = [*python_command("ninefold.workers"), str(niceness), str(idle_seconds or 0)]
        self._cores = os.sched_getaffinity(0) if sys.platform == "linux" and pinned else set[int]()
        self._threads = ThreadPoolExecutor(size)
        self._lock = threading.Lock()
        self._all: dict[Process, int | None] = {}  # each with its core
        self._idle: list[Process] = []
        self._closed = False

    def capacity(self) -> int:
        return self._size

    def call(self, function: Callable[..., Answer], *arguments: Any) -> Future[Answer]:
        return self._threads.submit(self.run, function, *arguments)

    def run(self, function: Callable[..., Answer], *arguments: Any) -> Answer:
        """Make a call at once and wait for it. If every process is busy, this starts another, whatever the size."""
        call = pickle.dumps((function, arguments))
        for _ in range(self._attempts):
            process = self._take()
            assert process.stdin and process.stdout
            try:
                with self._timed(process):
                    pickle.dump(call, process.stdin)
                    process.stdin.flush()
                    outcome = pickle.load(process.stdout)
            except (OSError, ValueError, EOFError, pickle.UnpicklingError):
                self._dismiss([process])
                continue
            with self._lock:
                self._idle.append(process)
            answer: Answer
            answer, error = pickle.loads(outcome)
            if error is not None:
                raise error
            return answer
        again = f", {self._attempts} times over" * (self._attempts > 1)
        raise WorkerKilled(f"a worker process {describe_exit(process.returncode)}{again}")

    def close(self) -> None:
        """End every process, in mid-call or not, and wait until they are gone."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        with self._lock:
            self._closed = True
            processes = list(self._all)
        self._dismiss(processes)

    @contextlib.contextmanager
    def _timed(self, process: Process) -> Iterator[None]:
        if self._call_seconds is None:
            yield
            return
        timer = threading.Timer(self._call_seconds, kill_group, [process])
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()  # or it might kill the process in its next call

    def _take(self) -> Process:
        with self._lock:
            if self._closed:
                raise WorkerError("the run is over")
            while self._idle:
                process = self._idle.pop()
                if process.poll() is None:
                    return process
                self._forget(process)
            try:
                process = spawn(self._command)
            except OSError as error:
                raise WorkerError(f"cannot start a worker process: {error.strerror}; ask for fewer at once") from None
            self._all[process] = core = next((core for core in self._cores if core not in self._all.values()), None)
            if sys.platform == "linux" and core is not None:
                with contextlib.suppress(OSError):
                    os.sched_setaffinity(process.pid, [core])
            return process

    def _dismiss(self, processes: list[Process]) -> None:
        for process in processes:
            assert process.stdin
            with contextlib.suppress(OSError):
                process.stdin.close()
        for process in processes:
            try:
                process.wait(EXIT_SECONDS)
            except subprocess.TimeoutExpired:
                kill_group(process)
            with self._lock:
                self._forget(process)

    def _forget(self, process: Process) -> None:
        """With the lock held, and once it has exited."""
        assert process.stdin and process.stdout
        process.stdin.close()
        process.stdout.close()
        self._all.pop(process, None)
