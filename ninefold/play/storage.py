"""Files that survive a crash, a second copy of the program, and a text editor."""

import json
import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
from filelock import BaseFileLock, FileLock

from engine.errors import printable
from ninefold.files import lines
from ninefold.files.whole import replace_file
from ninefold.play.words import _

MAX_BYTES = 16 * 2**20
SECONDS_TO_WAIT_FOR_LOCK = 10

T = TypeVar("T")
Fields = dict[str, Any]
Warn = Callable[[str], None]


class NewerVersion(Exception):
    """The file is sound, but only a later Ninefold can read it."""


class OtherKind(Exception):
    """The file has the name of one of ours, and is another program's."""


@dataclass
class Document(Generic[T]):
    """One value kept as a versioned JSON object. Trouble with the file is a warning, never an exception."""

    path: Path
    decode: Callable[[Fields], T]
    """Raises ValueError for fields that are not as `encode` wrote them."""
    encode: Callable[[T], Fields]
    warn: Warn
    version: int = 1
    """That it is written in. `decode` takes the earlier ones too."""
    keys: Collection[str] = ()
    """Those that `encode` writes, if another program's file may have this name. That one has mostly others."""
    _written: tuple[bytes, T] | None = None
    """If the file still holds these bytes it need not be decoded, which for a game means playing it through."""

    def read(self) -> T | None:
        if os.path.exists(self.path):
            with warning_of(self.path, self.warn), lock(self.path):
                return self._read()
        return None

    def update(self, change: Callable[[T | None], T | None]) -> None:
        """Read, change and write with other processes locked out. A change to None removes the file."""
        with warning_of(self.path, self.warn), lock(self.path):
            value = change(self._read())
            if value is None:
                self.path.unlink(missing_ok=True)
            else:
                data = json.dumps({"version": self.version, **self.encode(value)}, indent=1).encode() + b"\n"
                replace_file(self.path, [data], alone=True)
                self._written = data, value

    def _read(self) -> T | None:
        try:
            with self.path.open("rb") as file:
                data = file.read(MAX_BYTES + 1)
            return (
                self._written[1]
                if self._written and self._written[0] == data
                else self.decode(parse(data, self.version, self.keys))
            )
        except FileNotFoundError:
            return None
        except (ValueError, RecursionError) as error:
            names = (self.path.with_name(f"{self.path.name}.damaged-{number}") for number in count(1))
            aside = self.path.rename(next(name for name in names if not name.exists()))
            message = _("{name} is damaged ({why}), and was set aside as {path}")
            self.warn(printable(message.format(name=self.path.name, why=error, path=aside)))
            return None


def parse(data: bytes, version: int = 1, keys: Collection[str] = ()) -> Fields:
    if len(data) > MAX_BYTES:
        raise ValueError(f"larger than {MAX_BYTES} bytes")
    fields = json.loads(data)  # given bytes, it knows UTF-8 and UTF-16 with or without a byte-order mark
    if not isinstance(fields, dict):
        raise ValueError("not a JSON object")
    if keys and len(fields.keys() - {"version", *keys}) > len(fields.keys() & keys):
        raise OtherKind
    if field(fields, "version", int) > version:
        raise NewerVersion
    return fields


def field(fields: Fields, name: str, kind: type[T], default: T | None = None) -> T:
    try:
        return msgspec.convert(fields.get(name, default), kind)
    except msgspec.ValidationError as error:
        raise ValueError(f"{name!a}: {error}" if name in fields else f"{name!a} is missing") from None


def words(fields: Fields, name: str, default: list[str] | None = None) -> tuple[str, ...]:
    return tuple(field(fields, name, list[str], default))


def lock(path: Path) -> BaseFileLock:
    path.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(path.with_name(".lock"), timeout=SECONDS_TO_WAIT_FOR_LOCK)


@contextmanager
def warning_of(path: Path, warn: Warn) -> Iterator[None]:
    """Turn what goes wrong with a file into a warning: a game goes on without its files."""
    try:
        yield
    except NewerVersion:
        warn(printable(_("{path} is from a newer Ninefold, and is left as it is").format(path=path)))
    except OtherKind:
        warn(printable(_("{path} is another program's file, and is left as it is").format(path=path)))
    except OSError as error:
        warn(printable(_("Cannot use {path}: {why}").format(path=path, why=error.strerror or error)))


def append_line(path: Path, line: str, warn: Warn) -> None:
    with warning_of(path, warn), lock(path):
        lines.append_line(path, line)
