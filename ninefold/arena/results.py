"""Writing a run's results file: a line for its settings, then a line for each game as it ends."""

import contextlib
import itertools
import os
import shutil
import time
from pathlib import Path

from engine.errors import InputError
from ninefold.files.console import print_warning
from ninefold.files.lines import LineFile
from ninefold.files.whole import WriteError, writing

SYNC_SECONDS = 1.0  # at most this much is lost in a power cut; a killed process loses nothing


class ResultsWriter:
    """Holds a results file for one run. If it is deleted or replaced meanwhile, its lines are saved again."""

    def __init__(self, path: Path, must_be_new: bool) -> None:
        """Open the file and lock it. What it holds is not touched yet."""
        self.path = path
        self._is_new = not os.path.lexists(path)
        self._synced_at = time.monotonic()
        with writing(path):
            try:
                self._lines = LineFile(path, must_be_new)
            except FileExistsError:
                cure = "add --resume to go on with it, or --overwrite to replace it"
                raise InputError(f"{path} exists; {cure}") from None
        if not self._lines.lock():
            self._lines.close()
            raise InputError(f"{path} is being written by another run")
        self._size = 0  # as we last left it

    def keep(self, size: int) -> None:
        """Drop everything after the first `size` bytes, and see that those end in a newline."""
        if self._lines.is_regular:
            self._lines.file.truncate(size)
        self._size = 0
        self.append("")

    def append(self, line: str) -> None:
        if self._lines.size < self._size:
            raise WriteError(f"{self.path} was cut short by another program during the run")
        try:
            self._lines.append(line)
            self._size = self._lines.size
            if self._lines.is_regular and not os.fstat(self._lines.file.fileno()).st_nlink:
                self._save_again()
            if time.monotonic() - self._synced_at > SYNC_SECONDS:
                self._lines.sync()
                self._synced_at = time.monotonic()
        except OSError as error:
            safe = ". The games in it are safe: make room, then add --resume" * os.path.exists(self.path)
            raise WriteError(f"cannot write {self.path}: {error.strerror}{safe}") from None

    def close(self) -> None:
        """Let go of the file, and remove it if we made it and the run never began."""
        unused = self._is_new and not self._lines.size
        with contextlib.closing(self._lines), contextlib.suppress(OSError):
            self._lines.sync()
        if unused:
            self.path.unlink(missing_ok=True)

    def _save_again(self) -> None:
        """The file has lost its name, but we can still read it. Whatever has taken the name is left alone."""
        lost, path = self._lines, self.path
        others = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
        free = next(name for name in itertools.chain([path], others) if not os.path.lexists(name))
        free.parent.mkdir(parents=True, exist_ok=True)
        self._lines, self.path = LineFile(free, must_be_new=True), free
        self._lines.lock()
        with contextlib.closing(lost), open(self._lines.file.fileno(), "ab", closefd=False) as copy:
            lost.file.seek(0)
            shutil.copyfileobj(lost.file, copy)
        print_warning(f"{path} was deleted or replaced during the run; all its games are saved again in {free}")
