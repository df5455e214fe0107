"""Running the core's tasks, and the plainest search there is to check them against."""

from cython_core import DRAW, PLAYING
from cython_core.job import Job
from engine.options import METHODS
from engine.session import Session

SEARCHES = [method for method in METHODS if method != "auto"]


def session_for(spec, **options):
    session = Session()
    for name, value in ({"Hash": 2, "Seed": 1, "Game": spec} | options).items():
        session.set_option(name, str(value))
    return session


def finished(task, position, **limits):
    job = Job(bytearray(1), **limits)
    task.start(position, job)
    task.run(0)
    return task


def brute_force(position, known):
    """The mover's score under best play. `known` holds positions by all that is in them, and not by the core's hash."""
    return next((score for score in (1.0, 0.5) if can_score(position, score, known)), 0.0)


def can_score(position, least, known):
    """A yes or a no needs only one good move, where a value needs them all."""
    if position.result != PLAYING:
        return (0.5 if position.result == DRAW else position.result == position.turn) >= least
    key = frozenset(position.decided()), position.area, position.turn, least
    if key not in known:
        known[key] = position.winning_move() is not None
        for move in position.moves():
            if known[key]:
                break
            position.play(move)
            known[key] = not can_score(position, 1.5 - least, known)
            position.undo()
    return known[key]
