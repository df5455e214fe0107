"""Time the fitting of each kind of network, on one core and on a GPU in turn: `python -m tools.bench_fit`."""

from collections.abc import Iterator
from itertools import repeat
from random import Random
from time import perf_counter

import click

from cython_core.weights import shipped
from ninefold.training.data import games_in
from ninefold.training.learner import Batch, Learner, Tally, find_device, new_model
from ninefold.training.selfplay import self_play

GAMES = {"l3-s4-n2": "L3 S4 N2", "gomoku": "L5 S15 N1", "ultimate-draw": "S3 N2", "triumph-plain": "triumph"}
NODES, PLAY_SECONDS = 16, 1
ROUNDS = 3  # the best counts, since a GPU's first steps load its kernels


def speed(learner: Learner, batches: Iterator[Batch], seconds: float) -> float:
    """In positions a second. The tally reads each step's losses, and so waits for the GPU."""
    tally, began = Tally(), perf_counter()
    while perf_counter() - began < seconds:
        learner.step(next(batches), learner.model.rate, 0, tally)
    return tally.samples / (perf_counter() - began)


@click.command(help=__doc__)
@click.option("--device", default="cuda", show_default=True, help="What the processor is compared with.")
@click.option("--seconds", type=click.FloatRange(0, min_open=True), default=1.0, help="Of each round.")
def main(device: str, seconds: float) -> None:
    devices = find_device("cpu"), find_device(device)
    click.echo(f"{'positions a second':20}{'cpu':>10}{device:>10}{'ratio':>8}")
    for name, spec in GAMES.items():
        weights = shipped(name)
        games = games_in(self_play(weights, spec, NODES, PLAY_SECONDS, 1))
        learners = [Learner(new_model(weights.kind, weights.arrays), each, 1) for each in devices]
        batches = learners[0].batches(repeat([games]), Random(1))
        rounds = [[speed(learner, batches, seconds) for learner in learners] for _ in range(ROUNDS)]
        own, other = map(max, zip(*rounds, strict=True))
        click.echo(f"{name:20}{own:10.0f}{other:10.0f}{other / own:8.2f}")


if __name__ == "__main__":
    main()
