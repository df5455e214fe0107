"""Reading the text files that people and other programs write."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.errors import InputError, quoted
from ninefold.files.console import Warn
from protocol.lines import marked_encoding, unmarked, unmarked_bytes

HEAD_BYTES = 200


@contextmanager
def opened(path: Path) -> Iterator[io.BufferedReader]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


@contextmanager
def decoding(path: Path, encoding: str) -> Iterator[None]:
    """Turn a failure of the encoding that the user named into an error."""
    try:
        yield
    except LookupError:
        raise InputError(f"unknown encoding {quoted(encoding)}: give one such as gbk, shift_jis or big5") from None
    except UnicodeError:
        raise InputError(f"{path} is not {quoted(encoding)} text") from None


def begins_as(path: Path, pattern: bytes) -> bool:
    """Blank space and a byte-order mark aside."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(re.match(rb"\s*" + pattern, unmarked_bytes(file.read(HEAD_BYTES)), re.IGNORECASE))


def read_bytes(path: Path, max_mib: int) -> bytes:
    """A file in an encoding that extends ASCII: one saved as UTF-16 comes as UTF-8, and none has a byte-order mark."""
    data = _read(path, max_mib)
    if marked_encoding(data) == "utf-16":
        return data.decode("utf-16", errors="replace").encode()
    return unmarked_bytes(data)


def read_text(
    path: Path, max_mib: int, fallback: str | None = None, encoding: str | None = None, warn: Warn | None = None
) -> str:
    """A file's text, whichever line endings it was saved with. `fallback` is the encoding of one that is not UTF-8."""
    if encoding:
        with decoding(path, encoding):
            text = unmarked(_read(path, max_mib).decode(encoding))
    else:
        data = read_bytes(path, max_mib)
        try:
            text = data.decode()
        except UnicodeError:
            if not fallback:
                raise InputError(f"{path} is not UTF-8 text") from None
            text = data.decode(fallback, errors="replace")
            if warn:
                warn(f"{path} is not UTF-8, so it is read as {fallback}; if that is wrong, give --encoding")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _read(path: Path, max_mib: int) -> bytes:
    with opened(path) as file:
        data = file.read((max_mib << 20) + 1)
    if len(data) > max_mib << 20:
        raise InputError(f"{path} is larger than {max_mib} MiB")
    return data
