"""Measure the arena itself, through the real commands.

python tools/bench_arena.py throughput overhead report memory
python tools/bench_arena.py clock          # 2,000 games at tc=0.2+0.002; several minutes
"""

import argparse
import dataclasses
import itertools
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

from arena.results import ResultsReader
from protocol.client.spawn import python_command

NINEFOLD = python_command("launch")

# Replays one game of Ultimate, and gives as each move's value the ms between reading `position` and answering.
STOPWATCH = """
import sys, time
moves = sys.argv[1].split()
for line in sys.stdin:
    word = line.split(None, 1)[0]
    if word == "position":
        started, ply = time.perf_counter(), max(line.count(" ") - 2, 0)
    elif word == "go":
        print(f"info value {min((time.perf_counter() - started) * 1000, 1):.4f}\\nbestmove {moves[ply]}", flush=True)
    elif word in ("ugi", "isready"):
        print("ugiok" if word == "ugi" else "readyok", flush=True)
"""


def timed(*arguments: object) -> float:
    started = time.perf_counter()
    subprocess.run([*NINEFOLD, *map(str, arguments)], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def match(out: Path, games: int, *arguments: object) -> float:
    return timed("match", "--games", games, "--concurrency", 2, "--seed", 1, "--out", out, "--overwrite", *arguments)


def throughput(out: Path) -> None:
    seconds = match(out, 2000, "--each", "nodes=1")
    moves = sum(len(game.moves) - game.opening for game in ResultsReader(out).games())
    print(f"throughput: {2000 / seconds:.0f} games and {moves / seconds:.0f} moves a second, start-up included")


def overhead(out: Path) -> None:
    """What an engine is charged beyond the time that it measures itself."""
    match(out, 2, "--each", "nodes=1", "--opening-moves", 0)
    script = out.with_name("stopwatch.py")
    script.write_text(STOPWATCH)
    command = shlex.join([sys.executable, str(script), " ".join(next(ResultsReader(out).games()).moves)])
    seconds = match(out, 2000, "--each", f"cmd={command}", "tc=60", "--opening-moves", 0)
    extra = [
        charged - used
        for game in ResultsReader(out).games()
        for charged, used in zip(game.times, game.values, strict=True)
        if charged is not None and used is not None
    ]
    mean, (*_, high) = statistics.fmean(extra), statistics.quantiles(extra, n=100)
    print(f"overhead: mean {mean:.3f} ms, median {statistics.median(extra):.3f}, 99th percentile {high:.3f}", end="")
    print(f" over {len(extra)} moves; {2000 / seconds:.0f} games a second with engines that do nothing")


def clock(out: Path) -> None:
    seconds = match(out, 2000, "--each", "tc=0.2+0.002")
    print(f"clock: ended by {dict(Counter(game.reason for game in ResultsReader(out).games()))} in {seconds:.0f} s")


def report(out: Path) -> None:
    """A file of 100,000 games, made of 200 real ones under new numbers."""
    match(out, 200, "--each", "nodes=1")
    games = sorted(ResultsReader(out).games(), key=lambda game: game.number or 0)
    with out.open("w") as file:
        for index, game in zip(range(100_000), itertools.cycle(games)):
            file.write(dataclasses.replace(game, number=index + 1, round=index // 2 + 1).to_line())
    times = ", ".join(f"{form} {timed('report', out, '--format', form):.1f} s" for form in ("text", "html"))
    print(f"report: 100,000 games in {out.stat().st_size >> 20} MiB: {times}")


def memory(out: Path) -> None:
    """The arena and its referees, early in a run and late."""
    arguments = "match --game classic --games 1000000 --concurrency 2 --each nodes=1 --overwrite --out"
    with subprocess.Popen([*NINEFOLD, *arguments.split(), out], stdout=subprocess.PIPE, text=True) as run:
        assert run.stdout
        arena = psutil.Process(run.pid)
        for games, _ in enumerate((line for line in run.stdout if line.startswith("Game ")), 1):
            if games in (2000, 10_000, 30_000):
                resident = sum(process.memory_info().rss for process in (arena, *arena.children()))
                print(f"memory: {resident / 2**20:.1f} MiB after {games} games")
            if games == 30_000:
                run.terminate()


def main() -> None:
    benchmarks = {each.__name__: each for each in (throughput, overhead, clock, report, memory)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="+", choices=benchmarks)
    with tempfile.TemporaryDirectory() as folder:
        for name in parser.parse_args().names:
            benchmarks[name](Path(folder, "games.jsonl"))


if __name__ == "__main__":
    main()
