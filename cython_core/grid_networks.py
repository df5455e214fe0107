"""Which network judges a spec, and what it is told about that spec."""

from functools import lru_cache
from math import log2, prod
from typing import Any

from cython_core import load
from cython_core.weights import Array, Weights, shipped

CONDITIONS = 32  # as in grid/network.pxi
MAX_SIBLINGS = 64  # as in grid/shape.pxi
SPECIALISTS = {
    "S3 N3": "meta",
    "S3 N2 D3": "ultimate-cube",
    "L3 S4 N2": "l3-s4-n2",
    "L3 S4 N2 T3": "l3-s4-n2-t3",
    "L4 S9 N1 T4": "l4-s9-t4",
}
"""The shipped networks that were trained for one spec."""


def count_lines(spec: Any) -> int:
    """In one block."""
    return int((3 * spec.side - 2 * spec.length + 2) ** spec.dimensions - spec.side**spec.dimensions) // 2


def untouched_weight(spec: Any) -> float:
    """What an untouched line counts for in a move's inputs, so that an average cell's add up to 2 on any board."""
    return float(2 * spec.children / (count_lines(spec) * spec.length))


def conditions(spec: Any, level: int) -> list[float]:
    """Most are steps, so that a spec beyond those that were learnt is taken for the nearest of them."""

    def steps(value: int, *edges: int) -> list[float]:
        return [value >= edge for edge in edges]

    numbers = [
        1.0,
        *steps(level, 1, 2),
        *steps(spec.depth - level, 2, 3, 4),
        *steps(spec.depth, 2, 3, 4),
        *steps(spec.length, 3, 4, 5, 6),
        *steps(spec.side - spec.length, 1, 2, 4),
        *steps(spec.dimensions, 3, 4),
        *steps(spec.teams, 3, 4),
        spec.depth > 2 and spec.free == "nearest",
        spec.depth > 2 and spec.send == "mirror",
        spec.length < spec.side and spec.is_exact,
        spec.tiebreak == "count",
        min(log2(count_lines(spec)), 10) / 4,
        min(log2(spec.children), 10) / 4,
    ]
    return [float(number) for number in numbers] + [0.0] * (CONDITIONS - len(numbers))


def is_large(spec: Any) -> bool:
    """Its blocks are too wide to tell where their cells lead, or its lines so long and deep that chances are tiny."""
    return bool((spec.depth > 1 and spec.children > MAX_SIBLINGS) or (spec.depth > 2 and spec.length > 3))


def shipped_for(spec: Any) -> Weights:
    """Two sorts of game play so differently that each needs a network of its own."""
    general = "l2" if spec.length == 2 else "large" if is_large(spec) else "default"
    return shipped(SPECIALISTS.get(str(spec), general))


def arrays_of(weights: Weights) -> dict[str, Array]:
    """A file of version 1 has no draw head, and gets one of zeros."""
    shape = load("grid").SHAPES["draw_out"]
    return {"draw_out": Array("F32", shape, bytes(4 * prod(shape)))} | weights.arrays


@lru_cache(maxsize=8)
def network_for(spec: Any, weights: Weights | None) -> Any:
    """The core's Network for an engine.grid.spec.GridSpec: from these weights, or else from the shipped ones."""
    arrays = {name: array.data for name, array in arrays_of(weights or shipped_for(spec)).items()}
    levels = [conditions(spec, level) for level in range(spec.depth)]
    return load("grid").Network(arrays, levels, untouched_weight(spec), spec.length, spec.teams)
