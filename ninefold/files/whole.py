"""The one writer of files that are replaced. A file appears whole, or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

from engine.errors import InputError
from ninefold.files.console import write_out
from ninefold.files.lines import sync_file


class WriteError(InputError):
    """Something could not be saved, most likely because the disk is full."""


@contextmanager
def writing(name: Path | str) -> Iterator[None]:
    """Turn a failure into an error that names the file."""
    try:
        yield
    except OSError as error:
        raise WriteError(f"cannot write {name}: {error.strerror}") from None


def same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:
        return os.path.realpath(first) == os.path.realpath(second)


def check_writable(path: Path) -> None:
    """Before hours are spent on what it is to hold."""
    with writing(path):
        if path.exists() and not path.is_file():
            raise WriteError(f"cannot write {path}: it is no plain file")
        TemporaryFile(dir=path.resolve().parent).close()


def replace_file(path: Path, pieces: Iterable[bytes], alone: bool = False) -> None:
    """A link is followed. A writer that is `alone` always uses one draft, so that crashes leave no heap of them."""
    if path.exists() and not path.is_file():  # a device or a pipe is written to, and not replaced
        with path.open("wb") as file:
            file.writelines(pieces)
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name}.new" if alone else f".{target.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            file.writelines(pieces)
            file.flush()
            sync_file(file.fileno())
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_file(path: Path, data: bytes | Iterable[bytes], alone: bool = False) -> None:
    """`replace_file` for a command, which a failure ends."""
    with writing(path):
        replace_file(path, [data] if isinstance(data, bytes) else data, alone)


def write_text(path: Path | None, pieces: Iterable[str], overwrite: bool) -> None:
    """A command's output, to the file of its `--out` or else to standard output."""
    if path is None:
        for piece in pieces:
            write_out(piece)
    elif path.exists() and not overwrite:
        raise InputError(f"{path} exists; add --overwrite to replace it")
    else:
        write_file(path, (piece.encode(errors="replace") for piece in pieces))
