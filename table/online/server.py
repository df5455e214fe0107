"""The WebSocket server: who may connect, how fast they may talk, and the process that `ninefold serve` runs."""

import asyncio
import contextlib
import errno
import gc
import logging
import os
import signal
import sys
from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import cast

from websockets import http11
from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.exceptions import ConnectionClosed

from engine.errors import InputError, printable, quoted
from table.lines import say
from table.online.limits import MAX_MESSAGE_BYTES, Allowance, Allowances, Limits, backlog_bytes
from table.online.lobby import Lobby
from table.online.messages import Refusal, Request, decode_request
from table.online.peer import LOCAL, SPARE_SOCKETS, Peer
from table.online.referee import Referee
from table.online.store import Store
from table.profile import data_folder

SWEEP_SECONDS = 30
LISTEN_BACKLOG = 1024  # after a restart, every client comes back within a second or two

library_log = logging.Logger("websockets")  # outside the hierarchy: a bad handshake is no news to the operator
library_log.addHandler(logging.NullHandler())
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ServerSettings:
    host: str
    port: int
    db: Path | None = None  # None for the port's own file in the user's data folder
    origins: tuple[str, ...] = ()
    behind_proxy: bool = False
    limits: Limits = field(default_factory=Limits)


class RoomServer:
    """`async with server.listening():` serves until the block ends."""

    lobby: Lobby
    store: Store
    url: str

    def __init__(self, settings: ServerSettings) -> None:
        self.sockets: set[Peer] = set()
        self._settings = settings
        self._limits = settings.limits
        self._origins = {origin.strip().lower().rstrip("/") for origin in settings.origins}
        self._connected: Counter[str] = Counter()
        self._arrivals = Allowances(self._limits.arrivals)

    @contextlib.asynccontextmanager
    async def listening(self) -> AsyncIterator[None]:
        settings = self._settings
        async with contextlib.AsyncExitStack() as stack:
            listener = await self._bind()
            stack.push_async_callback(_shut, listener)
            port = listener.sockets[0].getsockname()[1]
            self.url = f"ws://[{settings.host}]:{port}" if ":" in settings.host else f"ws://{settings.host}:{port}"
            self.store = Store(settings.db or data_folder() / f"rooms-{port}.sqlite3")
            stack.push_async_callback(self.store.close)
            stack.push_async_callback(_shut, listener)  # its handlers must end before the store does
            self.lobby = Lobby(self.store, self._limits)
            stack.callback(asyncio.create_task(self._sweep()).cancel)
            await listener.start_serving()
            yield

    async def _bind(self) -> Server:
        host, port = self._settings.host, self._settings.port
        peer = partial(Peer, limits=self._limits, sockets=self.sockets)
        try:
            return await serve(
                self._handle,
                host,
                port,
                create_connection=cast(type[ServerConnection], peer),
                process_request=self._check_origin,
                compression=None,  # messages are tiny, and a compressor for each client is not
                max_size=MAX_MESSAGE_BYTES,
                write_limit=backlog_bytes(self._limits.moves),
                open_timeout=self._limits.greeting_seconds,
                close_timeout=1,
                server_header=None,
                logger=library_log,
                backlog=LISTEN_BACKLOG,
                start_serving=False,
            )
        except (OSError, ValueError) as error:
            number = getattr(error, "errno", None) or 0
            cause = os.strerror(number) if number > 0 else getattr(error, "strerror", None) or str(error)
            advice = "; choose another --port" if number == errno.EADDRINUSE else ""
            raise InputError(f"cannot listen on {quoted(host)} port {port}: {printable(cause)}{advice}") from None

    def _check_origin(self, connection: ServerConnection, request: http11.Request) -> http11.Response | None:
        """Only browsers send an origin, and any page that one shows could otherwise reach a private server."""
        for origin in request.headers.get_all("Origin"):
            if not self._origins & {origin.lower(), "*"}:
                why = f"the origin {quoted(origin)} is not allowed: the server needs --allow-origin\n"
                return connection.respond(HTTPStatus.FORBIDDEN, why)
        return None

    async def _handle(self, connection: ServerConnection) -> None:
        peer = cast(Peer, connection)
        address = peer.address(self._settings.behind_proxy)
        self._connected[address] += 1
        request = room = None
        try:
            self._check_capacity(address)
            request = await self._greeting(peer)
            room = await self.lobby.enter(peer, address, request)
            await self._converse(peer, room)
        except Refusal as refusal:
            peer.tell(refusal.to_message(request, fatal=True))
        except ConnectionClosed:
            pass
        except Exception:
            log.exception("a connection was dropped by a fault in the server")
        finally:
            self._connected[address] -= 1
            if not self._connected[address]:
                del self._connected[address]
            if room:
                room.leave(peer)

    def _check_capacity(self, address: str) -> None:
        limits = self._limits
        if self._connected.total() > limits.connections:
            raise Refusal("full", f"the server is full: it allows {limits.connections} connections", 10)
        if address == LOCAL:
            return
        if self._connected[address] > limits.connections_per_address:
            raise Refusal("full", f"one address may have {limits.connections_per_address} connections", 10)
        if wait := self._arrivals[address].take():
            raise Refusal("rate", f"one address may connect {limits.arrivals.per_second:g} times a second", wait)

    async def _greeting(self, peer: Peer) -> Request:
        seconds = self._limits.greeting_seconds
        try:
            async with asyncio.timeout(seconds):
                return decode_request(await peer.recv())
        except TimeoutError:
            raise Refusal("idle", f"no create or join came within {seconds:g} s", 0) from None

    async def _converse(self, peer: Peer, room: Referee) -> None:
        rate = self._limits.messages
        allowance = Allowance(rate)
        async for data in peer:
            request = None
            wait = allowance.take()
            try:
                request = decode_request(data)
                if wait:
                    raise Refusal("rate", f"too many messages: the limit is {rate.per_second:g} a second", wait)
                await room.handle(peer, request)
            except Refusal as refusal:
                peer.tell(refusal.to_message(request))
                await asyncio.sleep(wait)  # unread meanwhile, a flood backs up into its sender

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(min(SWEEP_SECONDS, self._limits.idle_seconds / 4))
            self._arrivals.forget_unused()
            with contextlib.suppress(Refusal):  # the store has logged it, and the next sweep tries again
                await self.lobby.sweep()


async def _shut(listener: Server) -> None:
    listener.close()
    await listener.wait_closed()


def allow_open_files(wanted: int) -> None:
    """Many systems start a process with room for 256 or 1,024 sockets, and let it ask for more."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if 0 <= soft < allowed:
            try:
                resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
            except (OSError, ValueError):
                allowed = soft
        if allowed < wanted:
            log.warning("the system allows %d open files, too few for --max-connections: raise ulimit -n", allowed)


def run_server(settings: ServerSettings) -> None:
    """Serve until Ctrl-C or SIGTERM."""

    async def main() -> None:
        stop = asyncio.Event()
        if sys.platform != "win32":
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
        server = RoomServer(settings)
        async with server.listening():
            gc.freeze()  # a full collection stops every room, so spare it what will never be garbage
            say(f"listening on {server.url}\nrooms are kept in {server.store.name}: {len(server.lobby.rooms)} so far")
            await stop.wait()

    allow_open_files(settings.limits.connections + 2 * SPARE_SOCKETS)
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(main())
