"""Many rooms at once on loopback: how long a move takes to reach the other side, and the server's memory.

    python -m tools.bench_rooms --rooms 500 --pace 1 --seconds 30

The server is a `ninefold serve` process with a database on disk, and every player is the client of `ninefold join`.
A finished game is followed by a new room. The players share one process, whose own delays count against the server.
"""

import asyncio
import gc
import statistics
import subprocess
import tempfile
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from time import perf_counter

import aiohttp
import click
import psutil

from ninefold.rooms.client import Event, RoomClient
from ninefold.rooms.messages import VERSION, Create, Error, Join, Moved
from ninefold.rooms.server import allow_open_files
from protocol.client.spawn import python_command


@dataclass
class Tally:
    delays: list[float] = field(default_factory=list)  # seconds, one for each move
    games: int = 0
    refusals: int = 0
    memory: int = 0  # the server's most, in bytes
    work: float = 0  # the server's processor time, in seconds


async def seat_players(url: str, spec: str, stack: AsyncExitStack) -> list[RoomClient]:
    clients = [RoomClient(url, Create(VERSION, spec))]
    await clients[0].enter()
    for _ in range(clients[0].view.free_seats):
        clients.append(RoomClient(url, Join(VERSION, clients[0].view.code)))
        await clients[-1].enter()
    for client in clients:
        stack.push_async_callback(client.close)
        stack.callback(asyncio.create_task(client.run()).cancel)
    return clients


async def play_move(clients: list[RoomClient], rng: Random, tally: Tally) -> None:
    """Time one move, from the mover's sending it until the last of the others has it on its board."""
    game, ply = clients[0].view.game, clients[0].view.ply
    mover = clients[game.turn]
    arrivals = []

    def hear(event: Event) -> None:
        if isinstance(event, Moved):
            arrivals.append(perf_counter())

    def hear_own(event: Event) -> None:
        tally.refusals += isinstance(event, Error)

    for client in clients:
        client.listener = hear_own if client is mover else hear
    move = game.random_move(rng)
    sent = perf_counter()
    mover.roll() if game.chance else mover.play(move)
    for client in clients:
        await client.until(lambda view=client.view: view.ply > ply)  # type: ignore[misc]
    tally.delays.append(max(arrivals) - sent)


async def keep_playing(url: str, spec: str, pace: float, seed: int, seated: asyncio.Barrier, tally: Tally) -> None:
    rng, first = Random(seed), True
    while True:
        async with AsyncExitStack() as stack:
            clients = await seat_players(url, spec, stack)
            if first:
                await seated.wait()
                first = False
            while not clients[0].view.game.over:
                await asyncio.sleep(rng.uniform(0, 2 * pace))
                await play_move(clients, rng, tally)
            tally.games += 1


async def keep_asking(url: str) -> None:
    """As a page does that plays against the engine, but without a pause."""
    async with aiohttp.ClientSession(url.replace("ws", "http", 1)) as http:
        while True:
            async with http.post("/api/think", json={"game": "gomoku", "moves": ["7,7"], "purpose": "move"}) as answer:
                answer.raise_for_status()


async def measure(
    url: str, server: psutil.Process, rooms: int, spec: str, pace: float, seconds: int, askers: int
) -> Tally:
    tally, seated = Tally(), asyncio.Barrier(rooms + 1)
    async with asyncio.timeout(seconds + 120), asyncio.TaskGroup() as group:
        tasks = [group.create_task(keep_playing(url, spec, pace, seed, seated, tally)) for seed in range(rooms)]
        tasks += [group.create_task(keep_asking(url)) for _ in range(askers)]
        await seated.wait()
        gc.disable()  # real players do not share one collector
        before = sum(server.cpu_times()[:2])
        for _ in range(seconds):
            await asyncio.sleep(1)
            tally.memory = max(tally.memory, server.memory_info().rss)
        tally.work = sum(server.cpu_times()[:2]) - before
        for task in tasks:
            task.cancel()
    return tally


@click.command(context_settings={"show_default": True}, help=__doc__)
@click.option("--rooms", type=click.IntRange(1, 1000), default=500)
@click.option("--game", "spec", default="ultimate")
@click.option("--pace", type=click.FloatRange(0, 60), default=1.0, help="Mean seconds between a room's moves.")
@click.option("--seconds", type=click.IntRange(1, 3600), default=30)
@click.option("--askers", type=click.IntRange(0, 32), default=0, help="Pages that keep the server's engine busy.")
@click.option("--server", "program", type=click.Path(exists=True), help="Another release's `ninefold`, to compare.")
def main(rooms: int, spec: str, pace: float, seconds: int, askers: int, program: str | None) -> None:
    allow_open_files(4 * rooms + 100)
    with tempfile.TemporaryDirectory() as folder:
        command = [*([program] if program else python_command()), "serve"]
        command += ["--port", "0", "--db", str(Path(folder, "rooms.sqlite3"))]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout is not None
                url = server.stdout.readline().split()[-1]
                tally = asyncio.run(measure(url, psutil.Process(server.pid), rooms, spec, pace, seconds, askers))
            finally:
                server.terminate()
    cuts = [1000 * delay for delay in statistics.quantiles(tally.delays, n=100, method="inclusive")]
    print(
        f"rooms {rooms} moves {len(tally.delays)} moves/s {len(tally.delays) / seconds:.0f} games {tally.games}",
        f"refusals {tally.refusals} p50 {cuts[49]:.1f} ms p99 {cuts[98]:.1f} ms max {1000 * max(tally.delays):.1f} ms",
        f"memory {tally.memory / 2**20:.0f} MiB server {tally.work / seconds:.0%} of a core",
    )


if __name__ == "__main__":
    main()
