"""Standard output and standard error."""

import sys
from collections.abc import Callable
from contextlib import suppress

from engine.errors import InputError, printable
from protocol.output import write_all

Warn = Callable[[str], None]


def say(*lines: str) -> None:
    write_out("".join(f"{line}\n" for line in lines))


def write_out(text: str) -> None:
    """At once: to a terminal in the characters that it has, and to a pipe or a file as UTF-8, whatever the locale."""
    if sys.stdout is None:
        raise InputError("cannot write to standard output: it is closed")
    try:
        if sys.stdout.isatty():
            print(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding), end="", flush=True)
        else:
            write_all(sys.stdout.fileno(), text.encode(errors="replace"))
    except BrokenPipeError:
        raise  # the reader has gone, and click ends the command quietly
    except OSError as error:
        raise InputError(f"cannot write to standard output: {error.strerror}") from None


def print_warning(text: str) -> None:
    print_aside(f"warning: {printable(text)}")


def print_aside(*lines: str) -> None:
    """To standard error. If that is closed or full, the work goes on."""
    if sys.stderr is not None:
        with suppress(OSError):
            print(*lines, sep="\n", file=sys.stderr, flush=True)
