"""The server's end of one connection. Sending never waits, so a client that stops reading holds up no one."""

import asyncio
import contextlib
from collections import deque
from collections.abc import Iterable

from aiohttp import WSCloseCode, WSMsgType, web

from ninefold.rooms.limits import MAX_MESSAGE_BYTES, ServerLimits, TokenBucket, backlog_bytes, ping_interval
from ninefold.rooms.messages import Error, Message, encode

PING_SECONDS = 20


class Peer:
    """`await open()`, then `receive()` until it gives None, then `await close()`."""

    def __init__(self, request: web.Request, address: str, limits: ServerLimits) -> None:
        assert request.transport is not None
        self.transport = request.transport
        self.address = address
        self.name = ""
        self.seat: int | None = None
        self.wants_view = False
        self.looks = TokenBucket(limits.looks)
        self.socket = web.WebSocketResponse(
            timeout=1,
            autoping=False,
            compress=False,  # messages are tiny, and a compressor for each client is not
            max_msg_size=4 * MAX_MESSAGE_BYTES,  # below this, `receive` can still say what the limit is
        )
        self._request = request
        self._other_frames = TokenBucket(limits.messages)
        self._outbox: deque[tuple[WSMsgType, bytes]] = deque()
        self._room_left = backlog_bytes(limits.moves)
        self._sender: asyncio.Task[None] | None = None
        self._closing: asyncio.Task[None] | None = None
        self._timer: asyncio.TimerHandle | None = None

    async def open(self) -> None:
        await self.socket.prepare(self._request)
        self._await_ping()

    async def receive(self) -> str | bytes | None:
        """The next message; None once the connection has ended."""
        while True:
            frame = await self.socket.receive()
            if frame.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                data: str | bytes = frame.data
                if len(data.encode() if isinstance(data, str) else data) <= MAX_MESSAGE_BYTES:
                    return data
                self.hang_up(WSCloseCode.MESSAGE_TOO_BIG, f"a message may have {MAX_MESSAGE_BYTES} bytes")
                return None
            if frame.type not in (WSMsgType.PING, WSMsgType.PONG):
                return None
            if self._other_frames.take():  # they cost work, but never reach the count of messages
                self.transport.abort()
                return None
            if frame.type is WSMsgType.PING:
                self.send(bytes(frame.data), WSMsgType.PONG)
            else:
                self._await_ping()

    def tell(self, message: Message) -> None:
        self.send(encode(message).encode())

    def send(self, data: bytes, kind: WSMsgType = WSMsgType.TEXT) -> None:
        """One that is dropped for its backlog loses nothing, for it gets the whole game when it comes back."""
        if self._closing or self.transport.is_closing():
            return
        self._room_left -= len(data)
        if self._room_left < 0:
            self.transport.abort()
            return
        self._outbox.append((kind, data))
        self._sender = self._sender or asyncio.create_task(self._send_waiting())

    def dismiss(self, error: Error) -> None:
        """Say why, and hang up without waiting."""
        self.tell(error)
        self.hang_up(WSCloseCode.POLICY_VIOLATION, error.error)

    def hang_up(self, code: WSCloseCode = WSCloseCode.OK, why: str = "") -> None:
        self._closing = self._closing or asyncio.create_task(self._close(code, why))

    async def close(self) -> None:
        self.hang_up()
        assert self._closing is not None
        await self._closing
        if self._timer:
            self._timer.cancel()

    async def _close(self, code: WSCloseCode, why: str) -> None:
        try:
            async with asyncio.timeout(2):
                if self._sender:
                    await self._sender
                await self.socket.close(code=code, message=why.encode())
        except TimeoutError:
            self.transport.abort()

    async def _send_waiting(self) -> None:
        with contextlib.suppress(ConnectionError):
            while self._outbox:
                kind, data = self._outbox.popleft()
                await self.socket.send_frame(data, kind)
                self._room_left += len(data)
        self._sender = None

    def _await_ping(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(ping_interval(PING_SECONDS), self._ping)

    def _ping(self) -> None:
        self.send(b"", WSMsgType.PING)
        later = asyncio.get_running_loop().call_later
        self._timer = later(PING_SECONDS, self.hang_up, WSCloseCode.INTERNAL_ERROR, "a ping went unanswered")


def tell_all(peers: Iterable[Peer], message: Message) -> None:
    data = encode(message).encode()
    for peer in peers:
        peer.send(data)
