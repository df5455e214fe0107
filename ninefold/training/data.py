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
from ninefold.training.corpus import read_records
from ninefold.training.dice.games import dice_positions
from ninefold.training.games import GAP_UNIT, MAX_RANKED, Games
from ninefold.training.selfplay import Lot
from ninefold.training.shuffle import unpack

DATA_VERSION = 1
MAX_DATA_CELLS = 4096


def games_in(lot: Lot) -> Games:
    return unpack(lot.header.spec, lot.header.search, list(read_records(io.BytesIO(lot.data), 0, len(lot.data))))


def grid_arrays(spec: GridSpec, games: Games) -> dict[str, Any]:
    flat = as_flat(spec)
    cell_of = np.array([flat.index_of(spec.point(move)) for move in range(spec.cells)], np.int16)
    cells, plies = cell_of[games.plies["move"]], games.plies[games.positions]
    turns = ((np.arange(len(cells)) - games.starts.repeat(games.lengths)) % spec.teams).astype(np.uint8)
    boards, last = [], np.roll(cells, 1)
    last[games.starts] = -1
    for start, length in zip(games.starts, games.lengths, strict=True):
        game = slice(start, start + length)
        made_at, owner = np.full(spec.cells, length), np.zeros(spec.cells, np.int8)
        made_at[cells[game]], owner[cells[game]] = np.arange(length), turns[game]
        boards.append(np.where(made_at < np.flatnonzero(games.plies["searched"][game])[:, None], owner, np.int8(-1)))
    listed = (
        np.arange(MAX_RANKED) < np.minimum(plies["count"], 1 if games.search == "alphabeta" else MAX_RANKED)[:, None]
    )
    odds = np.exp(plies["gaps"] / np.float32(-GAP_UNIT)) * listed
    return {
        "turn": turns[games.positions],
        "board": np.concatenate(boards).reshape(-1, *[spec.width] * spec.dimensions),
        "last": last[games.positions],
        "move": cells[games.positions],
        "policy_cells": np.where(listed, cell_of[plies["ranked"]], np.int16(-1)),
        "policy": odds / odds.sum(1, keepdims=True).clip(1),
    }


def dice_arrays(games: Games) -> dict[str, Any]:
    found = [(str(game.spec), game.fen(), game.turn, game.core.inputs()) for game in dice_positions(games)]
    deals, fens, turns, inputs = zip(*found, strict=True)
    rows = np.frombuffer(b"".join(inputs), np.uint16).reshape(len(found), -1)
    return {"turn": np.array(turns, np.uint8), "deal": np.array(deals), "fen": np.array(fens), "inputs": rows}


def keep_arrays(path: Path, lot: Lot) -> None:
    games = games_in(lot)
    start, game = new_game(games.spec), games.sample(games.positions).games
    unknown = [np.nan] * start.teams
    results = [unknown if result == PLAYING else scores_of(result, start.teams) for result in games.results]
    arrays: dict[str, Any] = {"version": DATA_VERSION, "spec": games.spec, "game": game}
    arrays["value"] = games.plies["values"][games.positions, : start.teams]
    arrays["result"] = np.array(results, np.float32)[game]
    arrays |= grid_arrays(start.spec, games) if isinstance(start, GridGame) else dice_arrays(games)
    np.savez_compressed(stream := io.BytesIO(), **arrays)
    write_file(path, stream.getvalue())
