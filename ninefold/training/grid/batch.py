"""Positions of a grid as tensors. cython_core/grid/examples.pxi writes the tables, so the trainer holds no rules."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
import torch
from torch import Tensor

from cython_core import load
from cython_core.grid_networks import conditions, untouched_weight
from cython_core.weights import Array, Weights
from engine.grid.spec import GridSpec, parse_spec
from ninefold.training.games import Games, Sample

CHANNELS = 8
MOVE_INPUTS, UNTOUCHED_LINE = 26, 24
UNIT = 1024
CONTEXT = np.dtype([("links", "i4", 4), ("onward", "i2", (4, CHANNELS))])
MOVE = np.dtype([("links", "i4", 4), ("policy", "f4"), ("inputs", "f4", MOVE_INPUTS)])


@dataclass
class Minibatch:
    """A list has one entry for each level, from the whole board down. Teams are in seats that count from the mover."""

    spec: GridSpec
    conditions: Tensor  # [level, condition]
    counts: list[Tensor]  # [block, seat, count]; block 0 is an untouched one
    children: list[Tensor]  # [child, block]: a seat that owns it, `teams` for a draw, or else `teams` + 1 + its block
    contexts: list[Tensor]  # four rows: the parent's context, the parent's block, the step from there, the block
    onward: list[Tensor]  # [context, seat, count]
    areas: Tensor  # two rows: each position's allowed area, as a level and a context
    moves: Tensor  # four rows: each move's position, its block's context, and its target's level and context
    move_inputs: Tensor
    odds: Tensor  # the search's, by move
    values: Tensor  # [position, seat]


@lru_cache(maxsize=64)
def incidence(side: int, length: int, dimensions: int, device: torch.device) -> Tensor:
    """[line, child] of one block: 1 where the line has that child."""
    units = side ** np.arange(dimensions)
    lines = [
        [(np.add(start, np.multiply(step, k)) @ units) for k in range(length)]
        for step in product((-1, 0, 1), repeat=dimensions)
        if step > (0,) * dimensions
        for start in product(range(side), repeat=dimensions)
        if all(0 <= at + (length - 1) * way < side for at, way in zip(start, step, strict=True))
    ]
    return torch.zeros(len(lines), side**dimensions).scatter_(1, torch.tensor(np.array(lines)), 1).to(device)


@lru_cache(maxsize=64)
def examples_of(spec: GridSpec) -> Any:
    core = load("grid")
    position = core.Position(spec)
    blank = {name: Array("F32", shape, np.zeros(shape, "f4").tobytes()) for name, shape in core.SHAPES.items()}
    position.set_network(Weights("grid", (), blank))  # the tables hold nothing that depends on the weights
    return core.Examples(position)


def make_batch(games: Games, sample: Sample, seed: int, device: torch.device) -> Minibatch:
    spec = parse_spec(games.spec)
    counts, children, context_rows, areas, move_rows = examples_of(spec).tables(
        games.plies, games.located(sample), seed
    )

    def tensor(array: np.ndarray, dtype: torch.dtype = torch.float32) -> Tensor:
        return torch.tensor(array, dtype=dtype, device=device).contiguous()

    def columns(data: bytes, width: int) -> Tensor:
        return tensor(np.frombuffer(data, "i4").reshape(-1, width).T, torch.int64)

    contexts = [np.frombuffer(data, CONTEXT) for data in context_rows]
    moves, plies = np.frombuffer(move_rows, MOVE), games.plies[sample.plies]
    inputs = tensor(moves["inputs"])
    inputs[:, UNTOUCHED_LINE] *= untouched_weight(spec)
    seats = (np.frombuffer(areas, "i4")[2::3, None] + np.arange(spec.teams)) % spec.teams
    return Minibatch(
        spec=spec,
        conditions=tensor(np.array([conditions(spec, level) for level in range(spec.depth)])),
        counts=[tensor(np.frombuffer(data, "f4").reshape(-1, spec.teams, CHANNELS)) for data in counts],
        children=[columns(data, spec.children) for data in children],
        contexts=[tensor(rows["links"].T, torch.int64) for rows in contexts],
        onward=[tensor(rows["onward"][:, : spec.teams]) / UNIT for rows in contexts],
        areas=columns(areas, 3)[:2],
        moves=tensor(moves["links"].T, torch.int64),
        move_inputs=inputs,
        odds=tensor(moves["policy"]),
        values=tensor(np.take_along_axis(plies["values"], seats, axis=1)),
    )
