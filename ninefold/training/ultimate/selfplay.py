"""Games of the Ultimate kernel against itself."""

from collections.abc import Iterator
from random import Random

import numpy as np

from cython_core import load
from cython_core.weights import Weights
from engine.grid.spec import parse_spec
from engine.networks import compiled
from ninefold.training.games import PLY, Episode

TABLE_BYTES = 1 << 19
RANDOM_OPENING = (1, 10)  # moves, at least and at most
EXPLORATION = 0.06
MARGIN = 12  # centipawns


def play(weights: Weights, text: str, nodes: int, rng: Random) -> Iterator[Episode]:
    kernel, spec = load("ultimate"), parse_spec(text)
    network, search = compiled(weights), kernel.SelfPlay(bytearray(TABLE_BYTES), EXPLORATION, MARGIN, 0)
    while True:
        position, plies = kernel.Position(spec, network=network), np.zeros(spec.cells, PLY)
        opening = rng.randint(*RANDOM_OPENING)
        for ply in range(opening):
            plies["move"][ply] = move = position.random_move(rng.getrandbits(64))
            position.play(move)
        count, result = search.play(position, plies[opening:], nodes, rng.getrandbits(64))
        yield Episode(plies[: opening + count], result)
