"""Standard output."""

import sys

from engine.errors import InputError


def say(text: str) -> None:
    """A reader that has gone is left to click, which exits quietly."""
    if sys.stdout is None:
        raise InputError("cannot write to standard output: it is closed")
    encoding = sys.stdout.encoding
    try:
        print(text.encode(encoding, "replace").decode(encoding), flush=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        sys.stdout = None  # or Python would try again as it exits
        raise InputError(f"cannot write to standard output: {error.strerror}") from None
