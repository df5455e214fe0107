"""Measure `ninefold search` beside its searches alone: `python -m tools.bench_search`."""

import subprocess
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import click
import psutil

from engine.game import Game
from engine.limits import Limits
from engine.registry import new_game
from engine.session import Session
from tools.process import NINEFOLD

NODES = 1000


def positions(spec: str, count: int) -> list[Game]:
    rng, games = Random(1), list[Game]()
    while len(games) < count:
        game = new_game(spec)
        for _ in range(rng.randrange(4, 30)):
            if not game.over:
                game.play(game.random_move(rng))
        games += [game] * (not game.over)
    return games


def searches_alone(games: list[Game]) -> float:
    session = Session()
    session.game = games[0]
    session.prepare()
    started = perf_counter()
    for session.game in games:
        session.forget()
        session.search(Limits(nodes=NODES))
    return perf_counter() - started


def command(path: Path, *flags: str, weighs: bool = False) -> float:
    """Its seconds; or if it `weighs`, the most MiB that it and its workers held."""
    started, most = perf_counter(), 0.0
    with psutil.Popen([NINEFOLD, "search", path, *flags], stdout=subprocess.DEVNULL) as process:
        while weighs and process.poll() is None:
            try:
                most = max(most, sum(each.memory_info().rss for each in (process, *process.children())) / 2**20)
            except psutil.Error:
                break
            sleep(0.02)
    return most if weighs else perf_counter() - started


@click.command(help=__doc__)
@click.argument("specs", nargs=-1, required=True)
@click.option("--count", default=10_000, show_default=True, help="Positions in each round.")
@click.option("--memory", is_flag=True, help="Weigh a thousand lines and a million, in place of timing.")
def main(specs: tuple[str, ...], count: int, memory: bool) -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, "positions")
        for spec in specs:
            games = positions(spec, 1000 if memory else count)
            text = "".join(" ".join(game.history_words()) + "\n" for game in games)
            for times in (1, 1000) if memory else ():
                path.write_text(text * times)
                held = command(path, f"--game={spec}", "--nodes=1", weighs=True)
                click.echo(f"{spec}, {times * len(games):,} lines: {held:.0f} MiB")
            if not memory:
                path.write_text(text)
                flags = f"--game={spec}", f"--nodes={NODES}"
                rounds = [
                    (searches_alone(games), command(path, *flags), command(path, *flags, "--concurrency=2"))
                    for _ in range(3)
                ]
                overhead, gain = (
                    median(one / alone for alone, one, _ in rounds),
                    median(one / two for _, one, two in rounds),
                )
                click.echo(f"{spec}: {overhead:.2f} times the searches alone; {gain:.2f} times as fast on two cores")


if __name__ == "__main__":
    main()
