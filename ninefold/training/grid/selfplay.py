"""Games of the general grid's tree search against itself."""

from collections.abc import Iterator
from random import Random

import numpy as np

from cython_core import PLAYING, load
from cython_core.weights import Weights
from engine.grid.spec import parse_spec
from ninefold.training.games import PLY, Episode, look_back

MEMORY_PER_NODE = 4096  # bytes
MAX_PLIES = 4096
RANDOM_ROUNDS = 4  # at most, at the start
LEAST_HORIZON, HORIZON_SHARE = 6, 0.05  # a value looks back from about so many plies on, or this share of the game


def play(weights: Weights, text: str, nodes: int, rng: Random) -> Iterator[Episode]:
    spec, core = parse_spec(text), load("grid")
    search = core.SelfPlay(bytearray(max(nodes, 128) * MEMORY_PER_NODE), prior_flattening=0)
    plies = np.zeros(min(spec.cells, MAX_PLIES), PLY)
    while True:
        position = core.Position(spec)
        position.set_network(weights)
        opening = rng.randint(0, min(RANDOM_ROUNDS * spec.teams, spec.cells // 8))
        plies[:opening] = 0
        for ply in plies[:opening]:
            if position.result == PLAYING:
                ply["turn"], ply["move"] = position.turn, position.random_move(rng.getrandbits(64))
                position.play(int(ply["move"]))
        count, result = search.play(position, plies[opening:], nodes, rng.getrandbits(64))
        if count:
            game = plies[: opening + count].copy()
            look_back(game, 1 - 1 / max(LEAST_HORIZON, HORIZON_SHARE * count))
            yield Episode(game, result)
