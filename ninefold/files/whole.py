"""The one writer of files that are replaced. A file appears whole, or not at all."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ninefold.files.lines import sync_file


def replace_file(path: Path, pieces: Iterable[bytes], alone: bool = False) -> None:
    """A link is followed. A writer that is `alone` always uses one draft, so that crashes leave no heap of them."""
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
