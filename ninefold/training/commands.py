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
@click.option("--out", type=PATH, required=True, metavar="FILE", help="The best network so far.")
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
@click.option("--only", type=click.Choice(["play", "fit", "gate"]), help="Run one stage alone.")
@click.option("--corpus", type=PATH, metavar="DIR", help="Keep the games here.  [default: FILE.corpus]")
@click.option("--from", "sources", type=PATH, multiple=True, metavar="DIR", help="Fit these games, and play none.")
@click.option("--data", type=PATH, metavar="DIR", help="Keep the positions, policies and results here.")
@click.option("--concurrency", type=click.IntRange(1, 1024), metavar="N", help="Games at once.  [default: the cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
@click.option("--nodes", type=click.IntRange(1, 100_000), metavar="N", help="Nodes a move in self-play.")
@click.option(
    "--gate",
    type=click.IntRange(0, 100_000),
    metavar="N",
    help="Games that a candidate plays for its place; 0 takes every one.  [default: a tenth of the time]",
)
@click.option(
    "--games",
    type=click.IntRange(0, 100_000),
    default=100,
    show_default=True,
    metavar="N",
    help="Games in the closing match; 0 leaves it out.",
)
@click.option("--device", metavar="NAME", help="Fit on this PyTorch device.  [default: cuda if there is one, or cpu]")
@click.option("--rate", type=click.FloatRange(0, 1, min_open=True), metavar="R", help="The highest learning rate.")
@click.option("--width", type=click.IntRange(1), metavar="N", help="The size of the network's first layer.")
@click.option("--seed", type=click.IntRange(0, 2**32), default=0, metavar="N", help="0 draws a fresh one.")
def train(spec: tuple[str, ...], also: tuple[str, ...], **flags: Any) -> None:
    """Train a network for a game by self-play, and match it against the engine's default.

    SPEC is a game such as "L4 S5 N2". The option EvalFile loads the network.
    """
    from ninefold.training.request import GATE, PLAY, TrainingFlags
    from ninefold.workers.interface import WorkerKilled

    request = TrainingFlags([" ".join(spec), *also], **flags)
    for flag, number in (("--minutes", request.minutes), ("--rate", request.rate)):
        if math.isnan(number or 0):
            raise click.BadParameter("nan is not a number", param_hint=f"'{flag}'")
    games = request.read_games()
    request.check_flags()
    request.check_files()
    if request.only not in (PLAY, GATE) and find_spec("torch") is None:
        raise InputError("train needs PyTorch: in Ninefold's checkout, run pip install '.[train]'")
    try:
        if request.only in (PLAY, GATE):
            from ninefold.training.stages import gate_alone, play_alone

            (play_alone if request.only == PLAY else gate_alone)(request, games)
        else:
            from ninefold.training.run import train as run

            run(request, games)
    except WorkerKilled as error:
        raise InputError(f"{error}, perhaps for lack of memory: add --resume to go on") from None
    except KeyboardInterrupt:
        click.echo("Stopped. Every finished game is kept, and the same command with --resume goes on.", err=True)
        raise SystemExit(INTERRUPTED) from None
