"""Remake the Gomoku network by self-play, starting from the counting of windows: `python -m tools.gomoku.train`."""

import pickle
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import NamedTuple

import click
import numpy as np

from cython_core import load
from engine.grid.spec import parse_spec
from tools.gomoku import model
from tools.gomoku.model import Floats
from tools.gomoku.selfplay import Player, Record, play_game

SPEC = parse_spec("gomoku")
BATCH = 256
GAMES_PER_SHUFFLE = 1000
RANK_WEIGHT = 0.15  # of the move's loss, beside the score's
MEMORY = 0.6
BLANK = model.export(np.zeros(model.LAYOUT.itemsize // 4, np.float32))  # any learnt weights number the rows alike


class Round(NamedTuple):
    """Some games with the newest weights, then passes over the games of the last `window` rounds."""

    games: int
    nodes: int  # a move
    window: int
    passes: int
    rate: float  # at the first step; it falls in a straight line to nothing


RECIPE = [
    Round(3000, 400, 1, 4, 6e-3),
    Round(3000, 500, 1, 3, 5e-3),
    Round(3000, 600, 2, 2, 4e-3),
    Round(4000, 800, 2, 2, 4e-3),
    Round(4000, 1000, 3, 2, 3e-3),
    Round(5000, 1000, 3, 2, 3e-3),
    Round(5000, 1200, 4, 3, 2e-3),
    Round(10000, 1500, 3, 2, 3e-3),
    Round(12000, 1500, 3, 2, 2e-3),
    Round(15000, 2000, 3, 2, 2e-3),
    Round(15000, 2000, 4, 2, 1.5e-3),
]


@dataclass
class Progress:
    """The weights, Adam's moments, and the games of each round so far."""

    weights: Floats
    mean: Floats
    square: Floats
    steps: int = 0
    rounds: list[list[Record]] = field(default_factory=list)

    def step(self, gradient: Floats, rate: float) -> None:
        self.steps += 1
        self.mean += 0.1 * (gradient - self.mean)
        self.square += max(0.002, 1 / self.steps) * (gradient * gradient - self.square)
        self.weights -= rate * (self.mean / (np.sqrt(self.square) + 0.02) + 0.01 * self.weights)


class Examples:
    """The lessons of some games as arrays, but for those with a forced move: the search never evaluates these."""

    def __init__(self, games: Sequence[Record]) -> None:
        most = sum(len(game.lessons) for game in games) + 1
        self.rows = np.empty((most, 4 * SPEC.cells, 2), np.uint16)
        self.sensible = np.empty((most, SPEC.cells), np.uint8)
        self.scores = np.empty(most, np.float32)
        self.best = np.empty(most, np.int16)
        load("flat").Position(SPEC, weights=BLANK).write_inputs(self.rows[-1], self.sensible[-1])
        self.count = 0
        for game in games:
            position, made = load("flat").Position(SPEC, weights=BLANK), 0
            for ply, score, best in game.lessons:
                position.play_all(game.moves[made:ply])
                made, at = ply, self.count
                self.scores[at] = score
                self.count += position.write_inputs(self.rows[at], self.sensible[at]) > 1
                self.best[at] = best if self.sensible[at, best] else -1

    def gradient(self, weights: Floats, batch: Sequence[int], build: Path) -> tuple[Floats, tuple[float, float]]:
        gradient = np.zeros_like(weights)
        losses = model.backprop(build).add_gradient(
            weights, gradient, self.rows[-1], self.rows, self.sensible, self.scores, self.best, np.asarray(batch),
            model.MAX_FEATURE / model.FEATURE_UNIT, model.POOL_SCALE, RANK_WEIGHT,
        )  # fmt: skip
        return model.tie(gradient), losses


def shuffles(games: list[Record], passes: int, rng: Random) -> Iterator[tuple[float, Examples]]:
    """The games in lots that fit in memory, each with the share of the work that is left."""
    lots = -(-len(games) // GAMES_PER_SHUFFLE)
    for done in range(passes * lots):
        if done % lots == 0:
            rng.shuffle(games)
        yield 1 - (done + 0.5) / (passes * lots), Examples(games[done % lots :: lots])


def fit(progress: Progress, plan: Round, rng: Random, build: Path) -> str:
    games = [game for games in progress.rounds[-plan.window :] for game in games]
    losses = []
    for left, examples in shuffles(games, plan.passes, rng):
        order = rng.sample(range(examples.count), examples.count)
        for first in range(0, examples.count, BATCH):
            gradient, loss = examples.gradient(progress.weights, order[first : first + BATCH], build)
            progress.step(gradient, plan.rate * left)
            losses.append(loss)
    return "score {:.4f} move {:.3f}".format(*np.mean(losses[-1 - len(losses) // 8 :], axis=0))


def run_round(progress: Progress, plan: Round, seed: int, build: Path) -> str:
    rng, started = Random(f"{seed} {len(progress.rounds)}"), time.process_time()
    weights = model.export(progress.weights) if progress.rounds else b""
    player = Player(plan.nodes)
    progress.rounds.append([play_game(SPEC, weights, player, rng, MEMORY) for _ in range(plan.games)])
    played = time.process_time()
    losses = fit(progress, plan, rng, build)
    lessons = sum(len(game.lessons) for game in progress.rounds[-1])
    return f"{lessons} positions in {played - started:.0f} s, fitted in {time.process_time() - played:.0f} s: {losses}"


@click.command(help=__doc__)
@click.option("--out", type=click.Path(path_type=Path), default="cython_core/flat/gomoku.bin", show_default=True)
@click.option("--work", type=click.Path(path_type=Path), default="build/gomoku", show_default=True,
              help="Keeps every round, and a new run goes on from the last.")  # fmt: skip
@click.option("--rounds", type=click.IntRange(1, len(RECIPE)), default=len(RECIPE), show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(out: Path, work: Path, rounds: int, seed: int) -> None:
    work.mkdir(parents=True, exist_ok=True)
    saved = work / "progress.pickle"
    weights = model.random_weights(np.random.default_rng(seed))
    progress = Progress(weights, np.zeros_like(weights), np.zeros_like(weights))
    if saved.exists():
        vars(progress).update(pickle.loads(saved.read_bytes()))
    for plan in RECIPE[len(progress.rounds) : rounds]:
        report = run_round(progress, plan, seed, work.resolve())
        click.echo(f"round {len(progress.rounds)}: {report}")
        saved.with_suffix(".new").write_bytes(pickle.dumps(vars(progress)))
        saved.with_suffix(".new").replace(saved)
        (work / f"round{len(progress.rounds)}.bin").write_bytes(model.export(progress.weights))
    out.write_bytes(model.export(progress.weights))


if __name__ == "__main__":
    main()
