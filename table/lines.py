"""Standard input and output, a line at a time, beside an event loop."""

import asyncio
import os
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future

from table.profile import Profile
from table.words import _

MAX_LINE_BYTES = 4096


def say(text: str) -> None:
    encoding = sys.stdout.encoding
    print(text.encode(encoding, "replace").decode(encoding), flush=True)


def show_warnings(profile: Profile) -> None:
    while profile.warnings:
        print(profile.warnings.popleft(), file=sys.stderr, flush=True)


def read_lines() -> Iterator[str | None]:
    """Tidied lines, without blank ones and comments; None for one that is too long, which is not held."""
    pending, too_long = b"", False
    while True:
        try:
            # Not through sys.stdin: a thread left waiting in it would hold its lock when Python exits.
            chunk = os.read(0, MAX_LINE_BYTES)
        except OSError:  # closed, or the terminal has gone
            chunk = b""
        *whole, pending = (pending + (chunk or b"\n")).replace(b"\r", b"\n").split(b"\n")
        for line in whole:
            text = " ".join(line.decode(errors="replace").replace("\ufeff", "").split())
            if too_long or len(line) > MAX_LINE_BYTES:
                too_long = False
                yield None
            elif text and not text.startswith("#"):
                yield text
        if len(pending) > MAX_LINE_BYTES:
            pending, too_long = b"", True
        if not chunk:
            return


class Lines:
    """The input. A line stays first until it is dropped, so one that a game did not need is left for the next."""

    def __init__(self) -> None:
        self.interactive = os.isatty(0)
        self._lines = read_lines()
        self._first: Future[str | None] | None = None

    async def peek(self) -> str | None:
        """The first line; None at the end of input."""
        if self._first is None:
            self._first = Future()
            self._first.set_running_or_notify_cancel()  # from now on, a cancelled wait cannot cancel it
            threading.Thread(target=self._read, args=(self._first,), daemon=True).start()
        return await asyncio.wrap_future(self._first)

    def drop(self) -> None:
        self._first = None

    def ring(self) -> None:
        if self.interactive and sys.stdout.isatty():
            print("\a", end="", flush=True)

    def _read(self, first: Future[str | None]) -> None:
        for line in self._lines:
            if line is not None:
                first.set_result(line)
                return
            say("error " + _("a line may not be longer than {count} bytes").format(count=MAX_LINE_BYTES))
        first.set_result(None)
