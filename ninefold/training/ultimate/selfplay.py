"""Games of the Ultimate kernel against itself."""

from collections.abc import Iterator
from random import Random
from typing import Any

from cython_core import PLAYING, load
from cython_core.weights import Weights
from engine.grid.spec import parse_spec
from ninefold.training.games import Episode, Scribe
from ninefold.training.tasks import finished

TABLE_BYTES = 1 << 19
RANDOM_OPENING = (1, 10)  # moves, at least and at most
EXPLORATION = 0.06  # the share of later moves that the search does not choose
HINDSIGHT = 0.65  # how much of a position's value comes from the next position's, rather than from its own search


def stray(position: Any, rng: Random) -> int:
    """A move that the search would look at: the network must value those too."""
    odds = position.policy()
    return int(rng.choices(list(odds), [weight**0.4 for weight in odds.values()])[0])


def play_game(position: Any, search: Any, nodes: int, rng: Random) -> Episode:
    scribe, opening, inputs = Scribe(), rng.randint(*RANDOM_OPENING), []
    while position.result == PLAYING:
        inputs.append(position.inputs())
        move = position.winning_move()
        if move is not None or len(inputs) <= opening:
            move = stray(position, rng) if move is None else move
            scribe.note(position.turn, move)
        else:
            score, _, (best, *_) = finished(search, position, max_nodes=nodes).lines()[0]
            move = stray(position, rng) if rng.random() < EXPLORATION else best
            scribe.note(position.turn, move, score, best)
        position.play(move)
    return Episode(scribe.plies(HINDSIGHT), position.result, b"".join(inputs))


def play(weights: Weights, text: str, nodes: int, rng: Random) -> Iterator[Episode]:
    kernel, spec = load("ultimate"), parse_spec(text)
    network, search = kernel.Network(weights.packed), kernel.AlphaBeta(bytearray(TABLE_BYTES))
    while True:
        yield play_game(kernel.Position(spec, network=network), search, nodes, rng)
