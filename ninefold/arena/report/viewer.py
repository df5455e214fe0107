"""Every game of a report as the page's script wants it."""

import json
import re
from dataclasses import replace
from typing import Any, NamedTuple

from engine.errors import InputError, printable
from engine.game import A1, XY, Game
from engine.grid.game import GridGame
from engine.record import GameRecord
from engine.registry import new_game
from ninefold.arena.report import tables
from ninefold.arena.report.frames import MAX_CELLS, View, cost_of, frames, sent_view
from ninefold.records.replay import LONGEST_MS, load

REPLAYED_MOVES = 200_000  # a few seconds' work; later games get no frames
REPLAYED_FOR_FORFEITS = 50_000  # but for forfeits, which have this much more
ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)
PRIVATE = re.compile(r"[/\\]|traceback", re.IGNORECASE)


class PageOptions(NamedTuple):
    title: str | None = None
    notation: str = XY
    diagnostics: bool = False
    """Whether the page may show what is only the organiser's business: commands, paths and the engines' output."""
    all_boards: bool = False


def as_script_data(value: object) -> str:
    """JSON in which no name can end the element that holds it."""
    return ENCODER.encode(value).replace("<", "\\u003c")


class Numbered(dict[Any, int]):
    """Values that many games share. Each is sent once, and a game holds its place."""

    def __missing__(self, value: Any) -> int:
        place = self[value] = len(self)
        return place


class Gallery:
    """Each game is kept only as its text."""

    def __init__(self, options: PageOptions) -> None:
        self.options = options
        self._games: list[str] = []
        self._texts, self._changes = Numbered(), Numbered()
        self._boards: dict[str, tuple[int, Game | None, dict[str, Any]]] = {}
        self._spent = 0

    def data(self) -> str:
        shared = {
            "texts": list(map(printable, self._texts)),
            "changes": list(map(json.loads, self._changes)),
            "boards": [board for _, _, board in self._boards.values()],
        }
        return f'{as_script_data(shared)[:-1]},"games":[{",".join(self._games)}]}}'

    def add(self, number: int, record: GameRecord) -> None:
        texts, (place, start, board) = self._texts, self._board(record.game)
        scores = record.scores
        game = {
            "number": number,
            "board": place,
            "players": [texts[name] for name in record.players],
            "winner": scores.index(1) if 1 in scores else None,
            "result": texts[record.result],
            "reason": texts[record.reason],
            "ending": texts[self._ending(record)],
            "moves": " ".join(record.moves),
        }
        if record.opening:
            game["opening"] = record.opening
        if self.options.diagnostics and (lines := [*(record.dialogue or record.output), *record.stderr]):
            game["output"] = "\n".join(map(printable, lines))
        if start:
            game |= self._replayed(record, start, board["view"])
        self._games.append(as_script_data(game))

    def _board(self, spec: str) -> tuple[int, Game | None, dict[str, Any]]:
        if spec not in self._boards:
            try:
                start: Game | None = (game := new_game(spec))
                if isinstance(game, GridGame) and game.spec.cells > MAX_CELLS:
                    raise InputError(f"A board of more than {MAX_CELLS:,} cells is not drawn.")
                board: dict[str, Any] = {"view": sent_view(game, self.options.notation == A1)}
            except InputError as error:
                start, board = None, {"why": str(error)}
            self._boards[spec] = len(self._boards), start, board | {"spec": printable(spec)}
        return self._boards[spec]

    def _ending(self, record: GameRecord) -> str:
        is_private = not self.options.diagnostics and PRIVATE.search(record.detail or "")
        return tables.ending(replace(record, detail=None) if is_private else record)

    def _replayed(self, record: GameRecord, start: Game, empty: View) -> dict[str, Any]:
        allowance = REPLAYED_MOVES + REPLAYED_FOR_FORFEITS * (record.offender is not None)
        if self._spent >= allowance and not self.options.all_boards:
            return {"given": True} if record.fen else {}
        self._spent += cost_of(start, len(record.moves))
        try:
            game, moves = load(record)
        except InputError as error:
            return {"why": printable(str(error))}
        return {
            "moves": " ".join(map(game.format_move, moves)),
            "frames": [[self._changes[change] for change in frame] for frame in frames(empty, game, moves)],
            "times": [time if time is None or 0 <= time < LONGEST_MS else None for time in record.times],
            "values": [value if value is None or 0 <= value <= 1 else None for value in record.values],
        }
