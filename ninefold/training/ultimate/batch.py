"""Positions as the network reads them, under a symmetry of the board."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from cython_core import load

Indices = NDArray[np.intp]
Floats = NDArray[np.float32]

PATTERNS, CANDIDATES, TARGET, THREATS = slice(0, 9), slice(9, 18), 18, slice(19, 21)
FREE = 9
DRAWN = 2

SQUARE = np.arange(9).reshape(3, 3)
SYMMETRIES = [np.rot90(square, turns).ravel() for square in (SQUARE, SQUARE.T) for turns in range(4)]
"""Under a symmetry, square i shows what stood on square symmetry[i]."""
BITS = np.arange(512)[:, None] >> np.arange(9) & 1


@dataclass
class Minibatch:
    patterns: Indices  # [position, slot]: the nine blocks, then the target block
    flags: Floats  # the target as one of ten, then the 18 line threats
    candidates: Floats  # [position, move]: 1 or 0
    moves: Indices


@cache
def pattern_images() -> Indices:
    """[symmetry, pattern]: the pattern that it becomes."""
    kernel = load("ultimate")
    cells = np.arange(3**9)[:, None] // 3 ** np.arange(9) % 3
    masks = [((cells == team) << np.arange(9)).sum(axis=1).tolist() for team in (1, 2)]
    patterns = np.array([kernel.pattern_of(own, other) for own, other in zip(*masks, strict=True)])
    images = np.zeros((len(SYMMETRIES), len(kernel.signatures())), np.intp)
    for image, symmetry in zip(images, SYMMETRIES, strict=True):
        moved = patterns[cells[:, symmetry] @ 3 ** np.arange(9)]
        image[patterns ^ 1] = moved ^ 1  # a pattern that is its own opposite has a twin that only `o` sees
        image[patterns] = moved
    return images


def make_batch(records: NDArray[np.uint16], moves: NDArray[np.uint16], symmetry: int) -> Minibatch:
    """`records` has the numbers of `Position.inputs` for each position."""
    source = SYMMETRIES[symmetry]
    goes_to = np.append(np.argsort(source), FREE)
    bits = BITS[:, source].astype(np.float32)
    count = len(records)
    targets = goes_to[records[:, TARGET]]
    patterns = np.full((count, 10), DRAWN, np.intp)
    patterns[:, :9] = pattern_images()[symmetry].take(records[:, PATTERNS][:, source])
    patterns[:, 9] = patterns[np.arange(count), targets]
    threats = bits.take(records[:, THREATS], axis=0).reshape(count, 18)
    return Minibatch(
        patterns=patterns,
        flags=np.hstack([np.eye(10, dtype=np.float32)[targets], threats]),
        candidates=bits.take(records[:, CANDIDATES][:, source], axis=0).reshape(count, 81),
        moves=9 * goes_to[moves // 9] + goes_to[moves % 9],
    )
