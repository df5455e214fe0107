"""Triumph's games for training: the network plays itself with no search, and learns by temporal differences."""

from collections.abc import Iterator
from random import Random
from typing import Any

from cython_core import PLAYING, load
from cython_core.weights import Weights
from engine.dice import ROLLS
from engine.game import Game
from engine.networks import compiled
from engine.triumph.game import TriumphGame
from engine.triumph.notation import LOCK, SIDE, Setup, format_fen
from engine.triumph.spec import parse_spec
from ninefold.training.dice.games import episode_of
from ninefold.training.games import Episode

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


def play_game(game: Game, position: Any, rng: Random) -> Episode:
    """Each position before a roll, with the mover's score to learn.

    A temporal difference is taken over all six rolls, each with its best action, so the lessons hold no luck.
    """
    steps: list[tuple[int, float, float, bool]] = []
    while position.result == PLAYING and len(steps) < MAX_TURNS:
        static, lookahead = position.expected_scores()[position.turn], position.lookahead()
        if static == lookahead == 0.5:  # neither team has a line left
            break
        roll, explores = rng.randrange(len(ROLLS)), rng.random() < EXPLORATION
        steps.append((position.turn, static, lookahead, explores))
        position.play(thrown := ROLLS[f"r{roll + 1}"])
        position.play(action := rng.choice(position.moves()) if explores else position.likeliest())
        game.play_all([thrown, action])
    lessons, surprise = [], 0.0  # for x
    for turn, static, lookahead, explores in reversed(steps):
        sign = 1 - 2 * turn
        score = lookahead + (0 if explores else TRACE * sign * surprise)
        surprise = sign * (score - static)
        lessons.append((turn, min(max(score, 0), 1)))
    return episode_of(game, {2 * number: lesson for number, lesson in enumerate(reversed(lessons))})


def play(weights: Weights, text: str, _nodes: int, rng: Random) -> Iterator[Episode]:
    kernel, spec = load("triumph"), parse_spec(text)
    while True:
        setup = opening(rng)
        position = kernel.Position(spec, *setup, compiled(weights))
        if position.result == PLAYING:
            episode = play_game(TriumphGame(spec, format_fen(setup)), position, rng)
            if len(episode.plies):
                yield episode
