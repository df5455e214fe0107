"""Processes that do the page's work, one job each at a time, and a queue in which every address has its turn."""

import asyncio
import contextlib
import logging
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from protocol.client.spawn import python_command

MAX_WAITING = 256
MAX_WAITING_FROM_AN_ADDRESS = 32
JOB_SECONDS = 20  # far above any search; a process that takes longer is ended

log = logging.getLogger(__name__)


class Unserved(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class PendingRequest(NamedTuple):
    name: str
    body: bytes
    abandoned: Callable[[], bool]
    answer: asyncio.Future[tuple[int, bytes]]


class Worker:
    """A process of `ninefold.web.worker`, started when it is first needed. It ends by itself if the server dies."""

    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None

    async def do(self, name: str, body: bytes) -> tuple[int, bytes]:
        """A frame, either way, is a line with a word and a length, and then that many bytes."""
        if self._process is None or self._process.returncode is not None:
            pipe = asyncio.subprocess.PIPE
            self._process = await asyncio.create_subprocess_exec(
                *python_command("ninefold.web.worker"), stdin=pipe, stdout=pipe
            )
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin and stdout
        stdin.write(b"%s %d\n%s" % (name.encode(), len(body), body))
        status, length = map(int, (await stdout.readuntil()).split())
        return status, await stdout.readexactly(length)

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.communicate()


class ProcessPool:
    def __init__(self, size: int) -> None:
        self._workers = [Worker() for _ in range(size)]
        self._idle = self._workers.copy()
        self._waiting: dict[str, deque[PendingRequest]] = {}  # in the order in which the addresses have their turns
        self._tasks: set[asyncio.Task[None]] = set()
        self._closed = False

    async def run(self, address: str, name: str, body: bytes, abandoned: Callable[[], bool]) -> tuple[int, bytes]:
        """An HTTP status and a body. A job that is abandoned before its turn is not done."""
        if not self._workers:
            raise Unserved(501, "this server has no engine")
        if len(self._waiting.get(address, ())) >= MAX_WAITING_FROM_AN_ADDRESS:
            raise Unserved(429, f"one address may have {MAX_WAITING_FROM_AN_ADDRESS} requests waiting")
        if self._closed or sum(map(len, self._waiting.values())) >= MAX_WAITING:
            raise Unserved(503, "the server is busy")
        job = PendingRequest(name, body, abandoned, asyncio.get_running_loop().create_future())
        self._waiting.setdefault(address, deque()).append(job)
        if self._idle:
            task = asyncio.create_task(self._work(self._idle.pop()))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        return await asyncio.shield(job.answer)

    async def close(self) -> None:
        self._closed = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        while self._waiting:
            self._next().answer.set_exception(Unserved(503, "the server is stopping"))
        for worker in self._workers:
            await worker.stop()

    def _next(self) -> PendingRequest:
        address = next(iter(self._waiting))
        jobs = self._waiting.pop(address)
        job = jobs.popleft()
        if jobs:
            self._waiting[address] = jobs
        return job

    async def _work(self, worker: Worker) -> None:
        while self._waiting:
            job = self._next()
            try:
                if not job.abandoned():
                    async with asyncio.timeout(JOB_SECONDS):
                        job.answer.set_result(await worker.do(job.name, job.body))
            except (OSError, EOFError, ValueError) as error:  # a timeout is an OSError
                log.error("the page's job %s failed: %r", job.name, error)
                job.answer.set_exception(Unserved(500, "the server could not finish that"))
                await worker.stop()
            finally:
                if not job.answer.done():
                    job.answer.set_exception(Unserved(503, "the request was given up"))
        self._idle.append(worker)
