"""A child's three pipes, written and read without ever blocking for longer than asked."""

import contextlib
import os
import queue
import select
import sys
import threading
from typing import IO, Protocol

CHUNK = 1 << 16
STDOUT, STDERR = 0, 1


class Pipes(Protocol):
    """What `PolledPipes` and `ThreadedPipes` both do."""

    def write(self, data: bytes) -> None:
        """Queue data for the child. A child that no longer reads shows in what it prints, or does not."""

    def read(self, seconds: float) -> list[tuple[int, bytes]]:
        """Wait up to `seconds` for (STDOUT or STDERR, data) pairs. Empty data is the end of that stream."""

    def end_input(self) -> None:
        """Close the child's standard input."""

    def close(self) -> None:
        """Release everything, once the child is dead."""


class ThreadedPipes:
    """A thread for each pipe: Windows cannot wait on several pipes, nor on one for a limited time."""

    def __init__(self, stdin: IO[bytes], stdout: IO[bytes], stderr: IO[bytes]) -> None:
        self._outgoing: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._incoming: queue.Queue[tuple[int, bytes]] = queue.Queue(maxsize=16)  # bounded, so a flood waits
        self._closed = False
        threading.Thread(target=self._feed, args=(stdin,), daemon=True).start()
        for stream, pipe in ((STDOUT, stdout), (STDERR, stderr)):
            threading.Thread(target=self._drain, args=(stream, pipe), daemon=True).start()

    def _feed(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            for data in iter(self._outgoing.get, None):
                while data:
                    data = data[pipe.write(data) :]

    def _drain(self, stream: int, pipe: IO[bytes]) -> None:
        with pipe:
            while not self._closed:
                data = pipe.read(CHUNK)
                self._incoming.put((stream, data))
                if not data:
                    break

    def write(self, data: bytes) -> None:
        self._outgoing.put(data)

    def read(self, seconds: float) -> list[tuple[int, bytes]]:
        try:
            return [self._incoming.get(timeout=seconds)]
        except queue.Empty:
            return []

    def end_input(self) -> None:
        self._outgoing.put(None)

    def close(self) -> None:
        self._closed = True
        self.end_input()
        while self.read(0):  # makes room for a reader that is waiting to hand over its last chunk
            pass


if sys.platform == "win32":
    NativePipes = ThreadedPipes
else:

    class PolledPipes:
        """One `poll` over all three, so that no thread stands between an answer and the clock."""

        def __init__(self, stdin: IO[bytes], stdout: IO[bytes], stderr: IO[bytes]) -> None:
            self._files = (stdin, stdout, stderr)
            self._input = stdin.fileno()
            self._streams = {stdout.fileno(): STDOUT, stderr.fileno(): STDERR}
            self._unsent = b""  # the input is polled exactly while this is not empty
            self._poll = select.poll()
            os.set_blocking(self._input, False)
            for descriptor in self._streams:
                self._poll.register(descriptor, select.POLLIN)

        def write(self, data: bytes) -> None:
            if self._files[0].closed:
                return
            was_waiting = bool(self._unsent)
            self._unsent += data
            try:
                self._unsent = self._unsent[os.write(self._input, self._unsent) :]
            except BlockingIOError:
                pass
            except BrokenPipeError:
                self._unsent = b""
            if self._unsent and not was_waiting:
                self._poll.register(self._input, select.POLLOUT)
            elif was_waiting and not self._unsent:
                self._poll.unregister(self._input)

        def read(self, seconds: float) -> list[tuple[int, bytes]]:
            chunks = []
            for descriptor, _ in self._poll.poll(seconds * 1000):
                if descriptor == self._input:
                    self.write(b"")
                    continue
                data = os.read(descriptor, CHUNK)
                if not data:
                    self._poll.unregister(descriptor)
                chunks.append((self._streams[descriptor], data))
            return chunks

        def end_input(self) -> None:
            if self._unsent:
                self._poll.unregister(self._input)
                self._unsent = b""
            self._files[0].close()

        def close(self) -> None:
            for file in self._files:
                file.close()

    NativePipes = PolledPipes
