"""Driving another program."""

from __future__ import annotations

import dataclasses
import os
import shlex
from collections.abc import Sequence
from typing import Self

from engine.errors import MoveError
from ninefold.library.game import Game
from ninefold.library.thinking import Analysis, Line, Options, check_limits, spelt
from protocol.client.driver import MoveLimits, open_driver
from protocol.client.faults import IllegalReply
from protocol.client.settings import parse_settings

Command = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


def command_text(command: Command) -> str:
    """As `cmd=` takes it."""
    if isinstance(command, str):
        return command
    return shlex.join(os.fspath(word) for word in ([command] if isinstance(command, os.PathLike) else command))


class Engine:
    """An engine as a process, in any dialect that the arena speaks; by default Ninefold itself. Use it in a `with`.

    It is started when it is first asked, and again after a fault. `settings` are the arena's, such as `dir`.
    """

    def __init__(
        self, command: Command | None = None, proto: str = "ugi", options: Options | None = None, **settings: object
    ) -> None:
        words = [f"{key}={value}" for key, value in {"proto": proto, **settings}.items()]
        words += [f"option.{name}={spelt(value)}" for name, value in (options or {}).items()]
        self._driver = open_driver(
            parse_settings(words + [f"cmd={command_text(command or '')}"] * (command is not None))
        )
        self._seen: tuple[str, str | None, list[str]] | None = None  # the game as its last answer would leave it

    def search(
        self, game: Game, *, seconds: float | None = None, nodes: int | None = None, depth: int | None = None
    ) -> Analysis:
        """Its move, which is legal; or EngineFault, with what it did instead. Without a limit it has one second."""
        check_limits(game, seconds, nodes, depth)
        if game.chance:
            raise MoveError("the die is the referee's: call the game's roll() first")
        inner, moves, driver = game.inner, game.inner.history_words(), self._driver
        given = {"st": seconds, "nodes": nodes, "depth": depth}
        settings = dataclasses.replace(driver.settings, **given) if any(given.values()) else driver.settings  # type: ignore[arg-type]
        if not (settings.st or settings.nodes or settings.depth):
            settings = dataclasses.replace(settings, st=1.0)
        seen, self._seen = self._seen, None
        try:
            if not seen or seen != (game.spec, inner.start_fen, moves[: len(seen[2])]):
                driver.begin(inner)
            reply = driver.choose(inner, moves, MoveLimits.of(settings))
            try:
                inner.check_legal(move := inner.parse_move(reply.move))
            except MoveError as error:
                raise IllegalReply(f"broke the rules: {error}") from None
        except BaseException:
            driver.kill()  # it may be out of step, as after a Ctrl-C
            raise
        self._seen = game.spec, inner.start_fen, [*moves, inner.format_move(move)]
        lines = [] if reply.value is None else [Line(_legal_part(game, move, reply.line), reply.value, reply.mate)]
        return Analysis(inner.spell(move), reply.value, lines)

    def close(self) -> None:
        self._seen = None
        self._driver.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _legal_part(game: Game, move: int, line: Sequence[str]) -> list[str]:
    """Of the line that an engine gave for its move."""
    later = game.inner.copy()
    for word in line:
        try:
            later.play(later.parse_move(word))
        except MoveError:
            break
    made = later.history[len(game.inner.history) :]
    return list(map(later.spell, made if made[:1] == [move] else [move]))
