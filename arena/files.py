"""Reading the small files that people and other programs write, and writing what the user asked for."""

import codecs
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from engine.errors import InputError
from protocol.output import write_all


def read_bytes(path: Path, max_mib: int) -> bytes:
    """A file in an encoding that extends ASCII: one saved as UTF-16 comes as UTF-8, and none has a byte-order mark."""
    try:
        with path.open("rb") as file:
            data = file.read((max_mib << 20) + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > max_mib << 20:
        raise InputError(f"{path} is larger than {max_mib} MiB")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace").encode()
    return data.removeprefix(codecs.BOM_UTF8)


def read_text(path: Path, max_mib: int, fallback: str | None = None) -> str:
    """A file's text, whichever line endings it was saved with. `fallback` is the encoding of one that is not UTF-8."""
    data = read_bytes(path, max_mib)
    try:
        text = data.decode()
    except UnicodeError:
        if not fallback:
            raise InputError(f"{path} is not UTF-8 text") from None
        text = data.decode(fallback, errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:
        return os.path.realpath(first) == os.path.realpath(second)


def show(text: str) -> None:
    """Write to standard output at once; to a pipe or a file as UTF-8, whatever the locale."""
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
    target = Path(os.path.realpath(path))
    special = path.exists() and not path.is_file()  # a device or a pipe is written to, and not replaced
    draft = path if special else target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        with draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
            file.writelines(pieces)
        if not special:
            draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        if not special and draft.exists():
            draft.unlink()
