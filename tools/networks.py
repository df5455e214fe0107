"""Remake shipped networks in place with `ninefold train`: `python -m tools.networks NAME...`."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import click

from cython_core.weights import SHIPPED

WORK = Path("build/networks")
SHORT_GAMES = (
    "S3 N2",
    "S3 N2 T3 tiebreak=count",
    "L3 S4 N2",
    "S3 N2 D3",
    "S3 N3",
    "L3 S4 N2 T3",
    "L4 S9 N1 T4",
    "L4 S5 N2 tiebreak=count",
    "L3 S5 N2",
    "L2 S3 N3 free=nearest send=mirror",
    "L3 S4 N2 T4 line=exact",
    "L5 S12 N1 T3",
    "L4 S6 N1 D3 T3",
    "S3 N3 free=nearest tiebreak=count",
)
MORE_GAMES = (
    "L2 S3 N4",
    "L5 S7 N1 D3",
    "S3 N2 D3 T4",
    "S3 N3 T3 send=mirror tiebreak=count",
    "L4 S7 N2",
    "L3 S4 N3",
    "S2 N3 D3 T3",
    "S3 N4",
)


class Recipe(NamedTuple):
    specs: tuple[str, ...]
    minutes: float
    """On two cores."""
    start: str | None = None
    """The recipe whose network it goes on from."""
    flags: tuple[str, ...] = ()


ANY_GRID = ("--general", "--any-game")
STAGES = {
    "first": Recipe(("L3 S4 N2",), 2, None, (*ANY_GRID, "--nodes=48")),
    "second": Recipe(SHORT_GAMES, 3, "first", (*ANY_GRID, "--nodes=32")),
}
"""Steps toward `default`, which are not shipped."""
RECIPES = {
    "default": Recipe(SHORT_GAMES + MORE_GAMES, 16, "second", (*ANY_GRID, "--nodes=48")),
    "meta": Recipe(("meta",), 13, "default"),
    "ultimate-cube": Recipe(("ultimate-cube",), 5, "default"),
    "l3-s4-n2": Recipe(("L3 S4 N2",), 6, "default"),
    "l3-s4-n2-t3": Recipe(("L3 S4 N2 T3",), 3, "default"),
    "l4-s9-t4": Recipe(("L4 S9 T4",), 2, "default"),
    "ultimate-general": Recipe(("ultimate",), 3, "default", ("--general",)),
    "ultimate-count": Recipe(("codingame",), 40),
    "ultimate-draw": Recipe(("ultimate",), 8, "ultimate-count"),
    "gomoku": Recipe(("gomoku", "gomoku S20", "gomoku line=exact", "gomoku S20 line=exact"), 60),
    "renju": Recipe(("renju",), 15, "gomoku"),
    "triumph-plain": Recipe(("triumph",), 5),
    "triumph-six": Recipe(("triumph six=on",), 2, "triumph-plain"),
    "triumph-pressure-six": Recipe(("triumph pressure=on six=on",), 2, "triumph-six"),
    "triumph-pressure": Recipe(("triumph pressure=on",), 2, "triumph-pressure-six"),
} | {
    f"tachon-{kill}-{name}": Recipe((f"tachon chars=7 size=7 kill={kill} {rule}",), 3)
    for kill in ("keep", "lost")
    for name, rule in {"lose": "", "standing": "wasted=erase", "dead": "wasted=erase erase=dead"}.items()
}


def make(name: str) -> Path:
    """A run that was stopped goes on, and one that has ended is not made again."""
    (first, *others), minutes, start, flags = (STAGES | RECIPES)[name]
    out = WORK / f"{name}.nnue"
    command = [sys.executable, "-m", "ninefold", "train", first, *(f"--also={spec}" for spec in others), *flags]
    command += [f"--out={out}", f"--minutes={minutes}", f"--start={make(start) if start else 'random'}"]
    subprocess.run([*command, "--resume", "--games=0", "--gate=0", "--seed=1"], check=True)
    return out


@click.command(help=__doc__)
@click.argument("names", nargs=-1, required=True, type=click.Choice(list(RECIPES)))
def main(names: tuple[str, ...]) -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    for name in names:
        shutil.copyfile(make(name), Path(SHIPPED) / f"{name}.nnue")


if __name__ == "__main__":
    main()
