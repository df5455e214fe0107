"""Recorded games for tests."""

from pathlib import Path
from random import Random

from engine.game import RESULT_WORDS
from engine.record import GameRecord
from engine.registry import new_game

SAMPLES = Path(__file__).parent / "ninefold" / "records" / "samples"


def random_record(spec, seed, from_position=False):
    game, rng = new_game(spec), Random(seed)
    while not game.over:
        game.play(game.random_move(rng))
        if from_position and len(game.history) == 3 and not game.start_fen:
            game = game.restarted(game.fen())
    times = [float(rng.randrange(999)) for _ in game.history]
    words = game.history_words()
    return GameRecord(str(game.spec), ["a", "b"], words, RESULT_WORDS[game.result], fen=game.start_fen, times=times)
