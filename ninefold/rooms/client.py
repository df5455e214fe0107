"""A place in a room that outlives its connections: it reconnects, catches up, and sends again what went unanswered."""

import asyncio
import random
from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace
from websockets.asyncio.client import ClientConnection
from websockets.asyncio.server import broadcast
from websockets.exceptions import ConnectionClosed, WebSocketException

from engine.errors import InputError
from engine.game import Move as GameMove
from ninefold.rooms.address import OPEN_SECONDS, describe_failure, open_connection
from ninefold.rooms.messages import (
    VERSION,
    Chat,
    Create,
    Error,
    Join,
    Move,
    Moved,
    Over,
    Rejection,
    Reply,
    Resign,
    Roll,
    Room,
    decode_reply,
    encode,
)
from ninefold.rooms.text import clean_chat, harmless
from ninefold.rooms.view import RoomView

FIRST_PAUSE, LONGEST_PAUSE = 0.1, 3.0  # seconds between attempts to reconnect
PATIENCE_SECONDS = 3600
NETWORK_ERRORS = (OSError, EOFError, ImportError, WebSocketException)  # ImportError: a SOCKS proxy with no library


@dataclass(frozen=True)
class Connectivity:
    """The connection was lost, or is back."""

    up: bool


Event = Reply | Connectivity


class RoomClient:
    """`await enter()`, and then keep `run()` running. `listener` hears each event just after `view` has changed."""

    view: RoomView

    def __init__(self, url: str, greeting: Create | Join) -> None:
        self.url = url
        self.listener: Callable[[Event], None] = lambda _: None
        self.pending: Move | Roll | Resign | None = None  # sent, and not yet answered
        self.in_step = False  # connected, and with no missed moves left to hear
        self._greeting = greeting
        self._connection: ClientConnection | None = None
        self._changed = asyncio.Event()

    @property
    def token(self) -> str | None:
        return self._greeting.token

    @property
    def may_act(self) -> bool:
        return self.in_step and self.view.my_turn and self.pending is None

    async def enter(self) -> None:
        """The first connection. A server that cannot be reached is more likely a typing mistake than a drop."""
        try:
            room = await self._greet(attempts=3)
        except NETWORK_ERRORS as error:
            raise InputError(f"cannot reach {self.url}: {describe_failure(error)}") from None
        self.view, self.in_step = RoomView(room), True
        self._greeting = Join(VERSION, self.view.code, self._greeting.name, room.token, watch=room.seat is None)

    async def run(self) -> None:
        """Follow the room until cancelled. Raises InputError when the place in it is lost for good."""
        while True:
            assert self._connection is not None
            try:
                while True:
                    if message := decode_reply(await self._connection.recv()):
                        self._receive(message)
            except ConnectionClosed:
                self._connection, self.in_step = None, False
                self._announce(Connectivity(up=False))
            room = await self._reconnect()
            for message in self.view.news_in(room):
                self._receive(message)
            self.in_step = True
            self._send_pending()
            self._announce(Connectivity(up=True))

    async def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            await connection.close()

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            self._changed.clear()
            await self._changed.wait()

    def play(self, move: GameMove) -> None:
        self._request(Move(self.view.ply, self.view.game.format_move(move)))

    def roll(self) -> None:
        self._request(Roll(self.view.ply))

    def resign(self) -> None:
        self._request(Resign())

    def say(self, text: str) -> None:
        """Chat is not sent again after a drop: it has no number by which the server could tell a repeat."""
        text = clean_chat(text)
        if self._connection is None:
            raise InputError("not sent: the connection is down")
        broadcast([self._connection], encode(Chat(text)))

    def _request(self, request: Move | Roll | Resign) -> None:
        self.pending = request
        self._send_pending()

    def _send_pending(self) -> None:
        if self.pending and self._connection:
            broadcast([self._connection], encode(self.pending))  # the library's way to send without waiting

    def _receive(self, message: Reply) -> None:
        if isinstance(message, Error):
            self._refused(message)
        elif news := self.view.apply(message):
            if isinstance(news, Over) or (isinstance(news, Moved) and not isinstance(self.pending, Resign)):
                self.pending = None
            self._announce(news)

    def _refused(self, error: Error) -> None:
        if error.fatal:
            raise _refusal(error)
        if self.pending and error.request == self.pending.kind:
            if error.retry_after is None:
                self.pending = None
            else:
                asyncio.get_running_loop().call_later(error.retry_after, self._send_pending)
                if error.error == "rate":  # two quick bots meet this limit, and need only slow down
                    return
        self._announce(replace(error, message=harmless(error.message)))

    def _announce(self, event: Event) -> None:
        self.listener(event)
        self._changed.set()

    async def _greet(self, attempts: int = 1) -> Room:
        """Where the answer is lost, asking again is safe: the greeting's token finds the seat that it was given."""
        connection = await open_connection(self.url)
        try:
            broadcast([connection], encode(self._greeting))  # a full server may have answered and hung up already
            async with asyncio.timeout(OPEN_SECONDS):
                answer = decode_reply(await connection.recv())
            if isinstance(answer, Error):
                raise _refusal(answer)
            if not isinstance(answer, Room) or answer.version != VERSION:
                raise InputError(f"{self.url} does not speak version {VERSION} of Ninefold's messages")
        except BaseException as error:
            connection.transport.abort()
            if isinstance(error, ConnectionClosed) and attempts > 1:
                return await self._greet(attempts - 1)
            raise
        self._connection = connection
        return answer

    async def _reconnect(self) -> Room:
        clock = asyncio.get_running_loop().time
        deadline, pause = clock() + PATIENCE_SECONDS, FIRST_PAUSE
        while True:
            await asyncio.sleep(pause * random.uniform(0.5, 1))  # so that a restart's clients do not come all at once
            pause = min(2 * pause, LONGEST_PAUSE)
            try:
                return await self._greet()
            except NETWORK_ERRORS as error:
                cause = describe_failure(error)
            except Rejection as refusal:
                if refusal.retry_after is None:
                    raise
                cause = str(refusal)
            if clock() > deadline:
                raise InputError(f"gave up on {self.url} after {PATIENCE_SECONDS:g} s: {cause}")


def _refusal(error: Error) -> Rejection:
    return Rejection(error.error, harmless(error.message), error.retry_after)
