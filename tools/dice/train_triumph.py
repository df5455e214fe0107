"""Remake Triumph's networks by self-play, with temporal differences: `python -m tools.dice.train_triumph`."""

from pathlib import Path
from random import Random
from typing import Any

import click
import numpy as np

from cython_core import PLAYING, load
from engine.dice import ROLLS
from engine.triumph.notation import LOCK, SIDE, Setup
from engine.triumph.spec import TriumphSpec
from tools.dice.network import SHIPPED, as_inputs, export, fit, random_weights
from tools.optimiser import Optimiser

KERNEL = load("triumph")
ROUNDS = {TriumphSpec(): 36, TriumphSpec(six=True): 10, TriumphSpec(True, True): 12, TriumphSpec(pressure=True): 12}
"""Each network starts from the one before."""
TRACE = 0.93  # the lambda of TD(lambda)
EXPLORATION = 0.04
MAX_TURNS = 70  # a longer game is cut off, or long endings would be most of the lessons
WINDOW = 3  # rounds
STEPS_PER_POSITION = 1 / 300


def opening(rng: Random) -> Setup:
    """The start, or more often a random position: `info` must be right wherever a person goes."""
    if rng.random() < 0.4:
        return Setup()
    cells = [rng.randint(1 - LOCK, LOCK - 1) * (rng.random() < 0.7) for _ in range(SIDE**2)]
    for cell in rng.sample(range(SIDE**2), rng.randint(0, 7)):
        cells[cell] = rng.choice((-LOCK, LOCK))
    return Setup(tuple(cells), rng.randrange(2), 0, rng.randint(10, 60))


def play_game(position: Any, rng: Random) -> list[tuple[bytes, float]]:
    """Each position before a roll, with the mover's score to learn.

    A temporal difference is taken over all six rolls, each with its best action, so the lessons hold no luck.
    """
    steps: list[tuple[bytes, int, float, float, bool]] = []
    while position.result == PLAYING and len(steps) < MAX_TURNS:
        standing, outlook = position.standing(position.turn), position.outlook()
        if standing == outlook == 0.5:  # neither team has a line left
            break
        roll, explores = rng.randrange(len(ROLLS)), rng.random() < EXPLORATION
        steps.append((position.inputs(), position.turn, standing, outlook, explores))
        position.play(ROLLS[f"r{roll + 1}"])
        position.play(rng.choice(position.moves()) if explores else position.likeliest())
    lessons, surprise = [], 0.0  # for x
    for inputs, turn, standing, outlook, explores in reversed(steps):
        sign = 1 - 2 * turn
        score = outlook + (0 if explores else TRACE * sign * surprise)
        surprise = sign * (score - standing)
        lessons.append((inputs, min(max(score, 0), 1)))
    return lessons


def run_round(spec: TriumphSpec, weights: bytes, positions: int, rng: Random) -> list[tuple[bytes, float]]:
    network, lessons = KERNEL.Network(weights), list[tuple[bytes, float]]()
    while len(lessons) < positions:
        lessons += play_game(KERNEL.Position(spec, *opening(rng), network), rng)
    return lessons


@click.command(help=__doc__)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=SHIPPED / "triumph")
@click.option("--positions", type=click.IntRange(1), default=60_000, show_default=True, help="In a round.")
@click.option("--seed", default=1, show_default=True)
def main(out: Path, positions: int, seed: int) -> None:
    rng, batches = Random(seed), np.random.default_rng(seed)
    optimiser = Optimiser(random_weights(KERNEL.NETWORK_ROWS, batches))
    for spec, rounds in ROUNDS.items():
        lessons: list[tuple[bytes, float]] = []
        for number in range(rounds):
            lessons = lessons[-(WINDOW - 1) * positions :] + run_round(spec, export(optimiser.weights), positions, rng)
            rates = np.linspace(1, 0.2, 1 + int(positions * STEPS_PER_POSITION)) * 4e-3 * (1 - 0.9 * number / rounds)
            inputs, scores = zip(*lessons, strict=True)
            error = fit(optimiser, as_inputs(list(inputs)), np.array(scores, np.float32), rates, batches)
            click.echo(f"{spec}, round {number + 1}: error {error:.4f}")
        (out / spec.network_name).write_bytes(export(optimiser.weights))


if __name__ == "__main__":
    main()
