"""Gomocup's lines: one command each, but for the lists that end with DONE, and one answer or none."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from time import monotonic
from typing import TYPE_CHECKING

from engine.errors import CommandError, quoted, suggestion
from protocol.dialect import Dialect, Kind, SgfReader, Turn
from protocol.gomocup import commands, openings, yixin  # noqa: F401 (they fill the tables)
from protocol.gomocup.brain import Brain
from protocol.gomocup.table import COMMANDS, FILE_COMMANDS, LIST_COMMANDS
from protocol.gomoku import SIZES

if TYPE_CHECKING:
    from engine.jobs import Stop
    from engine.session import Session
    from protocol.output import Output

NAMES = (*COMMANDS, *LIST_COMMANDS, *FILE_COMMANDS)
STOPS = ("STOP", "YXSTOP")
BESIDE_A_LIST = ("INFO", "END", *STOPS)  # they have no answer, so they do not break it off
MAX_LISTED = SIZES[-1] ** 2
MAX_LISTED_LENGTH = 200
PAUSE = 0.25
"""Seconds. An END that comes this long after the line before is a manager's, and not the last line of a script."""


def split(line: str) -> tuple[str, str]:
    """The command's name, and the text after it."""
    name, text, *_ = *line.split(maxsplit=1), "", ""
    return name.upper(), text.strip()


class Gomocup(Dialect):
    def __init__(self, session: Session, output: Output, spec: str | None, read_sgf: SgfReader) -> None:
        super().__init__(session, output, spec, read_sgf)
        self._write, self.send = self.send, self._send_unless_ended
        self._ended = False
        self._last_read = monotonic()
        self._wants_path: str | None = None  # the command whose next line is one
        self._brain = Brain(session, named_a_game=spec is not None, send=self.send)
        self._open_list: str | None = None  # the command that is waiting for DONE
        self._listed: list[str] = []

    def _send_unless_ended(self, text: str) -> None:
        if not self._ended:
            self._write(text)

    def classify(self, line: str) -> Kind:
        name, _ = split(line)
        if not name:
            return Kind.BLANK
        before, self._last_read = self._last_read, monotonic()
        if name == "END":
            self._ended |= self._last_read - before > PAUSE
            self._brain.hurry()
        return Kind.STOP if name in STOPS or self._ended else Kind.PLAIN

    def idle_work(self) -> Callable[[Stop], None] | None:
        return self._brain.ponder if self._brain.would_ponder and not self._open_list else None

    def execute(self, line: str, turn: Turn) -> None:
        name, text = split(line)
        if self._wants_path and name != "END":
            waiting, self._wants_path = self._wants_path, None
            self._answer(FILE_COMMANDS[waiting](self._brain, line.strip()))
        elif self._open_list and name == "DONE":
            action, self._open_list = LIST_COMMANDS[self._open_list], None
            self._brain.begin_command(turn.stop)
            self._answer(action(self._brain, self._listed))
        elif self._open_list and name not in NAMES:
            self._list(line)
        else:
            self._command(name, text, turn)

    def _command(self, name: str, text: str, turn: Turn) -> None:
        if self._open_list and name not in BESIDE_A_LIST:
            self.send(f"ERROR {self._open_list} was broken off by {name}: end it with DONE")
            self._open_list = None
        self._brain.begin_command(turn.stop)
        self._brain.info.yixin |= name in NAMES and name.startswith("YX") and name not in STOPS
        if name in FILE_COMMANDS:
            self._wants_path = name
        elif name in LIST_COMMANDS:
            self._open_list, self._listed = name, [text] if text else []
        elif name == "DONE":
            raise CommandError("DONE ends the list of a BOARD or SWAP2BOARD, and none was begun")
        elif name not in COMMANDS:
            raise CommandError(f"command {quoted(name)}: {suggestion(name, NAMES)}")
        else:
            self._answer(COMMANDS[name](self._brain, text))

    def _answer(self, answer: str | None) -> None:
        if answer is not None:
            self.send(answer)

    def _list(self, line: str) -> None:
        """No more is kept than it takes to see that the list is wrong: past the last cell, one is given twice."""
        if len(self._listed) <= MAX_LISTED:
            self._listed.append(" ".join(line.split())[:MAX_LISTED_LENGTH])

    def refuse(self, line: str, message: str) -> None:
        """An overlong line comes here unseen, and may be one that has no answer of its own."""
        name, _ = split(line)
        self._wants_path = None
        if name == "INFO":
            self._brain.fault = self._brain.fault or message
        elif self._open_list:
            self._list(f"{line}...")
        else:
            self.send(f"{'ERROR' if name in (*NAMES, 'DONE') else 'UNKNOWN'} {message}")

    def completions(self, words: list[str]) -> Iterable[str]:
        return () if words else NAMES
