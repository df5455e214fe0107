"""Searching and solving in this process."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

from engine.errors import InputError, MoveError
from engine.events import Solved
from engine.jobs import Stop, deep_stacks
from engine.limits import Limits
from engine.options import find_option
from engine.session import Session
from ninefold.library.game import Game

MAX_SECONDS, MAX_NODES, MAX_DEPTH = 10**7, 2**63 - 1, 10**6

Options = Mapping[str, str | int | bool]
"""By the names of the engine's options, such as `Hash`, `Threads` and `Level`."""
Answer = TypeVar("Answer")


class Line(NamedTuple):
    moves: list[str]
    """A move, and the play that is expected after it."""
    value: float
    """The mover's expected score, from 0 to 1."""
    mate: int | None
    """The mover's moves to a proven win, or negative to a loss."""


class Analysis(NamedTuple):
    move: str
    value: float | None
    """The best line's; None where there is no line."""
    lines: list[Line]
    """Best first. There is none for a roll, or from an engine that gives no value."""


class Solution(NamedTuple):
    value: float
    """The mover's score under best play."""
    move: str | None
    """One that achieves it; None before a roll and in a finished game."""


def search(
    game: Game,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    depth: int | None = None,
    lines: int = 1,
    options: Options | None = None,
) -> Analysis:
    """The best move within the first limit that is reached, or in one second. Before a roll it throws the die."""
    check_limits(game, seconds, nodes, depth)
    session = _session(game, {"MultiPV": lines, **(options or {})})
    limits = Limits(None if seconds is None else 1000 * seconds, nodes, depth)
    best, spell = _interruptibly(lambda stop: session.search(limits, stop)), game.inner.spell
    assert best.move is not None
    ranked = [Line(list(map(spell, line.moves)), line.value, line.mate) for line in best.lines]
    return Analysis(spell(best.move), ranked[0].value if ranked else None, ranked)


def solve(game: Game, *, seconds: float | None = None, options: Options | None = None) -> Solution | None:
    """The proven value of a game of two teams; None if the time or `Hash` is not enough."""
    _check_seconds(seconds)
    session = _session(game, options or {})
    answer = _interruptibly(lambda stop: session.solve(None if seconds is None else 1000 * seconds, stop))
    if not isinstance(answer, Solved):
        return None
    return Solution(answer.value, None if answer.move is None else game.inner.spell(answer.move))


def check_limits(game: Game, seconds: float | None, nodes: int | None, depth: int | None) -> None:
    if game.over:
        raise MoveError("there is no move to make: the game is over")
    _check_seconds(seconds)
    for name, value, most in (("nodes", nodes, MAX_NODES), ("depth", depth, MAX_DEPTH)):
        if value is not None and not (1 <= value <= most and value == int(value)):
            raise InputError(f"{name} must be a whole number from 1 to {most}, not {value}")


def _check_seconds(seconds: float | None) -> None:
    if seconds is not None and not 0 < seconds <= MAX_SECONDS:
        raise InputError(f"seconds must be above 0 and at most {MAX_SECONDS:,}, not {seconds}")


def spelt(value: object) -> str:
    """An option's value as the protocol has it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def _session(game: Game, options: Options) -> Session:
    session = Session()
    for name, value in options.items():
        if find_option(name).name == "Game":
            raise InputError("the game is not an option here: it is the first argument")
        session.set_option(name, spelt(value))
    session.game = game.inner.copy()
    return session


def _interruptibly(job: Callable[[Stop], Answer]) -> Answer:
    """On a thread whose stack is deep enough, while this one is free to take a Ctrl-C."""
    stop = Stop()
    with ThreadPoolExecutor(1) as pool:
        try:
            with deep_stacks():
                future = pool.submit(job, stop)
            return future.result()
        finally:
            stop.set()
