"""Finding games in a file of any format that we read, and writing them in another program's."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from arena.formats import psq, sgf
from arena.report.tables import counted
from arena.results import Header, ResultsReader
from engine.errors import InputError, one_of
from engine.record import GameRecord

READERS: dict[str, Callable[[Path, str | None], Iterable[GameRecord]]] = {".sgf": sgf.read, ".psq": psq.read}
"""Other programs' files, by suffix. Any other file is read as a results file."""
WRITERS: dict[str, Callable[[GameRecord], str]] = {"sgf": sgf.write, "psq": psq.write}


def read_entries(path: Path, spec: str | None = None) -> Iterable[Header | GameRecord]:
    """`spec` names the game of a file that may not say it."""
    if read := READERS.get(path.suffix.lower()):
        return read(path, spec)
    if spec:
        raise InputError(f"--game is only for a {one_of(READERS)} file: a results file names its games")
    return ResultsReader(path)


def read_games(path: Path, spec: str | None = None) -> Iterator[GameRecord]:
    return (entry for entry in read_entries(path, spec) if isinstance(entry, GameRecord))


def find_game(path: Path, wanted: int | None, spec: str | None = None) -> tuple[int, GameRecord]:
    """The game of that number; with no number, the last."""
    found = None
    games = 0
    for found in _numbered(path, spec):
        games += 1
        if found[0] == wanted:
            return found
    if wanted or not found:
        raise InputError(f"{path} has no game {wanted}; it holds {counted(games, 'game')}")
    return found


def export(path: Path, form: str, wanted: int | None, spec: str | None) -> Iterator[str]:
    """One game, or as SGF all of them, in one of the `WRITERS`' formats."""
    for number, record in _numbered(path, spec) if form == "sgf" and not wanted else [find_game(path, wanted, spec)]:
        try:
            yield WRITERS[form](record)
        except InputError as error:
            raise InputError(f"{path}, game {number} cannot be written as {form}: {error}") from None


def _numbered(path: Path, spec: str | None) -> Iterator[tuple[int, GameRecord]]:
    """Each game with its number in its run, or with its place in a file that has no numbers."""
    place = 0
    for place, record in enumerate(read_games(path, spec), 1):
        yield record.number or place, record
    if not place:
        raise InputError(f"{path} holds no games")
