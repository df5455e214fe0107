"""Remake Tachón's networks, by fitting them to exact tables: `python -m tools.dice.train_tachon`."""

from collections.abc import Iterator
from math import comb, prod
from pathlib import Path
from random import Random

import click
import numpy as np

from cython_core import load
from engine.tachon.game import from_spec
from engine.tachon.spec import MAX_CHARACTERS, MAX_SIZE, MIN_CHARACTERS, format_side
from tools.dice.exact import Oracle
from tools.dice.network import SHIPPED, as_inputs, export, fit, random_weights
from tools.optimiser import Optimiser

RULES = [
    f"{kill} {wasted}"
    for kill in ("kill=keep", "kill=lost")
    for wasted in ("wasted=lose", "wasted=erase", "wasted=erase erase=dead")
]
LARGE_DEALS = ("chars=8 size=8", "chars=10 size=6", "chars=7 size=7", "x=3,3,3,7,7,7 o=2,2,6,6,6,6")
LEFT_OUT = ("chars=9 size=7", "chars=5 size=5", "x=2,3,6,6,8 o=4,4,5,5,7", "x=4,4,4,4,8,8,8 o=5,5,5,6,6,6,6")
"""No network is fitted to these, so that tools/dice/bench.py can measure on them."""
MOST_STATES = 900  # of a side in a random deal, which keeps its table quick
HASH = 1024


def random_deal(rng: Random) -> str:
    """Nearly even sides, each of up to three sizes. With few deals a network learns them by heart."""
    left_out = [from_spec(f"tachon {deal}", rng).sizes for deal in LEFT_OUT]
    while True:
        count = rng.randint(MIN_CHARACTERS, MAX_CHARACTERS)
        sides = [sorted(rng.choices(rng.choices(range(1, MAX_SIZE + 1), k=rng.randint(1, 3)), k=count)) for _ in "xo"]
        states = [prod(comb(side.count(size) + size, size) for size in set(side)) for side in sides]
        sizes = tuple(map(tuple, sides))
        if max(states) <= MOST_STATES and abs(sum(sides[0]) - sum(sides[1])) <= 6 and sizes not in left_out:
            return "x={} o={}".format(*map(format_side, sizes))


def lessons(spec: str, count: int, rng: Random) -> Iterator[tuple[bytes, float]]:
    """Positions before a roll from games of all qualities, since a search also looks at what it will not play."""
    game = from_spec(spec, rng)
    oracle = Oracle(game, HASH)
    while count > 0:
        for position in oracle.walk(game.restarted(), rng, slips=min(1.0, 0.2 + rng.random())):
            if position.chance:
                count -= 1
                yield position.core.inputs(), oracle.value(position.core)


@click.command(help=__doc__)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=SHIPPED / "tachon")
@click.option("--deals", type=click.IntRange(1), default=120, show_default=True, help="Random ones.")
@click.option("--positions", type=click.IntRange(1), default=800, show_default=True, help="From each of those.")
@click.option("--steps", type=click.IntRange(1), default=2500, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(out: Path, deals: int, positions: int, steps: int, seed: int) -> None:
    rng, batches = Random(seed), np.random.default_rng(seed)
    for rules in RULES:
        shares = [(deal, 10 * positions) for deal in LARGE_DEALS] + [
            (random_deal(rng), positions) for _ in range(deals)
        ]
        taught = [lesson for deal, count in shares for lesson in lessons(f"tachon {deal} {rules}", count, rng)]
        inputs, scores = zip(*taught, strict=True)
        optimiser = Optimiser(random_weights(load("tachon").NETWORK_ROWS, batches))
        error = fit(optimiser, as_inputs(list(inputs)), np.array(scores, "f4"), np.linspace(5e-3, 0, steps), batches)
        (out / from_spec(f"tachon {rules}", rng).spec.network_name).write_bytes(export(optimiser.weights))
        click.echo(f"{rules}: error {error:.4f}")


if __name__ == "__main__":
    main()
