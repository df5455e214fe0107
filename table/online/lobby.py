"""All of a server's rooms: making one, finding one by its code, and closing those left idle."""

import asyncio
import math
import time
from random import SystemRandom

from engine.errors import InputError, SpecError
from engine.registry import new_game
from table.online.codes import digest, new_code, new_token, parse_code
from table.online.limits import Allowances, Limits
from table.online.messages import Create, Join, Refusal, Request
from table.online.peer import LOCAL, Peer
from table.online.referee import Referee
from table.online.store import Holder, SavedRoom, Store
from table.online.text import clean_name

GRACE_SECONDS = 3600  # the least that a room has left after a restart: nobody could move while the server was down


class Lobby:
    def __init__(self, store: Store, limits: Limits) -> None:
        self.rooms: dict[str, Referee] = {}
        self._store = store
        self._limits = limits
        self._wrong_codes = Allowances(limits.wrong_codes)
        self._creating = asyncio.Lock()
        earliest = time.time() - max(0, limits.idle_seconds - GRACE_SECONDS)
        for saved in store.load():
            saved.active = max(saved.active, earliest)
            try:
                self.rooms[saved.code] = Referee(saved, store, limits)
            except InputError as error:
                raise InputError(f"{store.name} is damaged: room {saved.code}: {error}") from None

    async def enter(self, peer: Peer, address: str, request: Request) -> Referee:
        """Carry out a connection's first message."""
        match request:
            case Create():
                name, token = clean_name(request.name), request.token or new_token()
                room = await self._create(request.game, name, token, address)
                await room.admit(peer, name, token)
            case Join():
                room = self._find(parse_code(request.code), request.token, address)
                await room.admit(peer, clean_name(request.name), request.token, request.watch)
            case _:
                raise Refusal("message", f"the first message must be create or join, not {request.kind}")
        return room

    async def sweep(self) -> None:
        self._wrong_codes.forget_unused()
        oldest = time.time() - self._limits.idle_seconds
        for room in [room for room in self.rooms.values() if room.active <= oldest]:
            await self._close(room, oldest)

    async def _create(self, spec: str, name: str, token: str, address: str) -> Referee:
        try:
            game = new_game(spec, SystemRandom())
        except SpecError as error:
            raise Refusal("game", str(error)) from None
        async with self._creating:
            key = digest(token)
            for room in self.rooms.values():
                if room.first_digest == key:  # the answer to this very request was lost
                    return room
            await self._make_space(address)
            while (code := new_code()) in self.rooms:
                pass
            saved = SavedRoom(code, str(game.spec), time.time(), [Holder(name, key)])
            room = self.rooms[code] = Referee(saved, self._store, self._limits, address)
        try:
            await room.open(saved)  # outside the lock, so that rooms made at once share a commit
        except Refusal:
            del self.rooms[code]
            raise
        return room

    async def _make_space(self, address: str) -> None:
        limits, rooms = self._limits, self.rooms.values()
        most = math.inf if address == LOCAL else limits.rooms_per_address
        if sum(room.creator == address and not room.over for room in rooms) >= most:
            raise Refusal("full", f"your address has {most} unfinished rooms, which is the limit: finish or resign one")
        while len(rooms) >= limits.rooms:
            if not (finished := [room for room in rooms if room.over and not room.peers]):
                raise Refusal("full", f"the server is full: it allows {limits.rooms} rooms", 60)
            await self._close(min(finished, key=lambda room: room.active), math.inf)

    def _find(self, code: str, token: str | None, address: str) -> Referee:
        """Past the limit even a right code is refused, or guessing would go on; but a seat's token always gets in."""
        room = self.rooms.get(code)
        if room and room.seat_of(token) is not None:
            return room
        guesses = self._wrong_codes[address]
        if wait := guesses.wait():
            raise Refusal("rate", f"too many wrong invite codes: try again in {math.ceil(wait)} s", wait)
        if room is None:
            guesses.take()
            raise Refusal("code", f"no room has the invite code {code}: it is mistyped, or the room has closed")
        return room

    async def _close(self, room: Referee, unless_active_after: float) -> None:
        if await room.close(unless_active_after):
            del self.rooms[room.code]
