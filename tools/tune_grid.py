"""Fit the general evaluation's weights by self-play, and print them for cython_core/general/weights.pxi.

The method is SPSA: shake all weights at once, play the two opposite shakes against each other from every seat, and
step toward the winner. Run from the repository's root as `python -m tools.tune_grid`.
"""

import math
from random import Random
from typing import Any

import click

from cython_core import PLAYING, load
from engine.game import scores_of
from engine.grid.spec import GridSpec, parse_spec
from engine.memory import allocate
from tools.tasks import finished

SPECS = ("L3 S4 N2", "ultimate T3", "ultimate-cube", "ultimate T3", "L4 S9 N1 T4", "codingame T3", "meta", "ultimate")
SHAKE = 0.4  # in the logarithm of a weight

Weights = dict[str, float]
GRID = load("grid")


def play(spec: GridSpec, seats: list[Weights], searchers: list[Any], nodes: int, seed: int) -> tuple[float, ...]:
    """Each seat keeps a position of its own, because the evaluation inside it is built up under its weights."""
    opening, positions = Random(seed), []
    for weights, searcher in zip(seats, searchers, strict=False):
        GRID.weights(weights)
        positions.append(GRID.Position(spec))
        searcher.clear()
    moves: list[int] = []
    while positions[0].result == PLAYING:
        turn = positions[0].turn
        if len(moves) < spec.teams:
            moves.append(positions[0].random_move(opening.getrandbits(64)))
        else:
            GRID.weights(seats[turn])
            searchers[turn].advance(moves[-spec.teams :])
            moves.append(finished(searchers[turn], positions[turn], max_nodes=nodes, seed=seed).lines()[0][2][0])
        for weights, position in zip(seats, positions, strict=True):
            GRID.weights(weights)
            position.play(moves[-1])
    return scores_of(positions[0].result, spec.teams)


def advantage(spec: GridSpec, ours: Weights, theirs: Weights, searchers: list[Any], nodes: int, seed: int) -> float:
    """Our score less theirs, over two games with the seats swapped."""
    seats = [(seat + seed) % spec.teams % 2 == 0 for seat in range(spec.teams)]
    total = 0.0
    for is_ours in (seats, [not seat for seat in seats]):
        scores = play(spec, [ours if seat else theirs for seat in is_ours], searchers, nodes, seed)
        total += sum(score if seat else -score for score, seat in zip(scores, is_ours, strict=True))
    return total / 2


@click.command()
@click.option("--pairs", default=4000, help="Pairs of games.")
@click.option("--nodes", default=200, help="Tree-search nodes a move.")
@click.option("--rate", default=0.04, help="The first step; it falls to a fifth.")
@click.option("--seed", default=1)
def main(pairs: int, nodes: int, rate: float, seed: int) -> None:
    rng, weights = Random(seed), GRID.weights()
    searchers = [GRID.TreeSearch(allocate(2)) for _ in range(4)]
    for pair in range(pairs):
        signs = {name: rng.choice((-1, 1)) for name in weights}
        up, down = ({n: w * math.exp(way * SHAKE * signs[n]) for n, w in weights.items()} for way in (1, -1))
        gain = advantage(parse_spec(SPECS[pair % len(SPECS)]), up, down, searchers, nodes, rng.getrandbits(32))
        step = rate * (1 - 0.8 * pair / pairs) * gain
        weights = {name: weight * math.exp(step * signs[name]) for name, weight in weights.items()}
        if pair % 250 == 249 or pair == pairs - 1:
            click.echo(f"{pair + 1}: " + ", ".join(f"{name}={weight:.3g}" for name, weight in weights.items()))


if __name__ == "__main__":
    main()
