"""A network against the engine's default, at equal time."""

from collections.abc import Sequence
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

from cython_core import DRAW
from cython_core.weights import Weights
from engine.game import scores_of
from engine.limits import Limits
from engine.registry import new_game
from engine.session import Session
from ninefold.arena.openings import default_length, random_opening
from ninefold.arena.stats.elo import Z95
from ninefold.workers.interface import Workers

HASH = 16
MAX_MOVES = 4096  # a longer game counts as a draw
MAX_DICE_MOVES = 600


class Strength(NamedTuple):
    games: int
    score: float
    margin: float
    """Half the width of a 95% interval, taken over openings."""


def play_opening(weights: Weights, spec: str, movetime: float, seed: str) -> float:
    """The network's mean score from every seat of one random opening, with the default in the other seats."""
    start = new_game(spec, Random(seed))
    opening = random_opening(start, default_length(start), Random(seed))
    sessions = [Session() for _ in range(start.teams)]
    sessions[0].set_network(weights)
    scores = []
    for seat in range(start.teams):
        game, dice = start.restarted(), Random(seed)
        game.play_words(opening.moves)
        for session in sessions:
            session.set_option("Hash", str(HASH))
            session.game = game.copy()
            session.forget()
            session.prepare()
        while not game.over and len(game.history) < (MAX_DICE_MOVES if game.has_dice else MAX_MOVES):
            mover = sessions[game.turn - seat]
            move = game.random_move(dice) if game.chance else mover.search(Limits(movetime=movetime)).move
            assert move is not None
            for each in (game, *(session.game for session in sessions)):
                each.play(move)
        scores.append(scores_of(game.result if game.over else DRAW, game.teams)[seat])
    return fmean(scores)


def measure(weights: Weights, spec: str, games: int, movetime: float, seed: int, workers: Workers) -> Strength:
    """At least two openings are played."""
    teams = new_game(spec).teams
    seeds = (f"match {seed} {number}" for number in range(max(2, -(-games // teams))))
    tasks = [workers.call(play_opening, weights, spec, movetime, each) for each in seeds]
    return strength_of([task.result() for task in tasks], teams)


def strength_of(scores: Sequence[float], teams: int) -> Strength:
    # Openings that all ended alike would claim certainty: allow that the next might have differed by a game.
    error = stdev(scores) / len(scores) ** 0.5 or 1 / (teams * len(scores))
    return Strength(teams * len(scores), fmean(scores), Z95 * error)
