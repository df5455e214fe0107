"""One pass over a file of games, keeping what any report needs."""

import sys
from dataclasses import dataclass
from pathlib import Path

from arena.formats.games import read_entries
from arena.results import Header, ResultsReader
from arena.stats.sprt import Sprt
from arena.stats.standings import Standings, standings
from arena.stats.tally import Tally
from engine.errors import InputError
from engine.record import GameRecord

SAMPLE_GAMES = 200  # the first so many games are kept to be looked at
SAMPLE_FORFEITS = 50  # and so many later forfeits


@dataclass(frozen=True, slots=True)
class Summary:
    standings: Standings
    pair_history: bytes  # each finished pair's index in `Tally.pairs`, in order
    sample: list[tuple[int, GameRecord]]  # each with its number


def summarise(path: Path, spec: str | None = None) -> Summary:
    reader = read_entries(path, spec)
    tally = Tally()
    header = None
    pair_history = bytearray()
    sample: list[tuple[int, GameRecord]] = []
    games = 0
    for entry in reader:
        if isinstance(entry, Header):
            header = header or entry
            tally.name_game(str(entry.settings.get("game")))
            for name in entry.names:
                tally.enter(name)
            continue
        games += 1
        if (pair := tally.add(entry)) is not None:
            pair_history.append(pair)
        if len(sample) < SAMPLE_GAMES + (0 if entry.offender is None else SAMPLE_FORFEITS):
            sample.append((entry.number or games, entry))
    if not games and not header:
        raise InputError(f"{path} holds no games")
    if isinstance(reader, ResultsReader) and reader.torn_at is not None:
        print(f"warning: the last line of {path} is unfinished, and was left out", file=sys.stderr)
    sprt = header.settings.get("sprt") if header else None
    return Summary(standings(tally, Sprt.parse([str(sprt)]) if sprt else None), bytes(pair_history), sample)
