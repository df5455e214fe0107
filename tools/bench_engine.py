"""The engine's speed, memory and punctuality, each beside its yardstick in the same run.

    python -m tools.bench_engine --baseline ./uttt

The baseline is any program that takes `playouts N` or `perft N` as arguments and answers as the engine does.
"""

import subprocess
import sys
from collections.abc import Callable, Iterator
from random import Random
from statistics import median
from time import perf_counter

import click
import psutil

from engine.registry import new_game
from tools.process import NINEFOLD, Engine, number_after

ROUNDS = 3
HASH = 64
CLOCK_SPECS = (
    *("classic", "ultimate", "codingame", "meta", "gomoku", "cube", "ultimate-cube", "qubic", "tesseract", "S2 N4 D4"),
    *("ultimate T3", "meta T4", "L3 S4 N2", "L5 S25", "L5 S20 line=exact", "L4 S9 T4", "L4 S6 D3", "S16 N2", "S16 D3"),
    *("L5 S16 D4", "S16 D4 T3", "L3 S5 N3 D3 free=nearest", "S3 N4 D4 send=mirror", "L4 S8 N2 D3 tiebreak=count"),
    *("S16 N4", "L5 S16 N2 D4", "L2 S16 N4 D4 T4", "S16 N4 D4", "triumph six=on", "tachon chars=10 size=8 kill=lost"),
)


def side_by_side(name: str, ours: Callable[[], float], theirs: Callable[[], float], unit: str) -> str:
    """Medians of rounds that alternate, so that a busy spell hits both."""
    rounds = [(ours(), theirs()) for _ in range(ROUNDS)]
    first, second = (median(column) for column in zip(*rounds, strict=True))
    return f"{name}: {first:,.0f} beside {second:,.0f} {unit}, {median(a / b for a, b in rounds):.2f}x"


def counting_rate(line: str) -> float:
    return 1000 * number_after("nodes" if line.startswith("perft") else "playouts", line) / number_after("time", line)


def count(command: str, threads: int = 1) -> float:
    with Engine(f"setoption name Threads value {threads}") as engine:
        return counting_rate(engine.ask(command, command)[-1])


def search(spec: str, method: str, threads: int = 1, **variables: str) -> float:
    options = f"setoption name Search value {method}", f"setoption name Threads value {threads}"
    with Engine(f"game {spec}", *options, **variables) as engine:
        return number_after("nps", engine.ask("go movetime 1000", "bestmove")[-2])


def openspiel_search(spec: str) -> float:
    from tools.peers.openspiel import OpenSpiel

    peer = OpenSpiel()
    peer.begin(new_game(spec))
    started = perf_counter()
    return float(peer.search(peer.rules.new_initial_state(), 1000).explore_count / (perf_counter() - started))


def counting(baseline: str) -> Iterator[str]:
    def compare(command: str) -> str:
        def theirs() -> float:
            return counting_rate(subprocess.check_output([baseline, *command.split()], text=True))

        return side_by_side(f"{command}, beside the baseline", lambda: count(command), theirs, "a second")

    yield from map(compare, ("playouts 4000000", "perft 9"))


def leaves(_baseline: str) -> Iterator[str]:
    def compare(spec: str) -> str:
        name = f"tree search with playouts on {spec}, beside OpenSpiel"
        return side_by_side(name, lambda: search(spec, "playouts"), lambda: openspiel_search(spec), "leaves a second")

    yield from map(compare, ("ultimate", "gomoku"))


def threads(_baseline: str) -> Iterator[str]:
    def compare(name: str, rate: Callable[[int], float]) -> str:
        return side_by_side(f"{name}, two threads beside one", lambda: rate(2), lambda: rate(1), "a second")

    yield compare("playouts", lambda n: count("playouts 8000000", n))
    yield compare("alpha-beta", lambda n: search("ultimate", "alphabeta", n))
    yield compare("tree search", lambda n: search("ultimate", "playouts", n))


def vectors(_baseline: str) -> Iterator[str]:
    def compare(spec: str) -> str:
        name = f"the search of {spec}, beside the portable build"
        return side_by_side(
            name, lambda: search(spec, "auto"), lambda: search(spec, "auto", NINEFOLD_PORTABLE="1"), "nodes a second"
        )

    yield from map(compare, ("codingame", "gomoku", "meta"))


def start(_baseline: str) -> Iterator[str]:
    def engine() -> float:
        started = perf_counter()
        with subprocess.Popen([NINEFOLD], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
            assert process.stdin and process.stdout
            process.stdin.write(b"ugi\n")
            answer = b""
            while b"ugiok" not in answer:
                answer += process.stdout.read(4096)
            return perf_counter() - started

    def python() -> float:
        started = perf_counter()
        subprocess.run([sys.executable, "-c", "pass"], check=True)
        return perf_counter() - started

    def typical(once: Callable[[], float]) -> Callable[[], float]:
        return lambda: 1e6 * median(once() for _ in range(15))

    yield side_by_side("start to ugiok, beside python -c pass", typical(engine), typical(python), "microseconds")


def memory(_baseline: str) -> Iterator[str]:
    for spec in ("ultimate", "S16 N4 D4"):
        with Engine(f"setoption name Hash value {HASH}", f"game {spec}") as engine:
            process, peak = psutil.Process(engine.process.pid), 0
            line = engine.ask("go movetime 60000", "info", "bestmove")[-1]
            while not line.startswith("bestmove"):
                peak = max(peak, process.memory_info().rss)
                line = engine.ask("", "info", "bestmove")[-1]
            yield f"peak memory in 60 s of {spec}: Hash + {peak / 2**20 - HASH:.0f} MiB"


def clock(_baseline: str) -> Iterator[str]:
    """From sending `go` to reading `bestmove`: a game's first search, with nothing made ready, and later ones."""
    rng, delays = Random(1), []
    with Engine() as engine:
        for spec in CLOCK_SPECS:
            game = new_game(spec)
            engine.ask(f"game {spec}\nquery game", "response")
            while not game.over and len(game.history) < 40:
                if not game.chance and len(game.history) % 13 < 2:
                    engine.ask(f"position startpos moves {' '.join(game.history_words())}\nquery turn", "response")
                    started = perf_counter()
                    engine.ask("go movetime 50", "bestmove")
                    delays.append((1000 * (perf_counter() - started) - 50, spec))
                game.play(game.random_move(rng))
    worst = ", ".join(f"{delay:.1f} ms ({spec})" for delay, spec in sorted(delays, reverse=True)[:3])
    yield f"go movetime 50, {len(delays)} searches in {len(CLOCK_SPECS)} specs, the latest: {worst}"


PARTS = {part.__name__: part for part in (counting, leaves, threads, vectors, start, clock, memory)}


@click.command(help=__doc__)
@click.option("--baseline", type=click.Path(exists=True, dir_okay=False, resolve_path=True), required=True)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(baseline: str, parts: tuple[str, ...]) -> None:
    for name in parts or PARTS:
        for line in PARTS[name](baseline):
            click.echo(line)


if __name__ == "__main__":
    main()
