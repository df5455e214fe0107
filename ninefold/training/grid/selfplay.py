"""Games of the general grid's tree search against itself."""

from collections.abc import Iterator
from random import Random

import numpy as np

from cython_core import PLAYING, load
from cython_core.weights import Weights
from engine.grid.spec import parse_spec
from ninefold.training.games import PLY, Episode

MEMORY_PER_NODE = 4096  # bytes
MAX_PLIES = 4096
RANDOM_ROUNDS = 4  # at most, at the start


def play(weights: Weights, text: str, nodes: int, rng: Random) -> Iterator[Episode]:
    spec, core = parse_spec(text), load("grid")
    search = core.SelfPlay(bytearray(max(nodes, 128) * MEMORY_PER_NODE))
    while True:
        position, plies = core.Position(spec), np.zeros(min(spec.cells, MAX_PLIES), PLY)
        position.set_network(weights)
        opening = rng.randint(0, min(RANDOM_ROUNDS * spec.teams, spec.cells // 8))
        for ply in range(opening):
            if position.result == PLAYING:
                plies["move"][ply] = move = position.random_move(rng.getrandbits(64))
                position.play(move)
        count, result = search.play(position, plies[opening:], nodes, rng.getrandbits(64))
        if count:
            yield Episode(plies[: opening + count], result)
