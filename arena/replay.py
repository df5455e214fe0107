"""Going through a recorded game on a real board."""

from engine.game import RESULT_WORDS, Game, Move
from engine.record import GameRecord, RecordError
from engine.registry import new_game


def load(record: GameRecord) -> tuple[Game, list[Move]]:
    """The game at its beginning, and its moves, all of which are legal. Raises InputError otherwise."""
    game = new_game(record.game).restarted(record.fen)
    if game.teams != len(record.players):
        raise RecordError(f"{game.spec} has {game.teams} teams, and the game names {len(record.players)} players")
    game.play_words(record.moves)
    return game.restarted(record.fen), game.history


def verdict(game: Game, result: str, reason: str) -> tuple[str, str]:
    """A record's result and reason: the board's if the game is over there, and otherwise what a file claims."""
    return (RESULT_WORDS[game.result], "rules") if game.over else (result, reason)
