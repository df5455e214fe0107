"""Piskvork's record of one game of Gomoku, which is also how Gomocup publishes its games.

Piskvorky 20x20, 11:11, 0      the board, both players' levels, and which of them began
10,10,0                        a move, counted from 1, and its time in ms
pbrain-one.exe                 both players' names, if they were saved
pbrain-two.exe
-1                             an error code
1,Freestyle                    only Gomocup's: who won (0 for nobody), and the league, which is named for its rule
"""

import re
from collections.abc import Iterator
from pathlib import Path

from arena.files import read_text
from arena.replay import load, verdict
from engine.errors import InputError, printable, quoted
from engine.grid.game import GridGame
from engine.record import GameRecord, RecordError
from engine.registry import new_game
from protocol.gomoku import EXACTLY_FIVE, FREESTYLE, SIZES, gomoku, rule_of

MAX_MIB = 1
NUMBER = r"\s*([0-9]{1,12})\s*"
HEADER = re.compile(rf"piskvorky{NUMBER}x{NUMBER}(?:,[^,]*(?:,{NUMBER})?)?", re.IGNORECASE)
MOVE = re.compile(rf"{NUMBER},{NUMBER}(?:,\s*(-?[0-9]{{1,12}}))?")
CODE = re.compile(r"-?[0-9]+")
ENDING = re.compile(r"([0-2])\s*,\s*([a-z].*)", re.IGNORECASE)
LEAGUES = {FREESTYLE: "Freestyle", EXACTLY_FIVE: "Standard"}
WINNERS = ("draw", "p1win", "p2win")
UNNAMED = ["first", "second"]


def write(record: GameRecord) -> str:
    game, moves = load(record)
    if not isinstance(game, GridGame) or rule_of(game) is None:
        raise InputError(f"a .psq file holds only five in a row on a flat board, and not {game.spec}")
    if record.fen:
        raise InputError("a .psq file cannot hold a game that began from a position")
    lines = [f"Piskvorky {game.spec.side}x{game.spec.side}, 11:11, 0"]
    for ply, move in enumerate(moves):
        x, y = game.spec.point(move)
        lines.append(f"{x + 1},{y + 1},{(record.times[ply] if record.times else None) or 0:.0f}")
    # A name that begins with a number would be read as a move or as the error code.
    lines += [re.sub(r"^(?=[\s\d+-]|$)", "_", printable(name)) for name in record.players]
    lines.append("-1")
    winner = WINNERS.index(record.result) if record.result in WINNERS else 0
    lines.append(f"{winner},{LEAGUES[rule_of(game) or FREESTYLE]}")
    return "\n".join(lines) + "\n"


def read(path: Path, spec: str | None = None) -> Iterator[GameRecord]:
    """The file's one game. `spec` names it, in place of what the file says or implies."""
    text = read_text(path, MAX_MIB, fallback="cp1252")
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    try:
        yield _record(lines, spec)
    except InputError as error:
        raise RecordError(f"{path}: {error}") from None


def _record(lines: list[tuple[int, str]], spec: str | None) -> GameRecord:
    header = HEADER.fullmatch(lines[0][1]) if lines else None
    if not header:
        raise RecordError("a .psq file begins with a line such as Piskvorky 20x20, 11:11, 0")
    size = int(header[1])
    if size != int(header[2]) or size not in SIZES:
        raise RecordError(f"the board is {size}x{header[2]}, and must be a square of {SIZES[0]} to {SIZES[-1]}")
    end = next((i for i in range(1, len(lines)) if not MOVE.fullmatch(lines[i][1])), len(lines))
    names, winner, league = _trailer(lines[end:])
    game = new_game(spec or str(gomoku(size, _rule(league))))
    if not isinstance(game, GridGame) or (game.spec.side, game.spec.cells, game.teams) != (size, size**2, 2):
        raise RecordError(f"{game.spec} is not a game for two teams on a flat board of {size}x{size}")
    times = []
    for number, line in lines[1:end]:
        x, y, time = (int(part or 0) for part in next(MOVE.finditer(line)).groups())
        if not (1 <= x <= size and 1 <= y <= size):
            raise RecordError(f"line {number}: {x},{y} is off the board, which runs from 1 to {size}")
        if game.over:
            raise RecordError(
                f"line {number}: the game is over; if only exactly five wins, give --game with line=exact"
            )
        if game.mark_at((x - 1, y - 1)) is not None:
            raise RecordError(f"line {number}: {x},{y} is taken")
        game.play(game.spec.index_of((x - 1, y - 1)))
        times.append(float(max(time, 0)))
    second_began = header[3] is not None and int(header[3]) == 1
    claimed = "none" if winner is None else WINNERS[-winner if second_began else winner]
    result, reason = verdict(game, claimed, "illegal" if winner else "length")
    return GameRecord(
        game=str(game.spec),
        players=names[::-1] if second_began and names != UNNAMED else names,
        moves=game.history_words(),
        result=result,
        reason=reason,
        times=times,
        offender=int(result == "p1win") if reason == "illegal" else None,
    )


def _trailer(lines: list[tuple[int, str]]) -> tuple[list[str], int | None, str]:
    """The names, the winner and the league, from the lines after the moves."""
    ending = ENDING.fullmatch(lines[-1][1]) if lines else None
    rest = lines[:-1] if ending else lines
    if rest and CODE.fullmatch(rest[-1][1]):
        rest = rest[:-1]
    if len(rest) not in (0, 2) or any(re.match(r"[-0-9]+\s*[,;]", line) for _, line in rest):
        raise RecordError(f"line {rest[0][0]}: {quoted(rest[0][1])} is not a move, X,Y,TIME, nor one of two names")
    return [line for _, line in rest] or UNNAMED, int(ending[1]) if ending else None, ending[2] if ending else ""


def _rule(league: str) -> int:
    if league.lower().startswith(("renju", "caro")):
        raise RecordError(f"the game is {quoted(league)}, whose rules Ninefold does not play")
    return EXACTLY_FIVE if league.lower().startswith(LEAGUES[EXACTLY_FIVE].lower()) else FREESTYLE
