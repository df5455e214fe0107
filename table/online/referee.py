"""One room on the server. Every change is checked, then stored, and only then made and announced."""

import asyncio
import hmac
import time
from collections import deque
from random import SystemRandom

from cython_core import DRAW
from engine.errors import MoveError
from engine.game import RESULT_WORDS, TEAM_LETTERS
from engine.registry import new_game
from table.online import messages
from table.online.codes import digest, new_token
from table.online.limits import KEPT_CHAT_LINES, Limits
from table.online.messages import SEATS, VERSION, Moved, Over, Player, Players, Refusal, Request, Said
from table.online.peer import Peer, tell_all
from table.online.store import Holder, SavedRoom, Store
from table.online.text import clean_chat

DICE = SystemRandom()


class Referee:
    """Its coroutines run one at a time, and the room never shows a state that the store does not have."""

    def __init__(self, saved: SavedRoom, store: Store, limits: Limits, creator: str | None = None) -> None:
        self.code = saved.code
        self.creator = creator  # an address, which is not stored
        self.first_digest = saved.holders[0].digest
        self.active = saved.active
        self.over = saved.over
        self.peers: set[Peer] = set()
        self._game = new_game(saved.game)
        self._holders = saved.holders
        self._chat = deque(saved.chat, KEPT_CHAT_LINES)
        self._store = store
        self._limits = limits
        self._lock = asyncio.Lock()
        self._closed = False
        self._made: list[Moved] = []
        cut_short = saved.over is not None and saved.over.reason == "length"
        for count, word in enumerate(saved.moves, 1):
            self._play(self._game.parse_move(word), last=cut_short and count == len(saved.moves))

    def seat_of(self, token: str | None) -> int | None:
        if token is None:
            return None
        key = digest(token)
        return next(
            (seat for seat, holder in enumerate(self._holders) if hmac.compare_digest(holder.digest, key)), None
        )

    async def open(self, saved: SavedRoom) -> None:
        """Store a new room. Nobody is admitted before that is done, nor at all if it fails."""
        async with self._lock:
            self._closed = True
            await self._store.add_room(saved)
            self._closed = False

    async def admit(self, peer: Peer, name: str, token: str | None, watch: bool = False) -> None:
        """Give the peer the seat that its token owns, or else the next one, or else a place to watch from."""
        async with self._lock:
            if self._closed:
                raise self._expiry()
            token = token or new_token()
            seat = None if watch else self.seat_of(token)
            if seat is None and not watch and self._waiting and not self.over:
                seat, holder = len(self._holders), Holder(name, digest(token))
                await self._store.add_seat(self.code, seat, holder)
                self._holders.append(holder)
                self.active = time.time()
            if seat is None and self._players().watchers >= self._limits.watchers:
                raise Refusal("full", f"the room is full: it allows {self._limits.watchers} watchers", 10)
            for earlier in [other for other in self.peers if seat is not None and other.seat == seat]:
                self._dismiss(earlier, Refusal("replaced", "your seat was taken over by a connection with its token"))
            peer.seat, peer.name = seat, name if seat is None else self._holders[seat].name
            self.peers.add(peer)
            peer.tell(self._snapshot(seat, token))
            tell_all(self.peers - {peer}, self._players())

    def leave(self, peer: Peer) -> None:
        if peer in self.peers:
            self.peers.remove(peer)
            tell_all(self.peers, self._players())

    async def handle(self, peer: Peer, request: Request) -> None:
        async with self._lock:
            if peer not in self.peers:  # dismissed since it sent this
                return
            match request:
                case messages.Move() | messages.Roll():
                    await self._move(peer, request)
                case messages.Resign():
                    await self._resign(peer)
                case messages.Chat(text):
                    await self._say(peer, text)
                case _:
                    raise Refusal("message", "you are in a room already: open a new connection for another")

    async def close(self, unless_active_after: float) -> bool:
        """Remove the room for good, and say whether that was done."""
        async with self._lock:
            if self._closed or self.active > unless_active_after:
                return False
            await self._store.remove_room(self.code)
            self._closed = True
            for peer in list(self.peers):
                self._dismiss(peer, self._expiry())
            return True

    async def _move(self, peer: Peer, request: messages.Move | messages.Roll) -> None:
        game, seat = self._game, self._seat(peer)
        try:
            move = game.parse_move(request.move.strip().lower()) if isinstance(request, messages.Move) else None
            if self._is_repeat(seat, request.ply, move):
                peer.tell(self._made[request.ply])
                return
            self._check_turn(seat, request.ply)
            if game.chance != (move is None):
                raise MoveError("the server throws the die: ask for a roll" if game.chance else "no roll is due: move")
            move = game.random_move(DICE) if move is None else move
            over = self._ending_after(move)
        except MoveError as error:
            raise Refusal("illegal", str(error)) from None
        await self._store.add_move(self.code, request.ply, game.format_move(move), over)
        self.over, self.active = over, time.time()
        tell_all(self.peers, self._play(move, last=over is not None))
        if over:
            tell_all(self.peers, over)

    def _is_repeat(self, seat: int, ply: int, move: int | None) -> bool:
        if ply >= len(self._made) or self._made[ply].seat != SEATS[seat]:
            return False
        if move is None:
            return self._made[ply - 1].chance if ply else self._game.restarted().chance
        return move == self._game.history[ply]

    def _check_turn(self, seat: int, ply: int) -> None:
        self._check_unfinished()
        if self._waiting:
            raise Refusal("turn", "the game begins when every seat is taken")
        if seat != self._game.turn:
            raise Refusal("turn", f"it is not your turn: {self._game.status()}, and you are {TEAM_LETTERS[seat]}")
        if ply != len(self._made):
            raise Refusal("ply", f"the next move is ply {len(self._made)}, not {ply}")

    def _check_unfinished(self) -> None:
        if self.over:
            raise Refusal("turn", "the game is over")

    def _ending_after(self, move: int) -> Over | None:
        """Try the move, which raises MoveError if it is illegal, and take it back."""
        game = self._game
        game.play(move)
        result, over = game.result, game.over
        game.undo()
        if over:
            return Over(RESULT_WORDS[result], "rules")
        return Over(RESULT_WORDS[DRAW], "length") if len(self._made) + 1 >= self._limits.moves else None

    def _play(self, move: int, last: bool) -> Moved:
        game, seat = self._game, SEATS[self._game.turn]
        game.play(move)
        turn = None if last or game.over else SEATS[game.turn]
        self._made.append(Moved(len(self._made), seat, game.format_move(move), turn, bool(turn) and game.chance))
        return self._made[-1]

    async def _resign(self, peer: Peer) -> None:
        """As with a forfeit in the arena, several teams that are left share a draw."""
        seat = self._seat(peer)
        self._check_unfinished()
        over = Over(RESULT_WORDS[1 - seat if self._game.teams == 2 else DRAW], "resignation", SEATS[seat])
        await self._store.end_game(self.code, over)
        self.over = over
        tell_all(self.peers, over)

    async def _say(self, peer: Peer, text: str) -> None:
        text = clean_chat(text)
        if wait := peer.chat.take():
            raise Refusal("rate", f"too much chat: the limit is {self._limits.chat.per_second:g} a second", wait)
        number = self._chat[-1].number + 1 if self._chat else 0
        said = Said(number, None if peer.seat is None else SEATS[peer.seat], peer.name, text)
        await self._store.add_chat(self.code, said)
        self._chat.append(said)
        tell_all(self.peers, said)

    @property
    def _waiting(self) -> bool:
        return len(self._holders) < self._game.teams

    @staticmethod
    def _seat(peer: Peer) -> int:
        if peer.seat is None:
            raise Refusal("turn", "you are watching: only players can do that")
        return peer.seat

    def _players(self) -> Players:
        present = [peer.seat for peer in self.peers]
        players: list[Player | None] = [Player(name, seat in present) for seat, (name, _) in enumerate(self._holders)]
        return Players(players + [None] * (self._game.teams - len(players)), present.count(None))

    def _snapshot(self, seat: int | None, token: str) -> messages.Room:
        players = self._players()
        return messages.Room(
            version=VERSION,
            code=self.code,
            game=str(self._game.spec),
            seat=None if seat is None else SEATS[seat],
            token=None if seat is None else token,
            players=players.players,
            watchers=players.watchers,
            moves=[made.move for made in self._made],
            turn=None if self.over else SEATS[self._game.turn],
            chance=not self.over and self._game.chance,
            over=self.over,
            chat=list(self._chat),
        )

    def _dismiss(self, peer: Peer, why: Refusal) -> None:
        self.peers.remove(peer)
        peer.dismiss(why.to_message(fatal=True))

    def _expiry(self) -> Refusal:
        return Refusal("idle", f"the room was closed after {self._limits.idle_seconds:g} s without a move")
