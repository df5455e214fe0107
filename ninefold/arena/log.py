"""The file of `--log`: every line that passes between the referees and their engines."""

import contextlib
import os
import stat
import time
from datetime import datetime
from pathlib import Path

from engine.errors import InputError, printable
from ninefold.files.text import begins_as
from ninefold.files.whole import writing
from protocol.client.process import Log
from protocol.output import STDERR, STDOUT, write_all

BATCH_LINES = 10_000
LINE = "[0-9]{2}:[0-9]{2}:[0-9.]+ game "


class ConversationLog:
    """Keeps lines in memory while a clock runs, and appends them in one write, so referees can share the file."""

    def __init__(self, path: Path) -> None:
        """Refuses a file that holds anything but such a log."""
        with contextlib.suppress(OSError):  # there is none yet, or else writing will say what is wrong
            _check_kind(path)
        self.game = 0  # the number of the game in progress, or 0 before the first
        self._path = path
        self._entries: list[tuple[float, str, str, str]] = []

    def for_engine(self, name: str) -> Log:
        def note(mark: str, line: str) -> None:
            self._entries.append((time.time(), name, mark, line))
            if len(self._entries) >= BATCH_LINES:
                self.flush()

        return note

    def flush(self) -> None:
        entries, self._entries = self._entries, []
        if not entries:
            return
        text = "".join(
            f"{datetime.fromtimestamp(when):%H:%M:%S.%f} game {self.game} {name} {mark} {printable(line)}\n"
            for when, name, mark, line in entries
        )
        with writing(f"the log {self._path}"), self._path.open("ab", buffering=0) as file:
            write_all(file.fileno(), text.encode(errors="replace"))


def _check_kind(path: Path) -> None:
    status = path.stat()
    if os.path.samestat(status, os.fstat(STDOUT)):  # which in a referee's process carries its answers
        raise InputError("--log cannot be standard output: name a file, or /dev/stderr")
    has_text = stat.S_ISREG(status.st_mode) and status.st_size
    if has_text and not (os.path.samestat(status, os.fstat(STDERR)) or begins_as(path, LINE)):
        raise InputError(f"--log names {path}, which is not a log of the arena's: name another file")
