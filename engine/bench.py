"""A fixed workload whose node count changes only when a search or a solver does."""

from time import perf_counter
from typing import NamedTuple

from cython_core.job import Job
from engine.events import Counted, Info, Listener
from engine.jobs import Stop, run
from engine.memory import allocate
from engine.registry import new_game

HASH = 1
SOLVE = "solve"


class Work(NamedTuple):
    spec: str
    moves: str
    method: str
    """A value of the option `Search`, or SOLVE."""
    depth: int = 0
    fen: str | None = None


WORKLOAD = (
    Work("ultimate", "4,4 3,3 1,1 4,5", "alphabeta", 10),
    Work("codingame", "4,4 5,3 7,1 3,4 2,4", "alphabeta", 10),
    Work("ultimate", "4,4", "playouts", 5),
    Work("gomoku", "7,7 8,8 6,8 8,6", "alphabeta", 8),
    Work("renju", "7,7 8,8 6,8 8,6 8,7 6,7 9,6", "alphabeta", 9),
    Work("qubic", "0,0,0 1,1,1 3,3,0", "alphabeta", 7),
    Work("L3 S4 N2", "5,5 6,6", "alphabeta", 4),
    Work("meta", "13,13 12,12", "tree", 4),
    Work("ultimate T3", "4,4", "tree", 5),
    Work("S16 N4 D4", "", "tree", 1),
    Work("triumph", "r3 1,1 r5", "auto", 2),
    Work("tachon x=4,6,8,8,8,8,8 o=5,7,7,7,8,8,8 kill=lost", "r2", "auto", 2),
    Work("L4 S5", "2,2", SOLVE),
    Work("gomoku", "7,7 0,14 8,6 0,0", SOLVE),
    Work("S2 N2", "", SOLVE),
    Work("ultimate", "", SOLVE, fen="1o3xxo1/2xoooo1o/2o1xooo1/x1x1xx1xo/ox1x3o1/xooo2x2/1xxox2xx/ooxx2x2/1o7 x 1,8"),
    Work("tachon x=2,3,4,4 o=3,3,3,4 wasted=erase", "", SOLVE),
)


def bench(stop: Stop, listener: Listener) -> Counted | None:
    """None if stopped."""
    nodes, started = 0, perf_counter()
    for spec, moves, method, depth, fen in WORKLOAD:
        game = new_game(spec).restarted(fen)
        game.play_words(moves.split())
        task = game.solver(allocate(HASH)) if method == SOLVE else game.searcher(method, allocate(HASH))
        job = Job(stop.flag, max_depth=depth)
        task.start(game.kernel()[1], job)
        run(task, job)
        if stop.is_set():
            return None
        nodes += job.nodes
        listener(Info(nodes, perf_counter() - started))
    return Counted(nodes, perf_counter() - started)
