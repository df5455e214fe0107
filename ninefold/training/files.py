"""The positions that `--data` keeps. docs/training.md describes the arrays."""

import io
from pathlib import Path
from typing import Any

import numpy as np

from cython_core import PLAYING
from engine.game import scores_of
from engine.grid.game import GridGame
from engine.grid.notation import as_flat
from engine.grid.spec import GridSpec
from engine.registry import new_game
from ninefold.files.whole import write_file
from ninefold.training.games import Games

DATA_VERSION = 1
MAX_DATA_CELLS = 4096


def grid_arrays(spec: GridSpec, games: Games) -> dict[str, Any]:
    flat = as_flat(spec)
    cell_of = np.array([flat.index_of(spec.point(move)) for move in range(spec.cells)], np.int16)
    cells, plies = cell_of[games.plies["move"]], games.plies[games.lessons]
    boards, last = [], np.roll(cells, 1)
    last[games.starts] = -1
    for start, length in zip(games.starts, games.lengths, strict=True):
        game = slice(start, start + length)
        made_at, owner = np.full(spec.cells, length), np.zeros(spec.cells, np.int8)
        made_at[cells[game]], owner[cells[game]] = np.arange(length), games.plies["turn"][game]
        boards.append(np.where(made_at < np.flatnonzero(games.plies["searched"][game])[:, None], owner, np.int8(-1)))
    return {
        "board": np.concatenate(boards).reshape(-1, *[spec.width] * spec.dimensions),
        "last": last[games.lessons],
        "move": cells[games.lessons],
        "policy_cells": np.where(plies["policy"] > 0, cell_of[plies["policy_moves"]], np.int16(-1)),
        "policy": plies["policy"],
    }


def keep_games(path: Path, games: Games) -> None:
    start, plies = new_game(games.spec), games.plies[games.lessons]
    game = np.repeat(np.arange(len(games.lengths)), games.lengths)[games.lessons]
    unknown = [np.nan] * start.teams
    results = [unknown if result == PLAYING else scores_of(result, start.teams) for result in games.results]
    arrays: dict[str, Any] = {"version": DATA_VERSION, "spec": games.spec, "game": game, "turn": plies["turn"]}
    arrays |= {"value": plies["values"][:, : start.teams], "result": np.array(results, np.float32)[game]}
    if isinstance(start, GridGame):
        arrays |= grid_arrays(start.spec, games)
    else:
        arrays |= {"deal": np.array(games.deals)[game], "fen": np.array(games.fens), "inputs": games.inputs}
    np.savez_compressed(stream := io.BytesIO(), **arrays)
    write_file(path, stream.getvalue())
