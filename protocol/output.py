"""Standard output, a whole line at a time from any thread, and the log of both directions."""

from __future__ import annotations

import errno
import os
import re
import select
import stat
import threading
import time
from typing import TYPE_CHECKING, NoReturn

from engine.errors import InputError, printable

if TYPE_CHECKING:
    from pathlib import Path

STDIN, STDOUT, STDERR = 0, 1, 2
LOG_LINE = rb"\d{4}-\d\d-\d\dT[\d:.]+Z [<>] "


def write_all(descriptor: int, data: bytes) -> None:
    while data:
        try:
            data = data[os.write(descriptor, data) :]
        except BlockingIOError:
            select.select([], [descriptor], [])
        except OSError as error:
            if os.name == "nt" and error.errno == errno.EINVAL:  # which is what a closed pipe gives there
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
            raise


def give_up(message: str) -> NoReturn:
    try:
        write_all(STDERR, f"error {message}\n".encode())
    finally:
        os._exit(1)


def open_log(path: Path) -> int:
    """To append to. A file that has anything in it must be a log, or else where this process prints already."""
    log = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o666)
    status = os.fstat(log)

    def is_also(stream: int) -> bool:
        try:
            return stream != log and os.path.samestat(status, os.fstat(stream))
        except OSError:  # it is closed
            return False

    if stat.S_ISREG(status.st_mode):
        if is_also(STDIN):
            raise InputError(f"the log {path} is also the standard input: name another file")
        if status.st_size and not (is_also(STDOUT) or is_also(STDERR)):
            with path.open("rb") as file:
                if not re.match(LOG_LINE, file.readline(100)):
                    raise InputError(f"{path} exists, and is not a log of the engine's: name another file")
    return log


class Output:
    def __init__(self, log: Path | None) -> None:
        self._lock = threading.Lock()
        self._log: int | None = None
        if log is not None:
            try:
                self._log = open_log(log)
            except OSError as error:
                raise InputError(f"cannot write the log {log}: {error.strerror}") from None

    def send(self, text: str) -> None:
        """One line or several, unbuffered. If the reader has gone, so does the process, quietly."""
        with self._lock:
            self._record(">", text)
            try:
                write_all(STDOUT, f"{text}\n".encode(errors="replace"))
            except (BrokenPipeError, ConnectionResetError):
                os._exit(0)
            except OSError as error:
                give_up(f"cannot write to standard output: {error.strerror}")

    def heard(self, line: str) -> None:
        if self._log is not None:
            with self._lock:
                self._record("<", line)

    def _record(self, direction: str, text: str) -> None:
        """A log that cannot be written is dropped with a warning: it is no reason to lose a game."""
        if self._log is None:
            return
        now = time.time()
        stamp = f"{time.strftime('%Y-%m-%dT%H:%M:%S', time.gmtime(now))}.{int(now % 1 * 1000):03}Z"
        try:
            write_all(self._log, "".join(f"{stamp} {direction} {printable(x)}\n" for x in text.split("\n")).encode())
        except OSError as error:
            self._log = None
            write_all(STDERR, f"warning: the log has stopped: {error.strerror}\n".encode())
