"""Cutting an SGF collection into games, each decoded before it is parsed, with only one in memory at a time.

In Shift-JIS, GBK and Big5 a character's second byte may be `]` or a backslash, so only text can be parsed. That byte
is never `)`, so a game's end can be looked for from one of those to the next.
"""

import codecs
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from engine.record import RecordError
from ninefold.files.text import decode_legacy, decoding, marked_encoding, opened

MAX_MIB = 16  # of one game, or of what lies between two
CHUNK = 1 << 16  # also how far into a game its CA is looked for
START = re.compile(rb"\(\s{0,200};")
CHARSET, MOVE, NEXT_TREE = (
    rb"CA\s*+\[\s*+([\w .:-]{1,40}?)\s*+\]",
    rb";\s*+[BW]\s*+\[",
    rb"[\])]\s*+\)[^()\[\]]*+\(\s*+;",
)
CHARSET_OR_END = re.compile(b"|".join([CHARSET, MOVE, NEXT_TREE]))  # so a game's search does not run through the next
VALUE = r"\[(?:[^\\\]]++|\\.)*+\]?"
VALUES = re.compile(VALUE, re.DOTALL)
ROOT_CHARSET = re.compile(rf"\(\s*;(?:{VALUE}|[^;()\[])*?(?<![A-Z])CA\s*\[", re.DOTALL)
SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "big5": "cp950", "euc_kr": "cp949"}
"""Windows programs write the name of the standard over text in their own extension of it."""


class GameText(NamedTuple):
    text: str
    doubt: str | None = None  # what the user should know of how it was decoded


def game_texts(path: Path, encoding: str | None) -> Iterator[GameText]:
    """`encoding`, or else a byte-order mark, outweighs each game's `CA`."""
    with opened(path) as file:
        marked = marked_encoding(file)
        encoding = encoding or (None if marked == "utf-8" else marked)
        if not encoding:
            stream = _Stream(iter(lambda: file.read(CHUNK), b""))
            yield from stream.games(path, marked)
            return
        with decoding(path, encoding), io.TextIOWrapper(file, _widest(encoding), newline="") as text:
            yield from _Stream(iter(lambda: text.read(CHUNK).encode(), b"")).games(path, "utf-8")


def _widest(encoding: str) -> str:
    name = codecs.lookup(encoding).name
    return SUPERSETS.get(name, name)


class _Stream:
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._data, self._at = b"", 0

    def games(self, path: Path, encoding: str | None) -> Iterator[GameText]:
        while self._find_start(path):
            declared = encoding or self._declared()
            yield _decode(self._take_game(path, declared or "latin-1"), declared)

    def _fill(self) -> bool:
        """Have a chunk at hand, or all that is left. False at the end."""
        if len(self._data) - self._at < CHUNK and (more := next(self._chunks, b"")):
            self._data, self._at = self._data[self._at :] + more, 0
        return self._at < len(self._data)

    def _find_start(self, path: Path) -> bool:
        skipped = 0
        while self._fill():
            if found := START.search(self._data, self._at):
                self._at = found.start()
                return self._fill()
            step = max(len(self._data) - self._at - 256, 1)  # a start may straddle two chunks
            self._at, skipped = self._at + step, skipped + step
            if skipped > MAX_MIB << 20:
                raise RecordError(f"{path} is not SGF: it goes on for {MAX_MIB} MiB without a game")
        return False

    def _declared(self) -> str | None:
        """The `CA` of the game at hand, if it names an encoding in which the format's own characters are ASCII."""
        found = CHARSET_OR_END.search(self._data, self._at, self._at + CHUNK)
        try:
            name = _widest(found[1].decode()) if found and found[1] else None
            if found and name and b"(;[]".decode(name) == "(;[]":
                return name if ROOT_CHARSET.match(self._data[self._at : found.end()].decode(name, "replace")) else None
        except (LookupError, ValueError):
            pass
        return None

    def _take_game(self, path: Path, encoding: str) -> bytes:
        """Up to the parenthesis that closes it, or else to the end of the file."""
        decoder = codecs.getincrementaldecoder(encoding)("replace")
        game, decoded, depth, in_value = bytearray(), 0, 0, False
        while self._fill():
            end = self._data.find(b")", self._at) + 1 or len(self._data)
            game += self._data[self._at : end]
            self._at = end
            if len(game) > MAX_MIB << 20:
                raise RecordError(f"{path} has a game of more than {MAX_MIB} MiB")
            if game.endswith(b")"):
                outside = VALUES.sub("", "[" * in_value + decoder.decode(game[decoded:]))
                decoded, in_value = len(game), not outside.endswith(")")
                depth += outside.count("(") - outside.count(")")
                if depth <= 0:
                    break
        return bytes(game)


def _decode(data: bytes, declared: str | None) -> GameText:
    if declared and declared != "utf-8":
        text = data.decode(declared, "replace")
        return GameText(text, f"is not all {declared}, as it says" if "\ufffd" in text else None)
    text, is_legacy = decode_legacy(data, "latin-1")  # the format's own default
    fault = "is not UTF-8, as it says" if declared else "has no CA that names its encoding and is not UTF-8"
    return GameText(text, f"{fault}, so it is read as Latin-1" if is_legacy else None)
