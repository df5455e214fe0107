"""What an engine's author needs to know of a forfeit: where it happened, what was said, and how to see it again."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from engine.errors import printable
from engine.game import Game
from engine.grid.game import GridGame
from engine.record import GameRecord
from ninefold.records.replay import load
from protocol.client.settings import EngineSettings, settings_words

MAX_COMMAND = 4000  # characters of a position that is spelt out
MAX_DRAWN_CELLS = 27 * 27


def explain(record: GameRecord, engine: EngineSettings, seed: int, out: Path | None = None) -> list[str]:
    """Lines to show. `out` is a file that holds the game."""
    command = replay_command(record, engine, seed, out)
    replay = ["To replay it:", f"  {command}"] if command else ["Give --out, and `ninefold replay` can repeat it."]
    return [f"  {printable(line)}".rstrip() for line in (*position_lines(record), *_last_words(record), *replay)]


def position_lines(record: GameRecord) -> list[str]:
    game, moves = load(record)
    game.play_all(moves)
    fen = game.fen()
    heading = f"The position after {len(moves)} moves" + f": {fen}" * (len(fen) <= MAX_COMMAND)
    return [heading, *(f"  {line}" for line in (game.board().splitlines() if _is_small(game) else ()))]


def _is_small(game: Game) -> bool:
    return not isinstance(game, GridGame) or game.spec.cells <= MAX_DRAWN_CELLS


def _last_words(record: GameRecord) -> Iterator[str]:
    if record.dialogue:
        yield "The last lines to it (>) and from it (<):"
        yield from (f"  {line}" for line in record.dialogue)
    if record.stderr:
        yield "The end of its standard error:"
        yield from (f"  {line}" for line in record.stderr)


def replay_command(record: GameRecord, engine: EngineSettings, seed: int, out: Path | None) -> str | None:
    """None for a game that is too long to spell out, and is in no file."""
    position = " ".join([record.fen or "startpos", "moves", *record.moves]).removesuffix(" moves")
    if len(position) <= MAX_COMMAND:
        game = ["--game", record.game, "--position", position, "--opening-moves", str(record.opening)]
        game += ["--opening-rule", "swap2"] * (record.opener is not None)
        game += ["--seed", str(seed), "--round", str(record.round)] * (engine.proto == "codingame")
    elif out:
        game = [str(out), "--number", str(record.number)]
    else:
        return None
    return shlex.join(["ninefold", "replay", *game, "--engine", *settings_words(engine)])
