"""Measure the arena itself, through the real commands.

python -m tools.bench_arena throughput overhead report memory
python -m tools.bench_arena clock                  # 2,000 games at tc=0.2+0.002; several minutes
python -m tools.bench_arena --scale 0.05 clock     # a twentieth of the games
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

from ninefold.records.games import read_games
from protocol.client.spawn import python_command

NINEFOLD = python_command()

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


def throughput(out: Path, games: int) -> None:
    seconds = match(out, games, "--each", "nodes=1")
    moves = sum(len(game.moves) - game.opening for game in read_games(out))
    print(f"throughput: {games / seconds:.0f} games and {moves / seconds:.0f} moves a second, start-up included")


def overhead(out: Path, games: int) -> None:
    """What an engine is charged beyond the time that it measures itself."""
    match(out, 2, "--each", "nodes=1", "--opening-moves", 0)
    script = out.with_name("stopwatch.py")
    script.write_text(STOPWATCH)
    command = shlex.join([sys.executable, str(script), " ".join(next(read_games(out)).moves)])
    seconds = match(out, games, "--each", f"cmd={command}", "tc=60", "--opening-moves", 0)
    extra = [
        charged - used
        for game in read_games(out)
        for charged, used in zip(game.times, game.values, strict=True)
        if charged is not None and used is not None
    ]
    mean, (*_, high) = statistics.fmean(extra), statistics.quantiles(extra, n=100)
    print(f"overhead: mean {mean:.3f} ms, median {statistics.median(extra):.3f}, 99th percentile {high:.3f}", end="")
    print(f" over {len(extra)} moves; {games / seconds:.0f} games a second with engines that do nothing")


def clock(out: Path, games: int) -> None:
    seconds = match(out, games, "--each", "tc=0.2+0.002")
    print(f"clock: ended by {dict(Counter(game.reason for game in read_games(out)))} in {seconds:.0f} s")


def report(out: Path, games: int) -> None:
    """A large file, made of 200 real ones under new numbers."""
    match(out, 200, "--each", "nodes=1")
    real = sorted(read_games(out), key=lambda game: game.number or 0)
    with out.open("w") as file:
        for index, game in zip(range(games), itertools.cycle(real)):
            file.write(dataclasses.replace(game, number=index + 1, round=index // 2 + 1).to_line())
    times = ", ".join(f"{form} {timed('report', out, '--format', form):.1f} s" for form in ("text", "html"))
    print(f"report: {games:,} games in {out.stat().st_size >> 20} MiB: {times}")


def memory(out: Path, games: int) -> None:
    """The arena and its referees, early in a run and late."""
    arguments = f"match --game classic --games {100 * games} --concurrency 2 --each nodes=1 --overwrite --out"
    with subprocess.Popen([*NINEFOLD, *arguments.split(), out], stdout=subprocess.PIPE, text=True) as run:
        assert run.stdout
        arena = psutil.Process(run.pid)
        for played, _ in enumerate((line for line in run.stdout if line.startswith("Game ")), 1):
            if played in (games // 15, games // 3, games):
                resident = sum(process.memory_info().rss for process in (arena, *arena.children()))
                print(f"memory: {resident / 2**20:.1f} MiB after {played:,} games")
            if played == games:
                run.terminate()


def main() -> None:
    sizes = {throughput: 2000, overhead: 2000, clock: 2000, report: 100_000, memory: 30_000}
    benchmarks = {each.__name__: each for each in sizes}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="+", choices=benchmarks)
    parser.add_argument("--scale", type=float, default=1, help="the share of the usual number of games to play")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for benchmark in (benchmarks[name] for name in arguments.names):
            benchmark(Path(folder, "games.jsonl"), 2 * max(round(sizes[benchmark] * arguments.scale / 2), 1))


if __name__ == "__main__":
    main()
