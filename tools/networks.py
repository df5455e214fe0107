"""Train shipped networks for one more generation each, in place: `python -m tools.networks NAME...`.

Each goes on from its shipped self, and is replaced by a candidate that has beaten it. Where no match can tell the two
apart it is always replaced, and its recipe says how to judge it. The games of all generations are kept in
runs/networks, and a run that was stopped goes on. It uses one core, so start one for each, or give `--cores`.
"""

import secrets
import subprocess
import sys
from math import hypot
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import click

from cython_core.weights import SHIPPED, Weights
from engine.networks import read_network
from ninefold.files.whole import write_file
from ninefold.training.gate import Strength, measure

WORK = Path("runs/networks")
GATE, MOVETIME = 600, 2  # games, and ms
NESTED_SHAPES = (
    "L3 S4 N2", "S3 N2 D3", "S3 N3", "L4 S5 N2", "L3 S5 N2", "S4 N2", "L4 S6 N2", "L3 S6 N2", "L4 S7 N2", "L3 S4 N3",
)  # fmt: skip
L2_SHAPES = (
    "L2 S3 N2", "L2 S3 N3", "L2 S4 N2", "S2 N2 D3", "S2 N3", "S2 N4", "S2 N3 D3", "S2 N2 D4", "L2 S3 N2 D3", "L2 S3 N4",
)  # fmt: skip
NESTED_OPTIONS = ("", "tiebreak=count", "T3", "T4 tiebreak=count", "line=exact send=mirror free=nearest")
CROWDED_SHAPES = ("L3 S5", "L4 S9", "L5 S12", "L4 S6 D3", "S4 D3", "L4 S5 D4", "L5 S7 D3", "L5 S6 D4")


def with_options(shapes: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"{shape} {options}".strip() for shape in shapes for options in NESTED_OPTIONS)


DEFAULT_GAMES = (
    *with_options(NESTED_SHAPES),
    *(f"{shape} T{teams}" for shape in CROWDED_SHAPES for teams in (3, 4)),
    *("S3 N2", "S3 N2 T3 tiebreak=count", "S3 N4"),
)
DEFAULT_JUDGES = ("L4 S5 N2", "S3 N3 tiebreak=count", "L3 S5 N2", "L3 S6 N2", "S4 N2 tiebreak=count")
L2_GAMES = (*with_options(L2_SHAPES), "L2 S6 N2", "L2 S9 N2", "L2 S12 N2", "L2 S10 N2 T3", "L2 S5 N2 D3")
L2_JUDGES = ("S2 N4", "L2 S3 N3", "S2 N3 D3", "L2 S4 N2", "L2 S9 N2")
LARGE_GAMES = (
    "S3 N2 D4", "S3 N2 D4 T3", "S3 N2 D4 tiebreak=count", "L3 S5 N2 D3", "L4 S5 N2 D3", "L3 S9 N2", "L3 S12 N2 T4",
    "L4 S10 N2 line=exact", "L4 S9 N2 T3 tiebreak=count", "L5 S12 N2", "L6 S9 N2 tiebreak=count", "L4 S5 N3",
    "S4 N3 tiebreak=count", "S4 N3 tiebreak=count send=mirror free=nearest", "S4 N3 T3 tiebreak=count",
)  # fmt: skip
LARGE_JUDGES = ("S3 N2 D4", "L3 S9 N2", "L4 S5 N2 D3", "S4 N3 tiebreak=count")
FLAT_GAMES = (
    "L6 S16", "L6 S12", "L6 S19", "L6 S14 line=exact", "L7 S17", "L4 S5", "L4 S7", "L4 S9", "L4 S8 line=exact",
    "S5 N1 D3", "L4 S5 D3", "L5 S6 D3", "L5 S8 D3", "L6 S8 D3", "S4 N1 D4", "S5 N1 D4",
)  # fmt: skip
FLAT_JUDGES = ("L6 S16", "L6 S12", "L4 S5 D3", "L5 S8 D3", "S4 N1 D4")


class Recipe(NamedTuple):
    specs: tuple[str, ...]
    nodes: int
    play: float
    """Minutes."""
    fit: float = 0
    """Minutes, on the games of all generations. With none, the network is fitted while it plays, to the newer ones."""
    flags: tuple[str, ...] = ()
    gate: int = GATE
    judges: tuple[str, ...] = ()
    """The games of the match, which are for as many teams each; by default the first spec."""
    start: Path | None = None
    cores: int = 1


def dice(spec: str, play: float, fit: float = 0) -> Recipe:
    """Luck would decide a match, so `tools.dice.bench` is the judge of these."""
    return Recipe((spec,), 1, play, fit, gate=0)


