"""Positions of Ultimate as arrays. cython_core/ultimate/examples.pxi writes them, each under a random symmetry."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cython_core import load
from engine.grid.spec import parse_spec
from ninefold.training.games import Games, Sample

SLOTS, FLAGS, MOVES = 10, 28, 81
LEFT_OUT = -2
EXAMPLE = np.dtype([("patterns", "u2", SLOTS), ("flags", "u1", FLAGS), ("gaps", "i2", MOVES), ("turn", "u2")])


@cache
def examples_of(spec: str) -> Any:
    core = load("ultimate")
    return core.Examples(core.Position(parse_spec(spec)))


def make_batch(games: Games, sample: Sample, seed: int) -> NDArray[np.void]:
    return np.frombuffer(examples_of(games.spec).table(games.plies, games.located(sample), seed), EXAMPLE)
