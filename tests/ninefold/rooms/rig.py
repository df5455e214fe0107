"""Servers on loopback, in this process or their own, and clients that speak raw JSON to them."""

import json
import subprocess
from contextlib import asynccontextmanager, suppress

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from ninefold.rooms.limits import ServerLimits
from ninefold.rooms.server import RoomServer, ServerSettings
from ninefold.web.site import Site
from tests.driver import NINEFOLD


@asynccontextmanager
async def serving(folder, port=0, origins=(), behind_proxy=False, **limits):
    settings = ServerSettings("127.0.0.1", port, folder / "rooms.db", origins, behind_proxy, ServerLimits(**limits))
    server = RoomServer(settings, Site)
    async with server.listening():
        yield server


def port_of(url):
    return int(url.rpartition(":")[2])


class Wire:
    """A client as docs/online.md describes one. `first` is the answer to its greeting."""

    @classmethod
    async def open(cls, url, address=None, **options):
        wire = cls()
        headers = {"X-Forwarded-For": address} if address else None
        wire.socket = await connect(
            url, proxy=None, additional_headers=headers, ping_interval=None, close_timeout=0.1, **options
        )
        return wire

    @classmethod
    async def greet(cls, url, kind, address=None, **fields):
        wire = await cls.open(url, address)
        with suppress(ConnectionClosed):  # a full server answers unasked, and hangs up
            await wire.send(kind, version=1, **fields)
        wire.first = await wire.next()
        return wire

    async def send(self, kind, **fields):
        await self.socket.send(json.dumps({"type": kind, **fields}, ensure_ascii=False))

    async def next(self, skip=("players",)):
        while (message := json.loads(await self.socket.recv()))["type"] in skip:
            pass
        return message

    async def closed(self):
        """The code with which the server hangs up."""
        await self.socket.wait_closed()
        return self.socket.close_code

    async def ask(self, kind, **fields):
        await self.send(kind, **fields)
        return await self.next()


async def create(url, game="classic", **fields):
    return await Wire.greet(url, "create", game=game, **fields)


async def join(url, code, **fields):
    return await Wire.greet(url, "join", code=code, **fields)


async def full_room(url, game="classic"):
    host = await create(url, game, name="Ann")
    return [host, *[await join(url, host.first["code"], name="Bob") for _ in host.first["players"][1:]]]


async def play(wires, words, start=0):
    """Make moves in rotation, and return the last one's message, which all must have heard alike."""
    for ply, word in enumerate(words, start):
        await wires[ply % len(wires)].send("move", ply=ply, move=word)
        heard = [await wire.next() for wire in wires]
        assert heard == heard[:1] * len(wires) and heard[0].get("move") == word, heard
    return heard[0]


class ServerProcess:
    """`ninefold serve`. After `kill`, `start` brings it back on the same port."""

    def __init__(self, folder, *flags):
        self._flags = ["--db", str(folder / "rooms.db"), *flags]
        self.url = ":0"
        self.start()

    def start(self):
        command = [NINEFOLD, "serve", "--port", str(port_of(self.url)), *self._flags]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().removeprefix("listening on ").strip()
        assert self.url.startswith("ws://127.0.0.1:"), self.process.stderr.read()

    def kill(self):
        self.process.kill()
        assert self.process.communicate()[1] == ""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
