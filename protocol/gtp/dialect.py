"""GTP's lines and responses: `[ID] COMMAND ARGUMENTS` in, and `=[ID] TEXT` or `?[ID] TEXT` and an empty line out."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from engine.errors import CommandError
from protocol.dialect import Dialect, Kind, Quit, Turn
from protocol.gtp import gogui, own, standard
from protocol.gtp.match import Failure, Match
from protocol.native.words import Words

if TYPE_CHECKING:
    from engine.session import Session
    from protocol.output import Output

COMMANDS = standard.COMMANDS | gogui.COMMANDS | own.COMMANDS
DISCARDED = dict.fromkeys(code for code in (*range(32), 127) if code != ord("\t"))
ID = re.compile(r"\s*([0-9]{1,20})(?:\s|$)")
INTERRUPT = "# interrupt"


def split(line: str) -> tuple[str, str]:
    """The id, which may be empty, and the rest, without control characters and the comment."""
    text = line.partition("#")[0].translate(DISCARDED)
    found = ID.match(text)
    return (found[1], text[found.end() :]) if found else ("", text)


class Gtp(Dialect):
    def __init__(self, session: Session, output: Output, spec: str | None) -> None:
        super().__init__(session, output, spec)
        self._match = Match(session, list(COMMANDS))
        self._cause = ""  # of the Failure that is about to be refused

    def classify(self, line: str) -> Kind:
        if line.strip() == INTERRUPT:
            return Kind.STOP
        return Kind.PLAIN if "".join(split(line)).strip() else Kind.BLANK

    def execute(self, line: str, turn: Turn) -> None:
        if line.strip() == INTERRUPT:
            return
        id_, text = split(line)
        self._match.stop = turn.stop
        try:
            name, response = self._respond(Words(text.split(), ""))
        except Failure as failure:
            self._cause = failure.cause
            raise
        self.send(f"={id_} {response or ''}\n")
        if name == "quit":
            raise Quit

    def _respond(self, words: Words) -> tuple[str, str | None]:
        try:
            name = words.keyword("command", COMMANDS)
        except CommandError as error:
            raise Failure("unknown command", error) from None
        action, arguments = COMMANDS[name]
        return name, action(self._match, Words(words.rest(), f"{name} {arguments}".strip()))

    def refuse(self, line: str, message: str) -> None:
        self._match.last_failure, self._cause = self._cause or message, ""
        self.send(f"?{split(line)[0]} {message}\n")

    def completions(self, words: list[str]) -> Iterable[str]:
        return () if words else COMMANDS
