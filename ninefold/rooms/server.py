"""The server: one port for the page and the rooms, who may connect, how fast they may talk, and its process."""

import asyncio
import contextlib
import errno
import gc
import logging
import os
import signal
import sys
from collections import Counter
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from aiohttp import WSCloseCode, web
from aiohttp.typedefs import Handler, Middleware

from engine.errors import InputError, printable, quoted
from ninefold.files.console import say
from ninefold.play.profile import data_folder
from ninefold.rooms.guard import LOCAL, Guard, is_websocket
from ninefold.rooms.limits import ServerLimits, TokenBucket, TokenBuckets
from ninefold.rooms.lobby import Lobby
from ninefold.rooms.messages import Rejection, Request, decode_request
from ninefold.rooms.peer import Peer
from ninefold.rooms.referee import RoomReferee
from ninefold.rooms.store import Store

SWEEP_SECONDS = 30
LISTEN_BACKLOG = 1024  # after a restart, every client comes back within a second or two
SPARE_SOCKETS = 200  # beyond the limit on connections: for the page, and for telling clients that the server is full

library_log = logging.Logger("aiohttp")  # outside the hierarchy: a bad request is no news to the operator
library_log.addHandler(logging.NullHandler())
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ServerSettings:
    host: str
    port: int
    db: Path | None = None  # None for the port's own file in the user's data folder
    origins: tuple[str, ...] = ()
    behind_proxy: bool = False
    limits: ServerLimits = field(default_factory=ServerLimits)


class Site(Protocol):
    """What answers the requests that open no WebSocket."""

    def application(self, middleware: Middleware) -> web.Application: ...


SiteMaker = Callable[[str, int, Callable[[web.Request], str]], Site]
"""From the host, the number of engines, and what tells a request's address."""


