"""The file of `--log`: every line that passes between the referees and their engines."""

import time
from datetime import datetime
from pathlib import Path

from arena.results import WriteError
from engine.errors import printable
from protocol.client.process import Log

BATCH_LINES = 10_000


class ConversationLog:
    """Keeps lines in memory while a clock runs, and appends them in one write, so referees can share the file."""

    def __init__(self, path: Path) -> None:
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
        data = text.encode(errors="replace")
        try:
            with self._path.open("ab", buffering=0) as file:
                while data:
                    data = data[file.write(data) :]
        except OSError as error:
            raise WriteError(f"cannot write the log {self._path}: {error.strerror}") from None
