"""Gomocup's lines: one command each, but for the lists that end with DONE, and one answer or none."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from engine.errors import CommandError, quoted, suggestion
from protocol.dialect import Dialect, Kind, Turn
from protocol.gomocup.brain import Brain
from protocol.gomocup.commands import COMMANDS, LIST_COMMANDS
from protocol.gomoku import SIZES

if TYPE_CHECKING:
    from engine.session import Session
    from protocol.output import Output

NAMES = (*COMMANDS, *LIST_COMMANDS)
BESIDE_A_LIST = ("INFO", "YXSTOP", "END")  # they have no answer, so they do not break it off
MAX_LISTED = SIZES[-1] ** 2
MAX_LISTED_LENGTH = 200


def split(line: str) -> tuple[str, str]:
    """The command's name, and the text after it."""
    name, text, *_ = *line.split(maxsplit=1), "", ""
    return name.upper(), text.strip()


class Gomocup(Dialect):
    def __init__(self, session: Session, output: Output, spec: str | None) -> None:
        super().__init__(session, output, spec)
        self._brain = Brain(session, named_a_game=spec is not None)
        self._open_list: str | None = None  # the command that is waiting for DONE
        self._listed: list[str] = []

    def classify(self, line: str) -> Kind:
        name, _ = split(line)
        if name == "END":
            self._brain.hurry()
        return Kind.STOP if name == "YXSTOP" else Kind.PLAIN if name else Kind.BLANK

    def execute(self, line: str, turn: Turn) -> None:
        name, text = split(line)
        if self._open_list and name == "DONE":
            action, self._open_list = LIST_COMMANDS[self._open_list], None
            self._brain.begin_command(turn.stop)
            self.send(action(self._brain, self._listed))
        elif self._open_list and name not in NAMES:
            self._list(line)
        else:
            self._command(name, text, turn)

    def _command(self, name: str, text: str, turn: Turn) -> None:
        if self._open_list and name not in BESIDE_A_LIST:
            self.send(f"ERROR {self._open_list} was broken off by {name}: end it with DONE")
            self._open_list = None
        self._brain.begin_command(turn.stop)
        if name in LIST_COMMANDS:
            self._open_list, self._listed = name, [text] if text else []
        elif name == "DONE":
            raise CommandError("DONE ends the list of a BOARD or SWAP2BOARD, and none was begun")
        elif name not in COMMANDS:
            raise CommandError(f"command {quoted(name)}: {suggestion(name, NAMES)}")
        elif (answer := COMMANDS[name](self._brain, text)) is not None:
            self.send(answer)

    def _list(self, line: str) -> None:
        """No more is kept than it takes to see that the list is wrong: past the last cell, one is given twice."""
        if len(self._listed) <= MAX_LISTED:
            self._listed.append(" ".join(line.split())[:MAX_LISTED_LENGTH])

    def refuse(self, line: str, message: str) -> None:
        """An overlong line comes here unseen, and may be one that has no answer of its own."""
        name, _ = split(line)
        if name == "INFO":
            self._brain.fault = self._brain.fault or message
        elif self._open_list:
            self._list(f"{line}...")
        else:
            self.send(f"{'ERROR' if name in (*NAMES, 'DONE') else 'UNKNOWN'} {message}")

    def completions(self, words: list[str]) -> Iterable[str]:
        return () if words else NAMES
