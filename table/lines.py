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
TOO_LONG = "\n"  # stands for such a line, which is not held; no real one looks like this


def say(text: str) -> None:
    encoding = sys.stdout.encoding
    print(text.encode(encoding, "replace").decode(encoding), flush=True)


def show_warnings(profile: Profile) -> None:
    while profile.warnings:
        print(profile.warnings.popleft(), file=sys.stderr, flush=True)


def read_lines() -> Iterator[str]:
    """Tidied lines, without blank ones and comments."""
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
                yield TOO_LONG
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
        while True:
            if self._first is None:
                first = self._first = Future()
                first.set_running_or_notify_cancel()  # from now on, a cancelled wait cannot cancel it
                threading.Thread(target=self._read, args=(first,), daemon=True).start()
            if (line := await asyncio.wrap_future(self._first)) != TOO_LONG:
                return line
            self.drop()
            say("error " + _("a line may not be longer than {count} bytes").format(count=MAX_LINE_BYTES))

    def drop(self) -> None:
        self._first = None

    def ring(self) -> None:
        if self.interactive and sys.stdout.isatty():
            print("\a", end="", flush=True)

    def _read(self, first: Future[str | None]) -> None:
        first.set_result(next(self._lines, None))
