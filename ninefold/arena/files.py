"""Writing what the user asked for, to standard output or to a file."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from engine.errors import InputError
from ninefold.files.text import read_bytes, read_text
from ninefold.files.whole import replace_file
from protocol.output import write_all

__all__ = ["read_bytes", "read_text", "same_file", "show", "show_lines", "write_text"]


def same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:
        return os.path.realpath(first) == os.path.realpath(second)


def show(text: str) -> None:
    """Write to standard output at once; to a pipe or a file as UTF-8, whatever the locale."""
    if sys.stdout is None:
        raise InputError("cannot write to standard output: it is closed")
    try:
        if sys.stdout.isatty():
            print(text, end="", flush=True)
        else:
            write_all(sys.stdout.fileno(), text.encode(errors="replace"))
    except BrokenPipeError:
        raise  # the reader has gone, and click ends the command quietly
    except OSError as error:
        raise InputError(f"cannot write to standard output: {error.strerror}") from None


def show_lines(*lines: str) -> None:
    show("".join(f"{line}\n" for line in lines))


def write_text(path: Path | None, pieces: Iterable[str], overwrite: bool) -> None:
    """Write to standard output, or to a file that appears whole or not at all."""
    if path is None:
        for piece in pieces:
            show(piece)
        return
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists; add --overwrite to replace it")
    data = (piece.encode(errors="replace") for piece in pieces)
    try:
        if path.exists() and not path.is_file():  # a device or a pipe is written to, and not replaced
            with path.open("wb") as file:
                file.writelines(data)
        else:
            replace_file(path, data)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
