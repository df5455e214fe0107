"""Seat tokens on the player's disk, so that joining a room again gives the seat back."""

import hashlib
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

import filelock

from ninefold.play.storage import Document, Fields, Warn, field, warning_of
from ninefold.rooms.address import identity
from ninefold.rooms.messages import SEATS, Token

KEPT_SECONDS = 90 * 24 * 3600


class SavedSeat(NamedTuple):
    name: str
    token: str


def decode_seat(fields: Fields) -> SavedSeat:
    return SavedSeat(field(fields, "name", str), field(fields, "token", Token))


class SavedSeats:
    """A running client locks its seat's file, so that a second one on the same machine is another player."""

    def __init__(self, folder: Path, url: str, warn: Warn) -> None:
        self._folder = folder
        self._server = identity(url)  # a token is only ever shown to the server that knows it
        self._warn = warn
        self._held: Document[SavedSeat] | None = None
        self._lock = ExitStack()

    def claim(self, code: str, name: str | None) -> str | None:
        """The token of a seat in this room that was left, under that name if one is given."""
        for seat in range(len(SEATS)):
            document = self._document(code, seat)
            saved = document.read()
            if saved and name in (None, saved.name) and self._hold(document):
                return saved.token
        return None

    def keep(self, code: str, seat: int, saved: SavedSeat) -> None:
        document = self._document(code, seat)
        with warning_of(self._folder, self._warn):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._drop_old()
            if self._held or self._hold(document):
                document.update(lambda _old: saved)

    def end(self, code: str) -> bool:
        """Give up every seat that this machine has in a finished room. Only the first of its players to ask gets True,
        and so the game is saved once."""
        documents = [self._document(code, seat) for seat in range(len(SEATS))]
        first = True
        with warning_of(self._folder, self._warn), filelock.FileLock(self._folder / ".ending", timeout=10):
            first = self._held is None or self._held.path.exists()
            for document in documents:
                document.path.unlink(missing_ok=True)
        return first

    def release(self) -> None:
        self._lock.close()
        if self._held and not self._held.path.exists():
            with suppress(OSError):
                self._held.path.with_suffix(".held").unlink()
        self._held = None

    def _document(self, code: str, seat: int) -> Document[SavedSeat]:
        room = hashlib.sha256(f"{self._server} {code}".encode()).hexdigest()[:32]
        return Document(self._folder / f"{room}-{SEATS[seat]}.json", decode_seat, SavedSeat._asdict, self._warn)

    def _hold(self, document: Document[SavedSeat]) -> bool:
        with warning_of(document.path, self._warn), suppress(filelock.Timeout):
            self._lock.enter_context(filelock.FileLock(document.path.with_suffix(".held"), timeout=0))
            self._held = document
        return self._held is not None

    def _drop_old(self) -> None:
        for path in self._folder.glob("*-p?.json"):
            with suppress(OSError):  # another client may be doing the same
                if path.stat().st_mtime < time.time() - KEPT_SECONDS:
                    path.unlink()
                    path.with_suffix(".held").unlink()
