"""The commands `solve` and `verify`. What they need is imported when they run, so that `--help` stays quick."""

import os
from pathlib import Path
from typing import Any

import click

from engine.errors import printable

FILE = click.Path(dir_okay=False, path_type=Path)
NOT_PROVEN = 1


@click.command()
@click.argument("spec", nargs=-1, required=True)
@click.option("--position", metavar="TEXT", help="Begin at this position string.")
@click.option("--moves", metavar="LIST", default="", help='Begin after these moves, as in "4,4 3,3" or h8i9j10.')
@click.option("--proof", metavar="FILE", type=FILE, help="Write a certificate, which `ninefold verify` checks.")
@click.option("--state", metavar="FILE", type=FILE, help="Go on from this file, and save to it until the end.")
@click.option("--overwrite", is_flag=True, help="Let --proof or --state replace a file of another kind.")
@click.option("--multipv", metavar="N", default="1", help="Give the values of the best N moves.  [default: 1]")
@click.option("--movetime", metavar="MS", type=click.IntRange(0, 2**63 - 1), help="Give up after so long.")
@click.option("--nodes", metavar="N", type=click.IntRange(1, 2**63 - 1), help="Give up after so many.")
@click.option("--threads", metavar="N", default=str(min(os.cpu_count() or 1, 64)), help="[default: all cores]")
@click.option("--hash", "mebibytes", metavar="MIB", default="512", help="Memory for the search.  [default: 512]")
@click.option("--scheduler", metavar="ADDRESS", help="Share the proof out among this Dask scheduler's workers.")
@click.option("--quiet", is_flag=True, help="Print only the answer.")
def solve(spec: tuple[str, ...], **flags: Any) -> None:
    """Prove the value of a game for two teams.

    SPEC is a game such as qubic or "L5 S7". The exit status is 1 if it was stopped or gave up.
    """
    from ninefold.proofs.run import Request, run

    if not run(Request(" ".join(spec), **flags)):
        raise SystemExit(NOT_PROVEN)


@click.command()
@click.argument("file", type=FILE)
def verify(file: Path) -> None:
    """Check a certificate from the rules alone.

    It states what was proven; or it names the first hole, and the exit status is 1.
    """
    from verifier import Hole
    from verifier.certificate import read
    from verifier.check import check

    try:
        click.echo(printable(check(read(file))))
    except Hole as hole:
        click.echo(f"not proven: {printable(str(hole))}")
        raise SystemExit(NOT_PROVEN) from None
