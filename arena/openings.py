"""Where games begin: random openings, and those of a file."""

from pathlib import Path
from random import Random
from typing import NamedTuple

from arena.files import read_text
from arena.formats import gomoku_openings
from engine.errors import InputError
from engine.game import TEAM_LETTERS, TEAM_NAMES, Game

MAX_MIB = 64


class Opening(NamedTuple):
    fen: str | None
    moves: tuple[str, ...]

    @classmethod
    def of(cls, game: Game) -> "Opening":
        """The one that leads to where a game stands."""
        return cls(game.start_fen, tuple(game.history_words()))


def default_length(start: Game) -> int:
    """Two moves for each team, and fewer where that would decide a small board. Dice need none to vary a game."""
    return 0 if start.has_dice else max(1, min(2 * start.teams, start.count() // 8))


def random_opening(start: Game, length: int, rng: Random) -> Opening:
    """So many random moves, or all but the last of those that would end the game."""
    game = start.restarted()
    while len(game.history) < length and not game.over:
        game.play(game.random_move(rng))
    if game.over:
        game.undo()
    return Opening.of(game)


def read_native_line(start: Game, line: str) -> Game:
    """A list of moves, a position string, or both; also as they stand in a `position` command."""
    words = line.lower().split()
    for keyword in ("position", "startpos", "fen"):
        if words[:1] == [keyword]:
            del words[0]
    split = words.index("moves") if "moves" in words else None
    if split is not None:
        position, moves = words[:split], words[split + 1 :]
    elif len(words) > 1 and words[1] in (*TEAM_LETTERS, *TEAM_NAMES):  # every position string has the turn there
        position, moves = words, []
    else:
        position, moves = [], words
    game = start.restarted(" ".join(position) or None)
    game.play_words(moves)
    return game


def read_book(path: Path, start: Game) -> tuple[Opening, ...]:
    """Every opening of a file, in our notation or one of c-gomoku-cli's, each checked against the rules."""
    texts = (text.partition("#")[0].strip() for text in read_text(path, MAX_MIB, fallback="cp1252").split("\n"))
    lines = {number: line for number, line in enumerate(texts, 1) if line}
    read = gomoku_openings.reader_for(start, lines.values()) or read_native_line
    book = []
    for number, line in lines.items():
        try:
            game = read(start, line)
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        if game.over:
            raise InputError(f"{path}, line {number}: the game is already over")
        book.append(Opening.of(game))
    if not book:
        raise InputError(f"{path} holds no openings")
    return tuple(book)
