"""The command `train`: flags in, one call, an exit status out. It imports what it needs only when it runs."""

import math
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from engine.errors import InputError

INTERRUPTED = 130
MAX_MINUTES = 100_000
PATH = click.Path(path_type=Path, readable=False)


@click.command()
@click.argument("spec", nargs=-1, required=True)
@click.option("--out", type=PATH, required=True, metavar="FILE", help="The network, written anew after every round.")
@click.option(
    "--minutes",
    type=click.FloatRange(0, MAX_MINUTES, min_open=True),
    metavar="M",
    help="How long to train, in all.  [default: 10]",
)
@click.option("--start", metavar="FILE", help="A network to start from, or `random`.  [default: the engine's own]")
@click.option("--resume", is_flag=True, help="Go on from the last round of the run that wrote --out.")
@click.option("--overwrite", is_flag=True, help="Replace --out if it exists.")
@click.option("--also", multiple=True, metavar="SPEC", help="Another game for the same network; may be repeated.")
@click.option("--any-game", is_flag=True, help="Let the file be used for games that it was not trained on.")
@click.option("--general", is_flag=True, help="Train the general grid's network, even where a kernel has its own.")
@click.option("--data", type=PATH, metavar="DIR", help="Keep the positions, policies and results here.")
@click.option("--concurrency", type=click.IntRange(1, 1024), metavar="N", help="Games at once.  [default: the cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
@click.option("--nodes", type=click.IntRange(1, 100_000), metavar="N", help="Nodes a move in self-play.")
@click.option(
    "--games",
    type=click.IntRange(0, 100_000),
    default=100,
    show_default=True,
    metavar="N",
    help="Games in the closing match; 0 leaves it out.",
)
@click.option("--seed", type=click.IntRange(0, 2**32), default=0, metavar="N", help="0 draws a fresh one.")
def train(spec: tuple[str, ...], also: tuple[str, ...], **flags: Any) -> None:
    """Train a network for a game by self-play, and match it against the engine's default.

    SPEC is a game such as "L4 S5 N2". The option EvalFile loads the network.
    """
    from ninefold.training.request import TrainingFlags

    request = TrainingFlags([" ".join(spec), *also], **flags)
    if math.isnan(request.minutes or 0):
        raise click.BadParameter("nan is not a number", param_hint="'--minutes'")
    games = request.read_games()
    request.check_files()
    if find_spec("torch") is None:
        raise InputError("train needs PyTorch: in Ninefold's checkout, run pip install '.[train]'")
    try:
        from ninefold.training.run import train as run

        run(request, games)
    except KeyboardInterrupt:
        click.echo("Stopped. The same command with --resume goes on from the last round.", err=True)
        raise SystemExit(INTERRUPTED) from None
