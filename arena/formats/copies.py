"""Keeping a run's games in other programs' formats too, each as it ends."""

from pathlib import Path

from arena.files import write_text
from arena.formats import psq, sgf
from arena.plan import Plan
from engine.errors import InputError
from engine.record import GameRecord
from engine.registry import new_game
from protocol.goban import lay_out


class Copies:
    """One SGF file is appended to. A .psq file holds one game, so those go to a folder."""

    def __init__(self, sgf_file: Path | None, psq_folder: Path | None) -> None:
        self._sgf_file, self._psq_folder = sgf_file, psq_folder

    def check(self, plan: Plan, may_replace: bool) -> None:
        """Refuse now, before anything is written, what the formats cannot hold."""
        if self._sgf_file:
            try:
                lay_out(new_game(plan.game))
            except InputError as error:
                raise InputError(f"--sgf cannot keep these games: {error}") from None
        if self._psq_folder:
            psq.check_game(plan.game, from_position=any(opening.fen for opening in plan.book))
            if not may_replace and any(self._psq_folder.glob("game-*.psq")):
                raise InputError(f"{self._psq_folder} holds games; add --resume or --overwrite, or name another folder")

    def open(self) -> None:
        """See that both can be written, before a game is played for them."""
        self._append("")
        try:
            if self._psq_folder:
                self._psq_folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot make the folder {self._psq_folder}: {error.strerror}") from None

    def add(self, record: GameRecord) -> None:
        if self._sgf_file:
            self._append(sgf.write(record))
        if self._psq_folder:
            write_text(self._psq_folder / f"game-{record.number}.psq", [psq.write(record)], overwrite=True)

    def _append(self, text: str) -> None:
        try:
            if self._sgf_file:
                with self._sgf_file.open("ab") as file:
                    file.write(text.encode(errors="replace"))
        except OSError as error:
            raise InputError(f"cannot write {self._sgf_file}: {error.strerror}") from None
