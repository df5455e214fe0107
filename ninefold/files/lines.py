"""The one writer of files that grow by a line at a time. A line gets there whole, or not at all."""

import contextlib
import io
import os
import stat
import sys
from pathlib import Path


def sync_file(descriptor: int) -> None:
    """See what was written onto the disk."""
    os.fsync(descriptor)
    if sys.platform == "darwin":  # there it is still only in the drive's cache
        import fcntl

        with contextlib.suppress(OSError):  # a network drive may not offer this
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


class LineFile:
    """A file that is open for appending. Failures are raised as OSError."""

    def __init__(self, path: Path, must_be_new: bool = False) -> None:
        flags = os.O_RDWR | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0) | (os.O_EXCL if must_be_new else 0)
        self.file = io.FileIO(os.open(path, flags, 0o666), "r+")
        self.is_regular = stat.S_ISREG(os.fstat(self.file.fileno()).st_mode)

    @property
    def size(self) -> int:
        return os.fstat(self.file.fileno()).st_size if self.is_regular else 0

    def append(self, line: str) -> None:
        """`line` ends with a newline. A last line that somebody left unfinished does not swallow it."""
        data, size = line.encode(), self.size
        if size:
            self.file.seek(size - 1)
            data = data if self.file.read(1) == b"\n" else b"\n" + data
        try:
            while data:
                data = data[self.file.write(data) :]
        except BaseException:
            with contextlib.suppress(OSError):
                self.file.truncate(size)
            raise

    def lock(self) -> bool:
        """Keep other writers out until it is closed, however that comes about. False if another has the lock.

        It is on the file itself, under whatever name. filelock's is on the first byte, which on Windows bars readers.
        """
        if not self.is_regular:
            return True
        try:
            if sys.platform == "win32":
                import msvcrt

                self.file.seek(1 << 40)  # far beyond the end
                msvcrt.locking(self.file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(self.file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            return False
        except OSError:  # a network drive that has no locks
            pass
        return True

    def sync(self) -> None:
        if self.is_regular:
            sync_file(self.file.fileno())

    def close(self) -> None:
        self.file.close()


def append_line(path: Path, line: str) -> None:
    """Add one line, and see it onto the disk. The caller keeps other writers out."""
    with contextlib.closing(LineFile(path)) as file:
        file.append(line)
        file.sync()
