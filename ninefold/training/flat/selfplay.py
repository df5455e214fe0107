"""Games of the flat kernel against itself."""

from collections.abc import Iterator
from random import Random
from typing import Any

from cython_core import PLAYING, load
from cython_core.weights import Weights
from engine.grid.spec import GridSpec, parse_spec
from engine.openings import scatter
from ninefold.training.games import Episode, Scribe
from ninefold.training.tasks import finished

TABLE_BYTES = 2 << 20
MAX_MOVES = 160
MAX_OPENING = 12
OPENINGS_DRAWN, OPENING_NODES = (1, 4, 8), 200
SLIPS = 0.05  # of moves are not the search's choice, because most positions inside a search follow a poor move
SLIPS_AMONG = 12
HINDSIGHT = 0.6
NEAR_WIN = 7  # plies


def draw_opening(spec: GridSpec, position: Any, search: Any, rng: Random) -> list[int]:
    """The most even of a few. Lopsided ones make short games, which teach nothing of the long ones."""

    def lead(opening: list[int]) -> float:
        made = 0
        while made < len(opening) and position.result == PLAYING and position.is_legal(opening[made]):
            position.play(opening[made])
            made += 1
        is_sound = made == len(opening) and position.result == PLAYING
        score = finished(search, position, max_nodes=OPENING_NODES).lines()[0][0] if is_sound else 2
        for _ in range(made):
            position.undo()
        return abs(float(score) - 0.5)

    longest = min(rng.choice((7, 7, MAX_OPENING)), spec.cells // 4)
    drawn = [scatter(spec, rng.randint(min(2, longest), longest), rng) for _ in range(rng.choice(OPENINGS_DRAWN))]
    return min([*drawn, drawn[0][:1]], key=lambda opening: lead(opening) + (len(opening) == 1))


def play_game(position: Any, opening: list[int], search: Any, nodes: int, rng: Random) -> Episode:
    """It stops when a win is near and proven."""
    scribe = Scribe()
    for move in opening:
        scribe.note(position.turn, move)
        position.play(move)
    search.clear()
    for _ in range(MAX_MOVES):
        if position.result != PLAYING:
            break
        score, plies, (best, *_) = finished(search, position, max_nodes=nodes).lines()[0]
        move = best
        if plies is None and rng.random() < (SLIPS if score < 0.85 else 4 * SLIPS):
            others = finished(search, position, max_nodes=nodes, multipv=SLIPS_AMONG, max_depth=1).lines()
            move = rng.choice(others)[2][0]
        scribe.note(position.turn, move, score, best)
        if plies is not None and 0 < plies <= NEAR_WIN:
            return Episode(scribe.plies(HINDSIGHT), position.turn)
        position.play(move)
    return Episode(scribe.plies(HINDSIGHT), position.result)


def play(weights: Weights, text: str, nodes: int, rng: Random) -> Iterator[Episode]:
    kernel, spec = load("flat"), parse_spec(text)
    search = kernel.AlphaBeta(bytearray(TABLE_BYTES))
    while True:
        position = kernel.Position(spec, weights=weights.packed)
        yield play_game(position, draw_opening(spec, position, search, rng), search, nodes, rng)
