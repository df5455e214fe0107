"""A corpus: a folder of self-play's games, which docs/corpus.md describes.

Each writer appends to files of its own, so folders are merged by copying. Every game has a mark before it and a
checksum, so a reader finds the whole ones from any place in a file, whatever a crash or a full disk left between them.
"""

import os
import struct
import time
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

import msgspec

from cython_core import plies as codec
from engine.errors import InputError
from ninefold.files.console import Warn
from ninefold.files.lines import sync_file
from ninefold.files.whole import writing
from ninefold.training.games import Episode
from protocol.output import write_all

FORMAT, VERSION = "ninefold-games", 1
SUFFIX = ".games"
MARK = b"\xa9\x9f"
FRAME = struct.Struct("<2sII")  # the mark, and the length and CRC-32 of what follows
FACTS = struct.Struct("<IIHHbH")  # when it ended, its microseconds, plies, positions, result, and its setup's bytes
MAX_GAME_BYTES = 1 << 20
MAX_HEADER_BYTES = 1 << 12
HELD_OUT_ONE_IN = 32


class Header(msgspec.Struct, frozen=True):
    """What all the games of a file have in common."""

    spec: str
    network: str
    """The checksum of the one that played."""
    search: str
    nodes: int
    format: str = FORMAT
    version: int = VERSION


class Record(NamedTuple):
    ended: int
    """In seconds since 1970."""
    microseconds: int
    """Of processor time that it took to play."""
    length: int
    positions: int
    result: int
    setup: str
    plies: bytes
    is_held_out: bool


class Shard(NamedTuple):
    """A file of a corpus, as it stood when it was listed."""

    path: Path
    header: Header
    start: int
    end: int
    changed: float

    def records(self, start: int = 0, end: int | None = None) -> Iterator[Record]:
        """The whole games that begin between two places."""
        try:
            with self.path.open("rb") as file:
                yield from read_records(file, max(start, self.start), min(end or self.end, self.end))
        except OSError as error:
            raise InputError(f"cannot read {self.path}: {error.strerror}") from None


def pack(episode: Episode, teams: int, seconds: float) -> bytes:
    setup, searched = episode.setup.encode(), int(episode.plies["searched"].sum())
    microseconds = min(round(1e6 * seconds), 2**32 - 1)
    facts = FACTS.pack(int(time.time()), microseconds, len(episode.plies), searched, episode.result, len(setup))
    body = facts + setup + codec.encode(episode.plies, teams)
    return FRAME.pack(MARK, len(body), zlib.crc32(body)) + body


def read_records(file: BinaryIO, start: int, end: int, chunk: int = 1 << 20) -> Iterator[Record]:
    while start < end:
        file.seek(start)
        span = min(end - start, chunk)
        data, at = file.read(span + FRAME.size), 0
        while 0 <= (found := data.find(MARK, at)) < span and found + FRAME.size <= len(data):
            _, length, checksum = FRAME.unpack_from(data, found)
            at, last = found + 1, found + FRAME.size + length
            if not FACTS.size <= length <= MAX_GAME_BYTES:
                continue
            data += file.read(max(last - len(data), 0))
            body = data[found + FRAME.size : last]
            if len(body) == length and zlib.crc32(body) == checksum:
                *facts, setup_bytes = FACTS.unpack_from(body)
                setup, plies = body[FACTS.size :][:setup_bytes], body[FACTS.size + setup_bytes :]
                yield Record._make((*facts, setup.decode(errors="replace"), plies, checksum % HELD_OUT_ONE_IN == 0))
                at = last
        start += max(at, span)


def list_shards(folders: Iterable[Path], warn: Warn) -> list[Shard]:
    """In them and in the folders below, the oldest first. Of two copies of one file, the longer."""
    found: dict[str, Shard] = {}
    for path in (path for folder in folders for path in sorted(folder.rglob(f"*{SUFFIX}")) if path.is_file()):
        shard = open_shard(path, warn)
        if shard and (path.name not in found or found[path.name].end < shard.end):
            found[path.name] = shard
    return sorted(found.values(), key=lambda shard: shard.path.name)


def open_shard(path: Path, warn: Warn) -> Shard | None:
    try:
        with path.open("rb") as file:
            line, status = file.readline(MAX_HEADER_BYTES), os.fstat(file.fileno())
        if len(line) == status.st_size and line[:1] in (b"", b"{"):  # its writer has got no further
            return None
        fields = msgspec.json.decode(line, type=dict[str, object])
        if fields.get("format") == FORMAT and fields.get("version") != VERSION:
            raise InputError(f"{path} is not of version {VERSION}, which this release reads")
        if fields.get("format") == FORMAT:
            return Shard(path, msgspec.convert(fields, Header), len(line), status.st_size, status.st_mtime)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (msgspec.DecodeError, UnicodeError):
        pass
    warn(f"{path} is no file of games, or its first line is damaged: it is left out")
    return None


class ShardWriter:
    """Appends to this process's file for a header. `run` begins its name, which sorts by time."""

    def __init__(self, folder: Path, run: str, header: Header) -> None:
        line = msgspec.json.encode(header) + b"\n"
        self._path = folder / f"{run}-{os.getpid()}-{zlib.crc32(line):08x}{SUFFIX}"
        with writing(self._path):
            self._file = self._path.open("ab", buffering=0)
        if self._file.tell() == 0:
            self.append(line)

    def append(self, data: bytes) -> None:
        with writing(self._path):
            write_all(self._file.fileno(), data)

    def close(self) -> None:
        with writing(self._path), self._file:
            sync_file(self._file.fileno())