class RoomServer:
    """`async with server.listening():` serves until the block ends."""

    lobby: Lobby
    store: Store
    url: str
    page_url: str

    def __init__(self, settings: ServerSettings, make_site: SiteMaker) -> None:
        self.sockets: set[Peer] = set()
        self._settings = settings
        self._limits = settings.limits
        self._guard = Guard(settings.host, settings.origins, settings.behind_proxy)
        self.site = make_site(settings.host, self._limits.engines, self._guard.address)
        self._connected: Counter[str] = Counter()
        self._arrivals = TokenBuckets(self._limits.arrivals)

    @contextlib.asynccontextmanager
    async def listening(self) -> AsyncIterator[None]:
        settings = self._settings
        runner = await self._runner()
        async with contextlib.AsyncExitStack() as stack:
            listener = await self._bind(runner)
            stack.callback(listener.close)
            port = listener.sockets[0].getsockname()[1]
            place = f"[{settings.host}]:{port}" if ":" in settings.host else f"{settings.host}:{port}"
            self.url = f"ws://{place}"
            self.page_url = f"http://{f'localhost:{port}' if settings.host in ('0.0.0.0', '::', '') else place}/"
            self.store = Store(settings.db or data_folder() / f"rooms-{port}.sqlite3")
            stack.push_async_callback(self.store.close)
            self.lobby = Lobby(self.store, self._limits)
            stack.push_async_callback(runner.cleanup)  # its handlers must end before the store does
            stack.callback(listener.close)
            stack.callback(asyncio.create_task(self._sweep()).cancel)
            await listener.start_serving()
            yield

    async def _runner(self) -> web.AppRunner:
        @web.middleware
        async def middleware(request: web.Request, handler: Handler) -> web.StreamResponse:
            """A room's client may use any path."""
            self._guard.check(request)
            return await (self._handle if is_websocket(request) else handler)(request)

        async def send_all_away(_app: web.Application) -> None:
            for peer in self.sockets:
                peer.hang_up(WSCloseCode.GOING_AWAY)

        app = self.site.application(middleware)
        app.on_shutdown.append(send_all_away)
        silence = self._limits.greeting_seconds
        runner = web.AppRunner(
            app,
            access_log=None,
            logger=library_log,
            keepalive_timeout=silence,
            shutdown_timeout=3,
            auto_decompress=False,
        )
        await runner.setup()
        return runner

    async def _bind(self, runner: web.AppRunner) -> asyncio.Server:
        host, port, http = self._settings.host, self._settings.port, runner.server
        assert http is not None

        def accept() -> asyncio.BaseProtocol:
            return http() if len(http.connections) < self._limits.connections + SPARE_SOCKETS else _Refused()

        try:
            loop = asyncio.get_running_loop()
            return await loop.create_server(accept, host, port, backlog=LISTEN_BACKLOG, start_serving=False)
        except (OSError, ValueError) as error:
            number = getattr(error, "errno", None) or 0
            has_text = number > 0 and sys.platform != "win32"  # there strerror knows no socket's error
            cause = os.strerror(number) if has_text else getattr(error, "strerror", None) or str(error)
            advice = "; choose another --port" if number == errno.EADDRINUSE else ""
            raise InputError(f"cannot listen on {quoted(host)} port {port}: {printable(cause)}{advice}") from None

    async def _handle(self, http_request: web.Request) -> web.StreamResponse:
        address = self._guard.address(http_request)
        peer = Peer(http_request, address, self._limits)
        await peer.open()
        self.sockets.add(peer)
        self._connected[address] += 1
        request = None
        try:
            self._check_capacity(address)
            if request := await self._greeting(peer):
                async with self.lobby.visit(peer, request) as room:
                    await self._converse(peer, room)
        except Rejection as refusal:
            peer.tell(refusal.to_message(request, fatal=True))
        except Exception:
            log.exception("a connection was dropped by a fault in the server")
        finally:
            self.sockets.remove(peer)
            self._connected[address] -= 1
            if not self._connected[address]:
                del self._connected[address]
        await peer.close()
        return peer.socket

    def _check_capacity(self, address: str) -> None:
        limits = self._limits
        if len(self.sockets) > limits.connections:
            raise Rejection("full", f"the server is full: it allows {limits.connections} connections", 10)
        if address == LOCAL:
            return
        if self._connected[address] > limits.connections_per_address:
            raise Rejection("full", f"one address may have {limits.connections_per_address} connections", 10)
        if wait := self._arrivals[address].take():
            raise Rejection("rate", f"one address may connect {limits.arrivals.per_second:g} times a second", wait)

    async def _greeting(self, peer: Peer) -> Request | None:
        seconds = self._limits.greeting_seconds
        try:
            async with asyncio.timeout(seconds):
                data = await peer.receive()
        except TimeoutError:
            raise Rejection("idle", f"no create or join came within {seconds:g} s", 0) from None
        return None if data is None else decode_request(data)

    async def _converse(self, peer: Peer, room: RoomReferee) -> None:
        rate = self._limits.messages
        bucket = TokenBucket(rate)
        while (data := await peer.receive()) is not None:
            request = None
            wait = bucket.take()
            try:
                request = decode_request(data)
                if wait:
                    raise Rejection("rate", f"too many messages: the limit is {rate.per_second:g} a second", wait)
                await room.handle(peer, request)
            except Rejection as refusal:
                peer.tell(refusal.to_message(request))
                await asyncio.sleep(wait)  # unread meanwhile, a flood backs up into its sender

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(min(SWEEP_SECONDS, self._limits.idle_seconds / 4))
            self._arrivals.forget_unused()
            with contextlib.suppress(Rejection):  # the store has logged it, and the next sweep tries again
                await self.lobby.sweep()


class _Refused(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport.close()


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


def announce(server: RoomServer) -> None:
    rooms = f"rooms are kept in {server.store.name}: {len(server.lobby.rooms)} so far"
    say(f"listening on {server.url}\n{rooms}\nthe page is at {server.page_url}")


def run_server(settings: ServerSettings, make_site: SiteMaker, ready: Callable[[RoomServer], None] = announce) -> None:
    """Serve until Ctrl-C or SIGTERM. `ready` is called once it listens."""

    async def main() -> None:
        stop = asyncio.Event()
        if sys.platform != "win32":
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
        server = RoomServer(settings, make_site)
        async with server.listening():
            gc.freeze()  # a full collection stops every room, so spare it what will never be garbage
            ready(server)
            await stop.wait()

    allow_open_files(settings.limits.connections + 2 * SPARE_SOCKETS)
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(main())
