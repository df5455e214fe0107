"""Games of the flat kernel against itself."""

from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

from cython_core import DRAW, PLAYING, load
from cython_core.job import Job
from cython_core.weights import Weights
from engine.grid.spec import GridSpec, parse_spec
from engine.networks import compiled
from engine.openings import scatter
from ninefold.training.games import PLY, Episode

TABLE_BYTES = 1 << 20
MAX_MOVES = 200
CUT_SHORT, LEAST_CUT = 0.75, 100  # the share of games that stop at half the board: the rest of a draw teaches little
MAX_OPENING = 12
OPENINGS_DRAWN, OPENING_NODES = (1, 4, 8, 8), 150
EXPLORATION = 0.05
MARGIN = 30  # centipawns
NEAR_WIN = 7  # plies
DRAWN_WITHIN = 0.1  # of an even score, for a game that is stopped


def draw_opening(spec: GridSpec, position: Any, search: Any, rng: Random) -> list[int]:
    """The most even of a few. Lopsided ones make short games, which teach nothing of the long ones."""

    def lead(opening: list[int]) -> float:
        made, score = 0, 2.0
        while made < len(opening) and position.is_legal(opening[made]):
            position.play(opening[made])
            made += 1
        if made == len(opening) and position.result == PLAYING:
            search.start(position, Job(bytearray(1), max_nodes=OPENING_NODES))
            search.run(0)
            score = search.lines()[0][0]
        for _ in range(made):
            position.undo()
        return abs(score - 0.5)

    longest = min(rng.choice((7, 7, MAX_OPENING)), spec.cells // 4)
    drawn = [scatter(spec, rng.randint(min(2, longest), longest), rng) for _ in range(rng.choice(OPENINGS_DRAWN))]
    return min([*drawn, drawn[0][:1]], key=lambda opening: lead(opening) + (len(opening) == 1))


def play(weights: Weights, text: str, nodes: int, rng: Random) -> Iterator[Episode]:
    kernel, spec = load("flat"), parse_spec(text)
    search = kernel.SelfPlay(bytearray(TABLE_BYTES), EXPLORATION, MARGIN, NEAR_WIN)
    while True:
        most = min(max(spec.cells // 2, LEAST_CUT), MAX_MOVES) if rng.random() < CUT_SHORT else MAX_MOVES
        position, plies = kernel.Position(spec, weights=compiled(weights)), np.zeros(most, PLY)
        opening = draw_opening(spec, position, search, rng)
        position.play_all(opening)
        plies["move"][: len(opening)] = opening
        count, result = search.play(position, plies[len(opening) :], nodes, rng.getrandbits(64))
        game = plies[: len(opening) + count]
        if result == PLAYING and abs(game["values"][game["searched"] > 0][-1:, 0] - 0.5).sum() < DRAWN_WITHIN:
            result = DRAW
        yield Episode(game, result)
