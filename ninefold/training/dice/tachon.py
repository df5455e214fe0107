"""Tachón's games for training. They need no network: the exact tables play them, and give each position's value."""

from collections.abc import Iterator, Sequence
from math import comb, prod
from random import Random

from cython_core.weights import Weights
from engine.tachon.game import TachonGame, from_spec
from engine.tachon.spec import MAX_CHARACTERS, MAX_SIZE, MIN_CHARACTERS, format_side
from ninefold.training.dice.exact import Oracle
from ninefold.training.dice.games import episode_of
from ninefold.training.games import Episode

LEFT_OUT = ("chars=9 size=7", "chars=5 size=5", "x=2,3,6,6,8 o=4,4,5,5,7", "x=4,4,4,4,8,8,8 o=5,5,5,6,6,6,6")
"""No network is fitted to these, so that tools/dice/bench.py can measure on them."""
MOST_STATES = 900  # of a side in a random deal, which keeps its table quick
MOST_OWN_STATES = 13_000  # in the deal that was asked for; the tables of a larger one do not fit
OWN_SHARE = 0.25  # of the deals
HASH = 1024


def count_states(side: Sequence[int]) -> int:
    return prod(comb(side.count(size) + size, size) for size in set(side))


def random_deal(rng: Random) -> str:
    """Nearly even sides, each of up to three sizes. With few deals a network learns them by heart."""
    left_out = [from_spec(f"tachon {deal}", rng).sizes for deal in LEFT_OUT]
    while True:
        count = rng.randint(MIN_CHARACTERS, MAX_CHARACTERS)
        sides = [sorted(rng.choices(rng.choices(range(1, MAX_SIZE + 1), k=rng.randint(1, 3)), k=count)) for _ in "xo"]
        sizes = tuple(map(tuple, sides))
        if (
            max(map(count_states, sides)) <= MOST_STATES
            and abs(sum(sides[0]) - sum(sides[1])) <= 6
            and sizes not in left_out
        ):
            return "x={} o={}".format(*map(format_side, sizes))


def walk(oracle: Oracle, start: TachonGame, rng: Random) -> Episode:
    """A game of random quality, since a search also looks at what it will not play."""
    game, scores = start.restarted(), {}
    for _ in oracle.walk(game, rng, slips=min(1.0, 0.2 + rng.random())):
        if game.chance:
            scores[len(game.history)] = game.turn, oracle.value(game.core)
    return episode_of(game, scores)


def play(_weights: Weights, text: str, _nodes: int, rng: Random) -> Iterator[Episode]:
    own = from_spec(text, rng)
    fits = max(map(count_states, own.spec.sizes)) <= MOST_OWN_STATES
    while True:
        game = own if fits and rng.random() < OWN_SHARE else from_spec(f"{own.network_scope} {random_deal(rng)}", rng)
        oracle, wanted = Oracle(game, HASH), max(map(count_states, game.spec.sizes))
        while wanted > 0:  # a larger table took longer to make, and has more to teach
            episode = walk(oracle, game, rng)
            wanted -= int(episode.plies["searched"].sum())
            yield episode
