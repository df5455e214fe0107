"""Triumph's games for training: the network plays itself with no search, and learns by temporal differences."""

from collections.abc import Iterator
from random import Random
from typing import Any

from cython_core import PLAYING, load
from cython_core.weights import Weights
from engine.dice import ROLLS
from engine.triumph.notation import LOCK, SIDE, Setup, format_fen
from engine.triumph.spec import parse_spec
from ninefold.training.games import Episode, Scribe

TRACE = 0.93  # the lambda of TD(lambda)
EXPLORATION = 0.04
MAX_TURNS = 70  # a longer game is cut off, or long endings would be most of the lessons


def opening(rng: Random) -> Setup:
    """The start, or more often a random position: `info` must be right wherever a person goes."""
    if rng.random() < 0.4:
        return Setup()
    cells = [rng.randint(1 - LOCK, LOCK - 1) * (rng.random() < 0.7) for _ in range(SIDE**2)]
    for cell in rng.sample(range(SIDE**2), rng.randint(0, 7)):
        cells[cell] = rng.choice((-LOCK, LOCK))
    return Setup(tuple(cells), rng.randrange(2), 0, rng.randint(10, 60))


def play_game(position: Any, rng: Random) -> Episode:
    """Each position before a roll, with the mover's score to learn.

    A temporal difference is taken over all six rolls, each with its best action, so the lessons hold no luck.
    """
    steps: list[tuple[int, float, float, bool]] = []
    inputs, fens = [], []
    while position.result == PLAYING and len(steps) < MAX_TURNS:
        standing, outlook = position.expected_scores()[position.turn], position.lookahead()
        if standing == outlook == 0.5:  # neither team has a line left
            break
        roll, explores = rng.randrange(len(ROLLS)), rng.random() < EXPLORATION
        steps.append((position.turn, standing, outlook, explores))
        inputs.append(position.inputs())
        fens.append(format_fen(Setup(*position.fields())))
        position.play(ROLLS[f"r{roll + 1}"])
        position.play(rng.choice(position.moves()) if explores else position.likeliest())
    lessons, surprise = [], 0.0  # for x
    for turn, standing, outlook, explores in reversed(steps):
        sign = 1 - 2 * turn
        score = outlook + (0 if explores else TRACE * sign * surprise)
        surprise = sign * (score - standing)
        lessons.append((turn, min(max(score, 0), 1)))
    scribe = Scribe()
    for turn, score in reversed(lessons):
        scribe.note(turn, 0, score)
    return Episode(scribe.plies(), position.result, b"".join(inputs), fens)


def play(weights: Weights, text: str, _nodes: int, rng: Random) -> Iterator[Episode]:
    kernel, spec = load("triumph"), parse_spec(text)
    network = kernel.Network(weights.packed)
    while True:
        episode = play_game(kernel.Position(spec, *opening(rng), network), rng)
        if len(episode.plies):
            yield episode._replace(deal=text)
