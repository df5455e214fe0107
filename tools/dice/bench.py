"""The dice games' solving times, and what their searches lose against exact play: `python -m tools.dice.bench`."""

import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product
from random import Random
from statistics import fmean, stdev

import click

from engine.events import Solved
from engine.game import Game
from engine.limits import Limits
from engine.memory import allocate
from engine.options import LEVELS
from engine.registry import new_game
from engine.session import Session
from ninefold.training.dice.exact import Oracle
from ninefold.training.dice.tachon import LEFT_OUT
from ninefold.training.dice.triumph import endings
from tools.tasks import finished

RULES = [
    f"{kill} {wasted}"
    for kill in ("kill=keep", "kill=lost")
    for wasted in ("wasted=lose", "wasted=erase", "wasted=erase erase=dead")
]
TRIUMPHS = [f"triumph pressure={pressure} six={six}" for pressure, six in product(("off", "on"), repeat=2)]
SECONDS_A_MOVE = 0.02
DECISIONS = 100  # from each table


def timed_solve(game: Game, mebibytes: int) -> tuple[float, float]:
    """The value, and the processor's seconds."""
    session = Session()
    session.set_option("Hash", str(mebibytes))
    session.game, started = game, time.process_time()
    answer = session.solve()
    if not isinstance(answer, Solved):
        raise click.ClickException(f"unsolved: {game.spec}, {game.fen()}")
    return answer.value, time.process_time() - started


def faults(game: Game, oracle: Oracle, rng: Random) -> list[tuple[float, float]]:
    """What a search without tables gives away, and how far off its value is, at each of some real choices in games of
    nearly exact play from this position."""
    searcher, found = game.kernel()[0].Expectimax(allocate(16), False), list[tuple[float, float]]()
    while len(found) < DECISIONS:
        for position in oracle.walk(game.copy(), rng, slips=0.1, most=200):
            if not position.chance and rng.random() < 0.3 and max((costs := oracle.costs(position)).values()) > 1e-7:
                value, _, (move, *_) = finished(searcher, position.core, hard_time=SECONDS_A_MOVE).lines()[0]
                found.append((costs[move], abs(value - oracle.value(position.core))))
    return found[:DECISIONS]


def judged(games: Iterable[Game], mebibytes: int, rng: Random) -> str:
    losses, errors = zip(
        *(fault for game in games for fault in faults(game, Oracle(game, mebibytes), rng)), strict=True
    )
    return f"{summary(losses)}; the value is off by {fmean(errors):.4f}"


def summary(found: Sequence[float]) -> str:
    margin = 1.96 * stdev(found) / len(found) ** 0.5
    return f"{fmean(found):.6f} +/- {margin:.6f} a decision over {len(found)}, at worst {max(found):.4f}"


def tachon(_rng: Random) -> Iterator[str]:
    for deal in ("chars=3 size=3", "chars=5 size=4", "chars=6 size=5", "chars=8 size=6"):
        solved = [timed_solve(new_game(f"tachon {deal} {rules}"), 1024) for rules in RULES]
        yield f"{deal}: {' '.join(f'{value:.6f}' for value, _ in solved)}; at most {max(t for _, t in solved):.3f} s"


def edge(_rng: Random) -> Iterator[str]:
    for deal, mebibytes in (("chars=8 size=8", 1024), ("chars=10 size=8", 8192), ("x=2,3,4,5,6 o=2,3,4,6,6", 64)):
        value, seconds = timed_solve(new_game(f"tachon {deal} {RULES[-1]}"), mebibytes)
        yield f"{deal} {RULES[-1]}, Hash {mebibytes}: {value:.6f} in {seconds:.1f} s"


def tachon_loss(rng: Random) -> Iterator[str]:
    for rules in (RULES[1], *RULES[3:]):  # under the other two, every action is as good as any
        games = [new_game(f"tachon {deal} {rules}") for deal in LEFT_OUT]
        yield f"{rules}: {judged(games, 2048, rng)}"


def triumph(rng: Random) -> Iterator[str]:
    for spec, (open_cells, count) in product(TRIUMPHS, ((3, 10), (4, 3))):
        slowest = max(timed_solve(game, 64)[1] for game in islice(endings(spec, open_cells, rng), count))
        yield f"{spec}, {open_cells} cells open: at most {slowest:.2f} s in {count} positions"


def triumph_loss(rng: Random) -> Iterator[str]:
    for spec in TRIUMPHS:
        games = islice(endings(spec, 4, rng), 12)
        yield f"{spec}: {judged(games, 64, rng)}"


def tachon_levels(rng: Random) -> Iterator[str]:
    """The table tells what each level gives away, which a match could show only in a hundred thousand games."""
    session = Session()
    session.set_game(f"tachon {RULES[-1]}")
    start = session.game
    oracle = Oracle(start, 16)
    for level in LEVELS:
        session.set_option("Level", level)
        found = []
        for _ in range(100):
            for session.game in oracle.walk(start.copy(), rng, slips=0.1):
                if not session.game.chance:
                    found.append(oracle.costs(session.game)[session.search(Limits(movetime=100)).move or 0])
        yield f"{level}: {summary(found)}"


PARTS = {part.__name__: part for part in (tachon, edge, tachon_loss, tachon_levels, triumph, triumph_loss)}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--seed", default=1)
def main(parts: tuple[str, ...], seed: int) -> None:
    for name in parts or PARTS:
        for line in PARTS[name](Random(seed)):
            click.echo(line)


if __name__ == "__main__":
    main()
