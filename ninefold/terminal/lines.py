"""Standard input and output, a line at a time, beside an event loop."""

import asyncio
import os
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future

from ninefold.files.console import say
from ninefold.play.profile import Profile
from ninefold.play.words import _
from protocol.lines import MAX_LINE_BYTES, Overlong, chunks, lines


def show_warnings(profile: Profile) -> None:
    while profile.warnings:
        print(profile.warnings.popleft(), file=sys.stderr, flush=True)


def read_lines() -> Iterator[str | Overlong]:
    """Tidied, without blank ones and comments. Not from sys.stdin, whose lock a waiting thread would hold at exit."""
    for line in lines(chunks(0)):
        if isinstance(line, Overlong):
            yield line
        elif (text := " ".join(line.split())) and not text.startswith("#"):
            yield text


class Lines:
    """The input. A line stays first until it is dropped, so one that a game did not need is left for the next."""

    def __init__(self) -> None:
        self.interactive = os.isatty(0)
        self._lines = read_lines()
        self._first: Future[str | Overlong | None] | None = None

    async def peek(self) -> str | None:
        """The first line; None at the end of input."""
        while True:
            if self._first is None:
                first = self._first = Future()
                first.set_running_or_notify_cancel()  # from now on, a cancelled wait cannot cancel it
                threading.Thread(target=self._read, args=(first,), daemon=True).start()
            if not isinstance(line := await asyncio.wrap_future(self._first), Overlong):
                return line
            self.drop()
            say("error " + _("a line may not be longer than {count} bytes").format(count=MAX_LINE_BYTES))

    def drop(self) -> None:
        self._first = None

    def ring(self) -> None:
        if self.interactive and sys.stdout.isatty():
            print("\a", end="", flush=True)

    def _read(self, first: Future[str | Overlong | None]) -> None:
        first.set_result(next(self._lines, None))
