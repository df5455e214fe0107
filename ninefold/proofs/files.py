"""Writing a solve's files, with errors that name them."""

import re
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile

from engine.errors import InputError
from ninefold.files.whole import replace_file

HEAD_BYTES = 200


def begins_as(path: Path, pattern: bytes) -> bool:
    """Blank space and a byte-order mark aside."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(re.match(rb"(\xef\xbb\xbf)?\s*" + pattern, file.read(HEAD_BYTES), re.IGNORECASE))


def check_writable(path: Path, kind: str, pattern: bytes, overwrite: bool) -> None:
    """Before hours are spent on what it is to hold. A file of that kind begins as the pattern says."""
    if path.exists() and not path.is_file():
        raise InputError(f"cannot write {path}: it is no plain file")
    if path.exists() and path.stat().st_size and not (overwrite or begins_as(path, pattern)):
        raise InputError(f"{path} exists, and is not {kind}: name a new file, or add --overwrite to replace it")
    try:
        TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def write(path: Path, pieces: Iterable[bytes]) -> None:
    try:
        replace_file(path, pieces)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
