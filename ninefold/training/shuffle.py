"""From a corpus to games in memory, a window at a time, so that memory does not grow with the corpus."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from random import Random

import numpy as np

from cython_core import plies as codec
from engine.errors import InputError
from engine.registry import new_game
from ninefold.training.corpus import Record, Shard
from ninefold.training.games import PLY, Games

BLOCK_BYTES = 1 << 14  # a window is made of the games that begin in so many bytes at random places
WINDOW_PLIES = 500_000
HELD_OUT_PLIES = 20_000
LEAST_RECENT_BYTES = 1 << 21
HINDSIGHT = 0.6  # how much of a position's value comes from the next position's, rather than from its own search
LEAST_HORIZON, HORIZON_SHARE = 6, 0.05  # the tree search's values look back so many plies, or this share of the game


def hindsight(search: str, length: int) -> float:
    """The lambda of TD(lambda). The dice games' values need none."""
    return {"alphabeta": HINDSIGHT, "gumbel": 1 - 1 / max(LEAST_HORIZON, HORIZON_SHARE * length)}.get(search, 0)


def unpack(spec: str, search: str, records: Sequence[Record]) -> Games:
    lengths = np.array([record.length for record in records], np.int64)
    results = np.array([record.result for record in records], np.int64)
    games = Games(spec, search, np.empty(lengths.sum(), PLY), lengths, results, [record.setup for record in records])
    teams = new_game(spec).teams
    for record, start in zip(records, games.starts.tolist(), strict=True):
        plies = games.plies[start : start + record.length]
        try:
            codec.decode(record.plies, teams, plies)
        except ValueError:
            raise InputError(f"a file of the corpus names the game {spec}, and holds another") from None
        codec.look_back(plies, hindsight(search, record.length))
    return games


def recent(shards: Sequence[Shard]) -> list[Shard]:
    """The files of the networks that played last, as many as hold half of the games: older games are weaker."""
    networks: dict[str, int] = defaultdict(int)
    for shard in sorted(shards, key=lambda shard: -shard.changed):
        networks[shard.header.network] += shard.end
    wanted, kept = max(sum(networks.values()) / 2, LEAST_RECENT_BYTES), set()
    for network, size in networks.items():
        if wanted > 0:
            kept.add(network)
        wanted -= size
    return [shard for shard in shards if shard.header.network in kept]


def windows(shards: Iterable[Shard], rng: Random, held_out: bool = False) -> Iterator[list[Games]]:
    """Each game once: those that are held out, or all the others."""
    blocks = [(shard, start) for shard in shards for start in range(0, shard.end, BLOCK_BYTES)]
    rng.shuffle(blocks)
    while blocks:
        found: defaultdict[tuple[str, str], list[Record]] = defaultdict(list)
        room = HELD_OUT_PLIES if held_out else WINDOW_PLIES
        while blocks and room > 0:
            shard, start = blocks.pop()
            for record in shard.records(start, start + BLOCK_BYTES):
                if record.is_held_out == held_out and record.positions:
                    found[shard.header.spec, shard.header.search].append(record)
                    room -= record.length
        if found:
            yield [unpack(*kind, records) for kind, records in found.items()]


def epochs(shards: Sequence[Shard], rng: Random) -> Iterator[list[Games]]:
    """One pass over the games after another; none if there are none."""
    is_empty = False
    while not is_empty:
        is_empty = True
        for window in windows(shards, rng):
            is_empty = False
            yield window
