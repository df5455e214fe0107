"""What the readers of other programs' games have in common."""

import codecs
from pathlib import Path

from engine.errors import InputError
from engine.game import RESULT_WORDS, Game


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


def verdict(game: Game, result: str, reason: str) -> tuple[str, str]:
    """A record's result and reason: the board's if the game is over there, and otherwise what the file claims."""
    return (RESULT_WORDS[game.result], "rules") if game.over else (result, reason)
