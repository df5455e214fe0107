"""Triumph's games for training: the network plays itself with no search, and learns by temporal differences.

Under pressure an ending may take hundreds of turns, over which those drift. There the exact tables teach instead.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random
from typing import Any, cast

import numpy as np

from cython_core import PLAYING, load
from cython_core.weights import Weights
from engine.dice import ROLLS, thrown
from engine.game import Game
from engine.networks import compiled
from engine.registry import new_game
from engine.triumph.game import TriumphGame
from engine.triumph.notation import LOCK, SIDE, Setup, format_fen
from engine.triumph.spec import parse_spec
from ninefold.training.dice.exact import Oracle
from ninefold.training.dice.games import episode_of
from ninefold.training.games import Episode

TRACE = 0.93  # the lambda of TD(lambda)
EXPLORATION = 0.04
MAX_TURNS = 70  # a longer game is cut off, or long endings would be most of the lessons
OPEN_CELLS, HASH = 4, 64  # of a table, which takes some seconds
GAMES_PER_TABLE, PLIES_PER_WALK = 600, 60
PRESSED = 40  # actions, after which their count makes no difference
COUNTS = [PRESSED] * 600 + [count for count in range(30, 10, -1) for _ in range(150)]  # of one table's games


def opening(rng: Random) -> Setup:
    """The start, or more often a random position: `info` must be right wherever a person goes."""
    if rng.random() < 0.4:
        return Setup()
    cells = [rng.randint(1 - LOCK, LOCK - 1) * (rng.random() < 0.7) for _ in range(SIDE**2)]
    for cell in rng.sample(range(SIDE**2), rng.randint(0, 7)):
        cells[cell] = rng.choice((-LOCK, LOCK))
    return Setup(tuple(cells), rng.randrange(2), 0, rng.randint(10, 60))


def count_open(position: Any) -> int:
    return sum(abs(piece) < LOCK for piece in position.fields()[0])


def play_game(game: Game, position: Any, rng: Random, least_open: int) -> Episode:
    """Each position before a roll, with the mover's score to learn.

    A temporal difference is taken over all six rolls, each with its best action, so the lessons hold no luck.
    The game stops when fewer than `least_open` cells are open.
    """
    steps: list[tuple[int, float, float, bool]] = []
    while position.result == PLAYING and len(steps) < MAX_TURNS and count_open(position) >= least_open:
        static, lookahead = position.expected_scores()[position.turn], position.lookahead()
        if static == lookahead == 0.5:  # neither team has a line left
            break
        roll, explores = rng.randrange(len(ROLLS)), rng.random() < EXPLORATION
        steps.append((position.turn, static, lookahead, explores))
        position.play(throw := ROLLS[f"r{roll + 1}"])
        position.play(action := rng.choice(position.moves()) if explores else position.likeliest())
        game.play_all([throw, action])
    lessons, surprise = [], 0.0  # for x
    for turn, static, lookahead, explores in reversed(steps):
        sign = 1 - 2 * turn
        score = lookahead + (0 if explores else TRACE * sign * surprise)
        surprise = sign * (score - static)
        lessons.append((turn, min(max(score, 0), 1)))
    return episode_of(game, {2 * number: lesson for number, lesson in enumerate(reversed(lessons))})


def endings(spec: str, open_cells: int, rng: Random) -> Iterator[Game]:
    """Random positions in which each team still has a line. Half of them come before pressure would."""
    start, core = new_game(spec), load("triumph").Position
    while True:
        cells = [rng.choice((-LOCK, LOCK)) for _ in range(SIDE**2)]
        hopes = [cells.copy(), cells.copy()]
        for cell in rng.sample(range(SIDE**2), open_cells):
            cells[cell], hopes[0][cell], hopes[1][cell] = rng.randint(-6, 6), LOCK, -LOCK
        if [core(start.spec, *Setup(tuple(board))).result for board in (cells, *hopes)] == [PLAYING, 0, 1]:
            yield start.restarted(format_fen(Setup(tuple(cells), rng.randrange(2), 0, rng.randint(20, 40))))


def exact_games(ending: Game, counts: Iterable[int], rng: Random) -> Iterator[Episode]:
    """For each count of actions, a game from other pieces between the same locks, in a random mirror image.

    A table is worked back from pressure, so the counts should fall, and a game before pressure has only one turn.
    """
    cells = cast(TriumphGame, ending).core.fields()[0]
    oracle = Oracle(ending.restarted(format_fen(Setup(cells, 0, 0, PRESSED))), HASH)
    for count in counts:
        most = rng.randint(1, LOCK - 1)
        pieces = tuple(piece if abs(piece) == LOCK else rng.randint(-most, most) for piece in cells)
        setup, order, scores = Setup(pieces, rng.randrange(2), 0, count), _mirrored(rng), {}
        game = ending.restarted(format_fen(setup))
        slips, plies = (0.3, PLIES_PER_WALK) if count == PRESSED else (1, 2)
        for _ in oracle.walk(game, rng, slips, plies):
            if game.chance:
                scores[len(game.history)] = game.turn, oracle.value(game.core)
        image = ending.restarted(format_fen(setup._replace(cells=tuple(pieces[cell] for cell in order))))
        image.play_all(move if thrown(move) else order.index(move) for move in game.history)
        yield episode_of(image, scores)


def _mirrored(rng: Random) -> list[int]:
    """For each cell, the one that it shows."""
    square = np.rot90(np.arange(SIDE**2).reshape(SIDE, SIDE), rng.randrange(4))
    return [int(cell) for cell in (square.T if rng.randrange(2) else square).flat]


def own_games(weights: Weights, text: str, rng: Random) -> Iterator[Episode]:
    kernel, spec = load("triumph"), parse_spec(text)
    while True:
        setup = opening(rng)
        position = kernel.Position(spec, *setup, compiled(weights))
        if position.result == PLAYING:
            episode = play_game(
                TriumphGame(spec, format_fen(setup)), position, rng, OPEN_CELLS + 1 if spec.pressure else 1
            )
            if len(episode.plies):
                yield episode


def play(weights: Weights, text: str, _nodes: int, rng: Random) -> Iterator[Episode]:
    games = own_games(weights, text, rng)
    for ending in endings(text, OPEN_CELLS, rng) if parse_spec(text).pressure else ():
        yield from islice(games, GAMES_PER_TABLE)
        yield from exact_games(ending, COUNTS, rng)
    yield from games
