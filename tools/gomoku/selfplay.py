"""Games of the flat kernel against itself, with what each search found."""

from random import Random
from typing import Any, NamedTuple

from cython_core import DRAW, PLAYING, load
from cython_core.interface import Line
from engine.grid.spec import GridSpec
from tools.openings import scatter
from tools.tasks import finished

MAX_MOVES = 120
SLIPS = 0.06  # of moves are not the search's choice, because most positions inside a search follow a poor move
SLIPS_AMONG = 12


class Lesson(NamedTuple):
    ply: int
    score: float  # for the mover
    best: int  # -1 where every move loses


class Record(NamedTuple):
    moves: list[int]
    lessons: list[Lesson]


class Player:
    """Alpha-beta with a fixed number of nodes, without a session's overheads."""

    def __init__(self, nodes: int, mebibytes: int = 2, **style: int) -> None:
        self.nodes = nodes
        self.searcher = load("flat").AlphaBeta(bytearray(mebibytes << 20), **style)

    def search(self, position: Any, lines: int = 1, depth: int = 0) -> list[Line]:
        finished(self.searcher, position, max_nodes=self.nodes, multipv=lines, max_depth=depth)
        found: list[Line] = self.searcher.lines()
        return found


def look_back(lessons: list[Lesson], slips: set[int], ending: float, memory: float) -> list[Lesson]:
    """Blend into each score the later ones, as far as the next slip (TD(lambda)). `ending` is x's."""
    blended, later = [], ending
    for ply, score, best in reversed(lessons):
        for_x = 1 - score if ply % 2 else score
        later = for_x if ply in slips or score in (0, 1) else memory * later + (1 - memory) * for_x
        blended.append(Lesson(ply, 1 - later if ply % 2 else later, best))
    return blended[::-1]


def play_game(spec: GridSpec, weights: bytes, player: Player, rng: Random, memory: float) -> Record:
    """A game ends when a win is proven."""
    position = load("flat").Position(spec, weights=weights)
    moves = scatter(spec, rng.randint(2, 7), rng)
    position.play_all(moves)
    player.searcher.clear()
    lessons: list[Lesson] = []
    slips: set[int] = set()
    score, mover = 0.5, 0
    while position.result == PLAYING and len(moves) < MAX_MOVES:
        score, plies, line = player.search(position)[0]
        mover, move = position.turn, line[0]
        lessons.append(Lesson(len(moves), score, move if score > 0.002 else -1))
        if plies is not None and 0 < plies <= 7:
            break
        if rng.random() < (SLIPS if score < 0.85 else 4 * SLIPS) and plies is None:
            slips.add(len(moves))
            move = rng.choice(player.search(position, SLIPS_AMONG, depth=1))[2][0]
        moves.append(move)
        position.play(move)
    ending = 0.5 if position.result == DRAW else 1 - score if mover else score
    return Record(moves, look_back(lessons, slips, ending, memory))
