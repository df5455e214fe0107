"""Rooms in SQLite. A write returns once it is on the disk; writes that wait at the same time share one commit."""

import asyncio
import logging
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, NamedTuple

import filelock
import msgspec

from engine.errors import InputError, printable
from table.online.limits import KEPT_CHAT_LINES
from table.online.messages import Over, Refusal, Said, encode

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"9fld")
SCHEMA = f"""
BEGIN;
CREATE TABLE rooms (code TEXT PRIMARY KEY, game TEXT NOT NULL, active REAL NOT NULL, ending TEXT) WITHOUT ROWID;
CREATE TABLE seats (
    room TEXT REFERENCES rooms ON DELETE CASCADE, seat INTEGER, name TEXT NOT NULL, token_sha256 BLOB NOT NULL,
    PRIMARY KEY (room, seat)
) WITHOUT ROWID;
CREATE TABLE moves (
    room TEXT REFERENCES rooms ON DELETE CASCADE, ply INTEGER, move TEXT NOT NULL, made REAL NOT NULL,
    PRIMARY KEY (room, ply)
) WITHOUT ROWID;
CREATE TABLE chat (
    room TEXT REFERENCES rooms ON DELETE CASCADE, number INTEGER, said TEXT NOT NULL, PRIMARY KEY (room, number)
) WITHOUT ROWID;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""

log = logging.getLogger(__name__)
Statement = tuple[str, tuple[object, ...]]


class Holder(NamedTuple):
    """Who has a seat."""

    name: str
    digest: bytes


@dataclass
class SavedRoom:
    code: str
    game: str
    active: float  # the time of the last move or new player
    holders: Annotated[list[Holder], msgspec.Meta(min_length=1)] = field(default_factory=list)
    moves: list[str] = field(default_factory=list)
    chat: list[Said] = field(default_factory=list)
    over: Over | None = None


class Store:
    """One server's database. After `load`, only a thread of its own touches it, so no client waits on the disk."""

    def __init__(self, path: Path) -> None:
        self.name = printable(str(path))
        self._waiting: list[tuple[tuple[Statement, ...], asyncio.Future[None]]] = []
        self._committer: asyncio.Task[None] | None = None
        try:
            with ExitStack() as stack:
                if path.is_dir():
                    raise InputError(f"cannot keep rooms in {self.name}: it is a folder")
                path.parent.mkdir(parents=True, exist_ok=True)
                stack.enter_context(filelock.FileLock(f"{path.resolve()}.lock", timeout=0))
                if not path.exists():
                    path.touch(mode=0o600)  # it holds invite codes and chat
                self._db = stack.enter_context(closing(sqlite3.connect(path, timeout=1, check_same_thread=False)))
                self._prepare()
                self._thread = stack.enter_context(ThreadPoolExecutor(1, "store"))
                self._resources = stack.pop_all()
        except filelock.Timeout:
            raise InputError(f"another server is using {self.name}: give this one its own --db") from None
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"cannot keep rooms in {self.name}: {getattr(error, 'strerror', error)}") from None

    def _prepare(self) -> None:
        """Somebody else's file is refused before anything is written to it."""
        application, version, tables = self._db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and application != APPLICATION_ID:
            raise InputError(f"cannot keep rooms in {self.name}: it is another program's database")
        if tables and version > FORMAT_VERSION:
            raise InputError(f"{self.name} has format version {version}, and this Ninefold reads {FORMAT_VERSION}")
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;")
        if not tables:
            self._db.executescript(SCHEMA)

    def load(self) -> list[SavedRoom]:
        rows = self._db.execute
        try:
            rooms = {row[0]: SavedRoom(*row) for row in rows("SELECT code, game, active FROM rooms")}
            for code, ending in rows("SELECT code, ending FROM rooms WHERE ending NOT NULL"):
                rooms[code].over = msgspec.json.decode(ending, type=Over)
            for code, name, digest in rows("SELECT room, name, token_sha256 FROM seats ORDER BY room, seat"):
                rooms[code].holders.append(Holder(name, digest))
            for code, move, made in rows("SELECT room, move, made FROM moves ORDER BY room, ply"):
                rooms[code].moves.append(move)
                rooms[code].active = made
            for code, said in rows("SELECT room, said FROM chat ORDER BY room, number"):
                rooms[code].chat.append(msgspec.json.decode(said, type=Said))
            return [msgspec.convert(vars(room), SavedRoom) for room in rooms.values()]  # any column holds any type
        except (sqlite3.Error, msgspec.DecodeError, KeyError, TypeError) as error:
            raise InputError(f"{self.name} is damaged: {printable(str(error))}") from None

    async def add_room(self, room: SavedRoom) -> None:
        row = ("INSERT INTO rooms VALUES (?, ?, ?, NULL)", (room.code, room.game, room.active))
        await self._write(row, _seat(room.code, 0, room.holders[0]))

    async def add_seat(self, code: str, seat: int, holder: Holder) -> None:
        await self._write(
            _seat(code, seat, holder), ("UPDATE rooms SET active = ? WHERE code = ?", (time.time(), code))
        )

    async def add_move(self, code: str, ply: int, move: str, over: Over | None) -> None:
        row = ("INSERT INTO moves VALUES (?, ?, ?, ?)", (code, ply, move, time.time()))
        await self._write(row, *([_ending(code, over)] if over else []))

    async def end_game(self, code: str, over: Over) -> None:
        await self._write(_ending(code, over))

    async def add_chat(self, code: str, said: Said) -> None:
        await self._write(
            ("INSERT INTO chat VALUES (?, ?, ?)", (code, said.number, encode(said))),
            ("DELETE FROM chat WHERE room = ? AND number <= ?", (code, said.number - KEPT_CHAT_LINES)),
        )

    async def remove_room(self, code: str) -> None:
        await self._write(("DELETE FROM rooms WHERE code = ?", (code,)))

    async def close(self) -> None:
        if self._committer:
            await self._committer
        self._resources.close()

    async def _write(self, *statements: Statement) -> None:
        """All of them or none; raises a Refusal if none."""
        done = asyncio.get_running_loop().create_future()
        self._waiting.append((statements, done))
        if self._committer is None:
            self._committer = asyncio.create_task(self._commit_waiting())
        await done

    async def _commit_waiting(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            statements = [statement for group, _ in batch for statement in group]
            failure = await asyncio.get_running_loop().run_in_executor(self._thread, self._commit, statements)
            for _, done in batch:
                if done.cancelled():
                    continue
                if failure:
                    done.set_exception(Refusal("storage", f"the server could not save that: {failure}", 1))
                else:
                    done.set_result(None)
        self._committer = None

    def _commit(self, statements: list[Statement]) -> sqlite3.Error | None:
        try:
            with self._db:
                for statement in statements:
                    self._db.execute(*statement)
        except sqlite3.Error as error:
            log.error("cannot write to %s: %s", self.name, error)
            return error
        return None


def _seat(code: str, seat: int, holder: Holder) -> Statement:
    return "INSERT INTO seats VALUES (?, ?, ?, ?)", (code, seat, *holder)


def _ending(code: str, over: Over) -> Statement:
    return "UPDATE rooms SET ending = ? WHERE code = ?", (encode(over), code)
