"""The referee processes of one run on one machine."""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Collection
from typing import TypeVar

from engine.errors import InputError
from ninefold.arena.referee import Job, Referee
from protocol.client.spawn import describe_exit, kill_group, python_command, spawn

ATTEMPTS = 3  # at a request whose referee dies
EXIT_SECONDS = 15  # for a referee to stop all its engines

Answer = TypeVar("Answer")
Action = Callable[[Referee, Job], Answer]


class WorkerError(InputError):
    """The games cannot be played for a reason that is no engine's fault."""


class RefereePool:
    """Gives each caller an idle referee, and starts another when there is none. Safe to use from many threads."""

    def __init__(self, cores: Collection[int] = ()) -> None:
        """Each referee is kept, with its engines, on one of `cores` that no other has."""
        self._cores = cores
        self._lock = threading.Lock()
        self._all: dict[subprocess.Popen[bytes], int | None] = {}  # each with its core
        self._idle: list[subprocess.Popen[bytes]] = []
        self._closed = False

    def ask(self, action: Action[Answer], job: Job) -> Answer:
        """Have a referee do `action(referee, job)`. If it dies meanwhile, another starts the job afresh."""
        for _ in range(ATTEMPTS):
            child = self._take()
            assert child.stdin and child.stdout
            try:
                pickle.dump((action, job), child.stdin)
                child.stdin.flush()
                answer: Answer | InputError = pickle.load(child.stdout)
            except (OSError, ValueError, EOFError, pickle.UnpicklingError):
                self._dismiss([child])
                continue
            with self._lock:
                self._idle.append(child)
            if isinstance(answer, InputError):
                raise answer
            return answer
        raise WorkerError(f"the referee of game {job.number} {describe_exit(child.returncode)}, {ATTEMPTS} times over")

    def close(self) -> None:
        """End every referee and its engines, in mid-game or not, and wait until they are gone."""
        with self._lock:
            self._closed = True
            children = list(self._all)
        self._dismiss(children)

    def _take(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._closed:
                raise WorkerError("the run is over")
            while self._idle:
                child = self._idle.pop()
                if child.poll() is None:
                    return child
                self._forget(child)  # it left for want of work, as while the run was suspended
            try:
                child = spawn(python_command("ninefold.arena.workers.child"))
            except OSError as error:
                raise WorkerError(f"cannot start a referee: {error.strerror}; lower --concurrency") from None
            self._all[child] = core = next((core for core in self._cores if core not in self._all.values()), None)
            if sys.platform == "linux" and core is not None:
                with contextlib.suppress(OSError):
                    os.sched_setaffinity(child.pid, [core])
            return child

    def _dismiss(self, children: "list[subprocess.Popen[bytes]]") -> None:
        for child in children:
            assert child.stdin
            with contextlib.suppress(OSError):
                child.stdin.close()
        for child in children:
            try:
                child.wait(EXIT_SECONDS)
            except subprocess.TimeoutExpired:
                kill_group(child)
            with self._lock:
                self._forget(child)

    def _forget(self, child: "subprocess.Popen[bytes]") -> None:
        """With the lock held, and once it has exited."""
        assert child.stdin and child.stdout
        child.stdin.close()
        child.stdout.close()
        self._all.pop(child, None)
