"""A fixed workload whose node count changes only when a search does."""

from time import perf_counter

from cython_core.job import Job
from engine.events import Counted, Info, Listener
from engine.jobs import Stop, run
from engine.memory import allocate
from engine.registry import new_game

HASH = 1
WORKLOAD = (  # spec, moves, search, depth
    ("ultimate", "4,4 3,3 1,1 4,5", "alphabeta", 10),
    ("codingame", "4,4 5,3 7,1 3,4 2,4", "alphabeta", 10),
    ("ultimate", "4,4", "playouts", 5),
    ("gomoku", "7,7 8,8 6,8 8,6", "alphabeta", 4),
    ("qubic", "0,0,0 1,1,1 3,3,0", "alphabeta", 5),
    ("meta", "13,13 12,12", "tree", 4),
    ("ultimate T3", "4,4", "tree", 5),
    ("triumph", "r3 1,1 r5", "auto", 2),
    ("S16 N4 D4", "", "tree", 1),
)


def bench(stop: Stop, listener: Listener) -> Counted | None:
    """None if stopped."""
    nodes, started = 0, perf_counter()
    for spec, moves, method, depth in WORKLOAD:
        game = new_game(spec)
        game.play_words(moves.split())
        searcher = game.searcher(method, allocate(HASH))
        job = Job(stop.flag, max_depth=depth)
        searcher.start(game.kernel()[1], job)
        run(searcher, job)
        if stop.is_set():
            return None
        nodes += job.nodes
        listener(Info(nodes, perf_counter() - started))
    return Counted(nodes, perf_counter() - started)