RECIPES = {
    "default": Recipe(DEFAULT_GAMES, 64, 20, 45, ("--general", "--any-game"), 1200, DEFAULT_JUDGES),
    "l2": Recipe(L2_GAMES, 128, 15, 17, ("--general", "--any-game"), 1200, L2_JUDGES),
    "large": Recipe(LARGE_GAMES, 128, 60, 36, ("--general", "--any-game"), 1200, LARGE_JUDGES),
    "meta": Recipe(("meta",), 160, 30, 12, gate=300),
    "ultimate-cube": Recipe(("ultimate-cube",), 160, 28, 12),
    "l3-s4-n2": Recipe(("L3 S4 N2",), 160, 30, 12),
    "l3-s4-n2-t3": Recipe(("L3 S4 N2 T3",), 80, 10, 4),
    "l4-s9-t4": Recipe(("L4 S9 T4",), 80, 5, gate=0),  # all networks draw it: judge one against Search=playouts
    "ultimate-general": Recipe(("ultimate",), 80, 20, 6, ("--general",)),
    "ultimate-count": Recipe(("codingame",), 800, 90, 40, gate=2000),
    "ultimate-draw": Recipe(("ultimate",), 800, 35, 17, gate=2000),
    "gomoku": Recipe(("gomoku", "gomoku S20", "gomoku line=exact"), 500, 50, 50, gate=2000),
    "renju": Recipe(("renju",), 500, 35, 20, gate=1200),
    "qubic": Recipe(("qubic",), 2000, 6, 4),
    "flat": Recipe(FLAT_GAMES, 600, 25, 20, ("--any-game",), judges=FLAT_JUDGES),
    "triumph-plain": dice("triumph", 5),
    "triumph-six": dice("triumph six=on", 5),
    "triumph-pressure": dice("triumph pressure=on", 12, 6),
    "triumph-pressure-six": dice("triumph pressure=on six=on", 6, 3),
} | {
    f"tachon-{kill}-{name}": dice(f"tachon chars=7 size=7 kill={kill} {rule}", 3)
    for kill in ("keep", "lost")
    for name, rule in {"lose": "", "standing": "wasted=erase", "dead": "wasted=erase erase=dead"}.items()
}


def match(candidate: Weights, champion: Weights, recipe: Recipe) -> Strength:
    specs, found = recipe.judges or recipe.specs[:1], []
    for spec in specs:
        count, seed = recipe.gate // len(specs), secrets.randbits(32)
        found.append(measure(candidate, champion, spec, count, MOVETIME, seed, recipe.cores))
        click.echo(f"{spec}: {found[-1]}")
    games, scores, margins, fair = zip(*found, strict=True)
    return Strength(sum(games), fmean(scores), hypot(*margins) / len(specs), fair[0])


def train_generation(name: str, recipe: Recipe) -> None:
    shipped, out, state = Path(SHIPPED, f"{name}.nnue"), WORK / f"{name}.nnue", WORK / f"{name}.nnue.state"

    def train(*flags: str) -> None:
        specs = recipe.specs[0], *(f"--also={spec}" for spec in recipe.specs[1:])
        flags += (*recipe.flags, f"--out={out}", f"--nodes={recipe.nodes}")
        flags += (f"--concurrency={recipe.cores}", "--games=0")
        subprocess.run([sys.executable, "-m", "ninefold", "train", *specs, *flags], check=True)

    start = f"--start={recipe.start or shipped}"
    if recipe.fit:
        if recipe.play and not state.exists():
            train("--only=play", f"--minutes={recipe.play}", f"--start={shipped}")
        train("--only=fit", f"--minutes={recipe.fit}", start, "--resume")
    else:
        train("--gate=0", f"--minutes={recipe.play}", start, "--resume")
    candidate = read_network(f"{out}.candidate")
    strength = match(candidate, read_network(str(shipped)), recipe) if recipe.gate else None
    if is_shipped := strength is None or strength.wins:
        write_file(shipped, candidate.to_bytes())
    for path in filter(Path.exists, (state, out, Path(f"{out}.candidate"))):
        path.replace(path.with_name(f"last-{path.name}"))
    click.echo(f"{name} is {'replaced' if is_shipped else 'kept'}: {strength or 'no match'}.")


@click.command(help=__doc__)
@click.argument("names", nargs=-1, required=True, type=click.Choice(list(RECIPES)))
@click.option("--play", type=click.FloatRange(0), help="Minutes of self-play, in place of the recipe's.")
@click.option("--fit", type=click.FloatRange(0), help="Minutes of fitting, likewise.")
@click.option("--nodes", type=click.IntRange(1), help="Nodes a move, likewise.")
@click.option("--cores", type=click.IntRange(1), help="Games at once, in self-play and in the match.")
@click.option(
    "--start", type=click.Path(exists=True, path_type=Path), help="Fit from another network, such as a kin's."
)
def main(names: tuple[str, ...], **changes: Any) -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    for name in names:
        given = {key: value for key, value in changes.items() if value is not None}
        train_generation(name, RECIPES[name]._replace(**given))


if __name__ == "__main__":
    main()
