"""How soon a tap shows in real Chromium, and how a server starts on a large database.

python -m tools.bench_page taps
python -m tools.bench_page start [--server OTHER_RELEASE]
"""

import shutil
import sqlite3
import statistics
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path
from random import Random
from time import perf_counter, time

import click
import psutil
from playwright.sync_api import Page

from engine.registry import new_game
from ninefold.rooms.store import SCHEMA
from protocol.client.spawn import python_command
from tools.browser import SIZES, PageServer, chromium, stored_game

TIMER = """() => {
    window.timing = new Promise((resolve) => addEventListener("pointerup", ({ timeStamp }) => {
        const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
        const since = () => performance.now() - timeStamp;
        const game = document.querySelector(".game");
        const next = String(Number(game.dataset.ply) + 1);
        const mark = painted().then(since);
        const watcher = new MutationObserver(async () => {
            if (game.dataset.ply !== next) return;
            watcher.disconnect();
            resolve(await Promise.all([mark, painted().then(since)]));
        });
        watcher.observe(game, { attributes: true });
    }, { capture: true, once: true }));
}"""
"""Gives the ms from a release to the next frame, which has the mark, and to the frame with the new position."""


@click.group(help=__doc__)
def main() -> None:
    pass


def time_taps(page: Page, url: str, spec: str, count: int) -> list[list[float]]:
    page.goto(url + "icon.svg")
    page.evaluate(*stored_game(spec, [], ["person", "person"]))
    page.goto(url + "#play")
    rng, times = Random(1), []
    for _ in range(count):
        page.wait_for_selector(".grid.live")
        page.wait_for_timeout(400)
        cells = page.locator("[data-move]")
        cell = cells.nth(rng.randrange(cells.count()))
        page.evaluate(TIMER)
        cell.click(force=True)
        times.append(page.evaluate("timing"))
    return times


@main.command()
@click.option("--count", type=click.IntRange(2, 30), default=20)
def taps(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        server = PageServer(Path(folder))
        try:
            for spec in ("ultimate", "gomoku", "meta"):
                times = time_taps(browser.new_page(**SIZES["desktop"]), server.url, spec, count)
                mark, position = (
                    f"{statistics.median(ms):.0f} ms, at worst {max(ms):.0f}" for ms in zip(*times, strict=True)
                )
                print(f"{spec}: the mark after {mark}; the new position after {position}")
        finally:
            server.kill()


@main.command()
@click.option("--rooms", type=click.IntRange(1, 2000), default=50)
@click.option("--server", "other", type=click.Path(exists=True), help="Another release's `ninefold`, to compare.")
def start(rooms: int, other: str | None) -> None:
    """Each room has 9,999 moves of S16 N4 D4, in a database of version 1."""
    game, rng = new_game("S16 N4 D4"), Random(1)
    for _ in range(9999):
        game.play(game.random_move(rng))
    words = game.history_words()
    with tempfile.TemporaryDirectory() as folder:
        original = Path(folder, "original")
        with closing(sqlite3.connect(original)) as db, db:
            db.executescript(SCHEMA)
            for code in map(str, range(rooms)):
                db.execute("INSERT INTO rooms VALUES (?, ?, ?, NULL)", (code, str(game.spec), time()))
                db.execute("INSERT INTO seats VALUES (?, 0, 'Ann', ?)", (code, code.encode()))
                db.executemany("INSERT INTO moves VALUES (?, ?, ?, ?)", ((code, *m, time()) for m in enumerate(words)))
        for number, program in enumerate([python_command(), *([[other]] if other else [])]):
            copy, began = shutil.copy(original, Path(folder, str(number))), perf_counter()
            with subprocess.Popen([*program, "serve", "--port", "0", "--db", copy], stdout=subprocess.PIPE) as server:
                assert server.stdout is not None
                server.stdout.readline()
                memory = psutil.Process(server.pid).memory_info().rss / 2**20
                print(f"{program[-1]}: listening after {perf_counter() - began:.1f} s, with {memory:.0f} MiB")
                server.terminate()


if __name__ == "__main__":
    main()
