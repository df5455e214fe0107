"""The server's end of one connection. Sending never waits, so a client that stops reading holds up no one."""

import asyncio
import ipaddress
from collections.abc import Iterable
from typing import Any

from websockets.asyncio.server import ServerConnection, broadcast
from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import Event

from table.online.limits import Allowance, Limits, ping_interval
from table.online.messages import Error, Message, encode

LOCAL = "local"
PING_SECONDS = 20
SPARE_SOCKETS = 200  # beyond the limit on connections, for telling the next clients that the server is full


def address_group(host: str) -> str:
    """Who a limit counts: LOCAL for this machine, and one /64 for IPv6, since a household has that many addresses."""
    try:
        address = ipaddress.ip_address(host.strip())
    except ValueError:
        return "unknown"
    if isinstance(address, ipaddress.IPv6Address):
        address = address.ipv4_mapped or address
    if address.is_loopback:
        return LOCAL
    return str(address if address.version == 4 else ipaddress.IPv6Network((int(address), 64), strict=False))


class Peer(ServerConnection):
    """`sockets` holds every open one, from before its handshake."""

    def __init__(self, *args: Any, limits: Limits, sockets: set["Peer"], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.ping_interval = ping_interval(PING_SECONDS)
        self.name = ""
        self.seat: int | None = None
        self.chat = Allowance(limits.chat)
        self._other_frames = Allowance(limits.messages)
        self._sockets = sockets
        self._most_sockets = limits.connections + SPARE_SOCKETS
        self._closing: asyncio.Task[None] | None = None

    def address(self, behind_proxy: bool) -> str:
        """A proxy appends the address that it saw; whatever stands before that is the client's own claim."""
        forwarded = self.request.headers.get_all("X-Forwarded-For") if behind_proxy and self.request else []
        return address_group(forwarded[-1].rpartition(",")[2] if forwarded else (self.remote_address or [""])[0])

    def tell(self, message: Message) -> None:
        tell_all([self], message)

    def dismiss(self, error: Error) -> None:
        """Say why, and hang up without waiting."""
        if self._closing is None:
            self.tell(error)
            self._closing = asyncio.create_task(self.close(CloseCode.POLICY_VIOLATION, error.error))

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._sockets.add(self)
        if len(self._sockets) > self._most_sockets:
            self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._sockets.discard(self)
        super().connection_lost(exc)

    def pause_writing(self) -> None:
        """Its backlog has passed `write_limit`. It loses nothing, for it gets the whole game when it comes back."""
        super().pause_writing()
        self.transport.abort()

    def process_event(self, event: Event) -> None:
        """Pings and fragments cost work but never reach the count of messages, so they are counted here."""
        if isinstance(event, Frame) and event.opcode not in (Opcode.TEXT, Opcode.BINARY) and self._other_frames.take():
            self.transport.abort()
        else:
            super().process_event(event)


def tell_all(peers: Iterable[Peer], message: Message) -> None:
    broadcast((peer for peer in peers if not peer.transport.is_closing()), encode(message))
