"""Finding games in a file of any format that we read."""

from collections.abc import Callable, Iterable
from pathlib import Path

from arena.formats import psq, sgf
from arena.report.tables import counted
from arena.results import ResultsReader
from engine.errors import InputError, one_of
from engine.record import GameRecord

READERS: dict[str, Callable[[Path, str | None], Iterable[GameRecord]]] = {".sgf": sgf.read, ".psq": psq.read}
"""Other programs' files, by suffix. Any other file is read as a results file."""


def read_games(path: Path, spec: str | None = None) -> Iterable[GameRecord]:
    """`spec` names the game of a file that may not say it."""
    if read := READERS.get(path.suffix.lower()):
        return read(path, spec)
    if spec:
        raise InputError(f"--game is only for a {one_of(READERS)} file: a results file names its games")
    return ResultsReader(path).games()


def find_game(path: Path, wanted: int | None, spec: str | None = None) -> tuple[int, GameRecord]:
    """A game by its number in its run, or by its place in a file that has no numbers; with no number, the last."""
    found = None
    place = 0
    for place, record in enumerate(read_games(path, spec), 1):
        found = (record.number or place, record)
        if found[0] == wanted:
            return found
    if not found:
        raise InputError(f"{path} holds no games")
    if wanted:
        raise InputError(f"{path} has no game {wanted}; it holds {counted(place, 'game')}")
    return found
