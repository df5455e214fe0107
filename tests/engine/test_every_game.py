"""What holds in every game."""

from random import Random

import pytest

from engine.errors import MoveError
from engine.limits import Limits
from engine.options import LEVELS, METHODS
from engine.registry import new_game
from engine.session import Session
from tests.specs import EVERY_KIND, random_walk

pytestmark = pytest.mark.parametrize("spec", EVERY_KIND)


def test_random_play_undo_and_position_strings(spec):
    game, fens = new_game(spec), []
    assert str(new_game(str(game.spec).upper()).spec) == str(game.spec)
    for _ in random_walk(game, Random(1), most=60):
        fens.append(game.fen())
        twin = game.restarted(fens[-1])
        assert (twin.fen(), twin.count(), twin.turn, twin.chance) == (fens[-1], game.count(), game.turn, game.chance)
    assert game.restarted(game.fen()).result == game.copy().result == game.result
    assert [game.parse_move(word.upper()) for word in game.history_words()] == game.history
    assert game.board()
    while fens:
        game.undo()
        assert game.fen() == fens.pop()


def test_a_refused_history_changes_nothing(spec):
    game = new_game(spec)
    for _ in random_walk(game, Random(2), most=3):
        pass
    before = game.fen(), game.history.copy()
    with pytest.raises(MoveError, match="illegal move"):
        game.set_history([game.history[0]] * 50)
    assert (game.fen(), game.history) == before


def test_every_limit_level_and_search_gives_a_legal_move(spec):
    session = Session()
    session.set_option("Hash", "2")
    session.set_game(spec)
    limits = [Limits(movetime=0), Limits(nodes=50), Limits(depth=1), Limits(clock=-5), Limits(clock=30, movestogo=1)]
    for option, value in [("Search", method) for method in METHODS] + [("Level", level) for level in LEVELS]:
        session.set_option(option, value)
        session.new_game()
        for limit in limits:
            if not session.game.over:
                session.game.play(session.search(limit).move)
        session.set_option("Search", "auto")
