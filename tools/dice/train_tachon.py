"""Remake Tachón's networks, by fitting them to exact tables: `python -m tools.dice.train_tachon`."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import click
import numpy as np

from cython_core import load
from engine.tachon.game import from_spec
from tools.dice.exact import Oracle
from tools.dice.network import SHIPPED, as_inputs, export, fit, random_weights
from tools.optimiser import Optimiser

RULES = [
    f"{kill} {wasted}"
    for kill in ("kill=keep", "kill=lost")
    for wasted in ("wasted=lose", "wasted=erase", "wasted=erase erase=dead")
]
DEALS = (
    *("chars=8 size=8", "chars=6 size=7", "chars=10 size=6", "chars=10 size=2", "chars=7 size=3", "chars=4 size=6"),
    *("chars=9 size=4", "x=2,5,8 o=3,4,7", "x=2,4,6,8 o=3,5,5,7", "x=1,1,1,8,8,8 o=4,4,4,5,5,5"),
    *("x=3,3,3,7,7,7 o=2,2,6,6,6,6", "x=1,1,5,5,8,8 o=4,4,4,4,4,7"),
)
"""tools/dice/bench.py measures on others."""
HASH = 1024


def lessons(spec: str, count: int, rng: Random) -> Iterator[tuple[bytes, float]]:
    """Positions before a roll from games of all qualities, since a search also looks at what it will not play."""
    game = from_spec(spec, rng)
    oracle = Oracle(game, HASH)
    while count > 0:
        for position in oracle.walk(game.restarted(), rng, slips=rng.random()):
            if position.chance:
                count -= 1
                yield position.core.inputs(), oracle.value(position.core)


@click.command(help=__doc__)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=SHIPPED / "tachon")
@click.option("--positions", type=click.IntRange(1), default=15_000, show_default=True, help="From each deal.")
@click.option("--steps", type=click.IntRange(1), default=3000, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(out: Path, positions: int, steps: int, seed: int) -> None:
    rng, batches = Random(seed), np.random.default_rng(seed)
    for rules in RULES:
        taught = [lesson for deal in DEALS for lesson in lessons(f"tachon {deal} {rules}", positions, rng)]
        inputs, scores = zip(*taught, strict=True)
        optimiser = Optimiser(random_weights(load("tachon").NETWORK_ROWS, batches))
        error = fit(optimiser, as_inputs(list(inputs)), np.array(scores, "f4"), np.linspace(5e-3, 0, steps), batches)
        (out / from_spec(f"tachon {rules}", rng).spec.network_name).write_bytes(export(optimiser.weights))
        click.echo(f"{rules}: error {error:.4f}")


if __name__ == "__main__":
    main()
