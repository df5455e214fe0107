"""One worker's share of self-play. It needs no PyTorch."""

from contextlib import ExitStack, closing
from pathlib import Path
from random import Random
from time import monotonic, thread_time
from typing import NamedTuple

from cython_core.weights import Weights
from engine.registry import new_game
from ninefold.training.corpus import Header, ShardWriter, pack
from ninefold.training.kinds import KINDS, player_of


class Lot(NamedTuple):
    """Games as a corpus keeps them."""

    header: Header
    data: bytes
    games: int
    positions: int


def self_play(
    weights: Weights, spec: str, nodes: int, seconds: float, seed: int, keep: tuple[Path, str] | None = None
) -> Lot:
    """At least one game, and more until the time is up. `keep` is a folder and a run's name: each game is written
    there as soon as it ends."""
    header, teams = Header(spec, weights.checksum(), KINDS[weights.kind].search, nodes), new_game(spec).teams
    end, clock, records, positions = monotonic() + seconds, thread_time(), [], 0
    with ExitStack() as stack:
        writer = keep and stack.enter_context(closing(ShardWriter(*keep, header)))
        for episode in player_of(weights.kind)(weights, spec, nodes, Random(seed)):
            before, clock = clock, thread_time()
            records.append(pack(episode, teams, clock - before))
            positions += int(episode.plies["searched"].sum())
            if writer:
                writer.append(records[-1])
            if monotonic() >= end:
                break
    return Lot(header, b"".join(records), len(records), positions)
