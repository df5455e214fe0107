"""Matches, and the records of games."""

from __future__ import annotations

import os
import re
import shlex
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import InputError
from engine.record import GameRecord
from ninefold.arena.apart import play_apart
from ninefold.library.engines import command_text
from ninefold.library.thinking import spelt
from ninefold.records import games as records

Settings = str | Mapping[str, Any]
"""An engine's, as after `--engine`: `"name=old cmd=./old nodes=1000"`, or the same as a dictionary."""


class MatchResult(NamedTuple):
    games: list[GameRecord]
    scores: dict[str, float]
    """Each engine's points, by its name."""
    standings: str
    """What the command would have printed."""

    def __repr__(self) -> str:
        return f"MatchResult({len(self.games)} games, {self.scores})"


def read_games(
    path: str | os.PathLike[str], game: str | None = None, encoding: str | None = None
) -> Iterator[GameRecord]:
    """The games of a results file, or of another program's, one at a time. `game` and `encoding` are for the latter."""
    try:
        yield from records.read_games(
            Path(path), game, encoding, lambda text: warnings.warn(_as_keywords(text), stacklevel=2)
        )
    except InputError as error:
        raise type(error)(_as_keywords(str(error))) from None


def _as_keywords(message: str) -> str:
    """The readers name the commands' flags as a cure."""
    return re.sub(r"(?<!\S)--(game|encoding)\b", r"\1=", message)


def match(
    *engines: Settings, each: Settings = "", out: str | os.PathLike[str] | None = None, **flags: Any
) -> MatchResult:
    """Play as `ninefold match` does, whose flags are the keywords: `game="gomoku", games=20, opening_moves=2`."""
    words = [word for engine in engines for word in ("--engine", *_words(engine))] + ["--each", *_words(each)]
    for name, value in flags.items():
        flag = f"--{name.replace('_', '-')}"
        if value is not None and value is not False:
            words += [flag] if value is True else [flag, *_words(value)] if name == "sprt" else [f"{flag}={value}"]
    games, standings = play_apart(words, Path(out) if out else None)
    scores: dict[str, float] = defaultdict(float)
    for record in games:
        for player, score in zip(record.players, record.scores, strict=True):
            scores[player] += score
    return MatchResult(games, dict(scores), standings)


def _words(settings: Settings) -> list[str]:
    if isinstance(settings, str):
        try:
            return shlex.split(settings)
        except ValueError:
            raise InputError(f"a quote is not closed in {settings!r}") from None
    return [f"{key}={command_text(value) if key == 'cmd' else spelt(value)}" for key, value in settings.items()]
