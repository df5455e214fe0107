"""Games of the engine against itself, as training records."""

import random
from typing import Any

import numpy as np

from cython_core import PLAYING, load
from engine.grid.spec import parse_spec
from tools.tasks import finished
from tools.ultimate.records import CERTAIN, RECORD_LENGTH, Records

TABLE_BYTES = 1 << 19
RANDOM_OPENING = (1, 10)  # moves, at least and at most
EXPLORATION = 0.06  # the share of later moves that the search does not choose
HINDSIGHT = 0.65  # how much of a position's label comes from the next position's, rather than from its own search


def stray(position: Any, rng: random.Random) -> int:
    """A move that the search would look at: the network must value those too."""
    odds = position.odds()
    return int(rng.choices(list(odds), [weight**0.4 for weight in odds.values()])[0])


def play_game(position: Any, search: Any, nodes: int, rng: random.Random) -> list[bytes]:
    for _ in range(rng.randint(*RANDOM_OPENING)):
        position.play(stray(position, rng))
    searched = []
    while position.result == PLAYING and position.winning_move() is None:
        score, mate, (best, *_) = finished(search, position, max_nodes=nodes).lines()[0]
        move = stray(position, rng) if rng.random() < EXPLORATION else best
        searched.append((position.inputs(), best, score, move == best and mate is None))
        position.play(move)

    records = []
    label = 1 - searched[-1][2]
    for inputs, best, score, follows in reversed(searched):
        label = score + HINDSIGHT * (1 - label - score) if follows else score
        records.append(inputs + (best | round(label * CERTAIN) << 16).to_bytes(4, "little"))
    return records


def play_games(weights: bytes, tiebreak: str, games: int, nodes: int, seed: int) -> Records:
    kernel = load("ultimate")
    network = kernel.Network(weights)
    search = kernel.AlphaBeta(bytearray(TABLE_BYTES))
    spec = parse_spec(f"ultimate tiebreak={tiebreak}")
    rng = random.Random(seed)
    records = []
    for _ in range(games):
        position = kernel.Position(spec, network=network)
        records += play_game(position, search, nodes, rng)
    return np.frombuffer(b"".join(records), "<u2").reshape(-1, RECORD_LENGTH)
