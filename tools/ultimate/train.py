"""Remake the shipped networks from random weights, by self-play: `python -m tools.ultimate.train`."""

import pickle
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import click
import numpy as np

import cython_core
from tools.optimiser import Optimiser
from tools.ultimate.export import export
from tools.ultimate.model import gradients, random_weights
from tools.ultimate.records import SYMMETRIES, Records, make_batch
from tools.ultimate.selfplay import play_games

BATCH = 4096


@dataclass(frozen=True)
class Round:
    """Some games with the newest weights, then some training on the games of the last `window` rounds."""

    tiebreak: str
    games: int
    nodes: int  # a move
    window: int
    steps: int
    rate: float  # at the first step; it falls in a straight line to a tenth


def recipe() -> Iterator[Round]:
    for number in range(12):
        yield Round("count", 2000, 300 + 50 * number, 1 + number // 3, 200, 4e-3)
    for number in range(10):
        yield Round("count", 5000, 600, 3 + number // 3, 600, 3e-3 - 9e-5 * number)
    for number in range(3):
        yield Round("count", 3500, 1000, 8 + number, 500 if number < 2 else 2500, 1.5e-3)
    for number in range(3):  # the other tiebreak starts from the finished network
        yield Round("draw", 3500, 600, (1, 1, 2)[number], 400 if number < 2 else 700, 1.5e-3)


@dataclass
class Progress:
    optimiser: Optimiser
    records: list[Records] = field(default_factory=list)  # by round


def fit(optimiser: Optimiser, records: Records, steps: int, rate: float, rng: np.random.Generator) -> str:
    """Train, and say what the losses were at the end."""
    losses = []
    for step in range(steps):
        batch = make_batch(records.take(rng.integers(len(records), size=BATCH), axis=0), step % len(SYMMETRIES))
        *loss, gradient = gradients(optimiser.weights, batch)
        optimiser.step(gradient, rate * (1 - 0.9 * step / steps))
        losses.append(loss)
    return "value {:.5f} policy {:.3f}".format(*np.mean(losses[-1 - steps // 8 :], axis=0))


def run_round(progress: Progress, plan: Round, seed: int) -> str:
    rng = np.random.default_rng([seed, len(progress.records)])
    weights = progress.optimiser.weights
    fresh = play_games(export(weights), plan.tiebreak, plan.games, plan.nodes, int(rng.integers(2**63)))
    progress.records.append(fresh)
    value, policy, _ = gradients(weights, make_batch(fresh[:: 1 + len(fresh) // 30000], 0))
    fitted = fit(progress.optimiser, np.concatenate(progress.records[-plan.window :]), plan.steps, plan.rate, rng)
    return f"{len(fresh)} new positions: value {value:.5f} policy {policy:.3f}; after training: {fitted}"


@click.command()
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="Folder for the networks.")
@click.option("--state", type=click.Path(dir_okay=False, path_type=Path), default="build/ultimate-training.pickle")
@click.option("--seed", type=click.IntRange(0), default=1)
def main(out: Path | None, state: Path, seed: int) -> None:
    """Train the network of each tiebreak. A run that was stopped goes on from its --state file."""
    out = out or Path(cython_core.__file__).with_name("ultimate")
    for folder in (out, state.parent):
        folder.mkdir(parents=True, exist_ok=True)
    if state.exists():
        progress = Progress(*pickle.loads(state.read_bytes()))
    else:
        progress = Progress(Optimiser(random_weights(np.random.default_rng(seed))))
    plans = list(recipe())
    for plan in plans[len(progress.records) :]:
        news = run_round(progress, plan, seed)
        (out / f"{plan.tiebreak}.bin").write_bytes(export(progress.optimiser.weights))
        unfinished = state.with_suffix(".part")
        unfinished.write_bytes(pickle.dumps((progress.optimiser, progress.records)))
        unfinished.replace(state)
        click.echo(f"round {len(progress.records)}/{len(plans)} {plan.tiebreak} {time.process_time():.0f} s: {news}")


if __name__ == "__main__":
    main()
