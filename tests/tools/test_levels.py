"""The levels, in seeded games that no clock decides."""

import pytest

from engine.game import scores_of
from engine.limits import Limits
from engine.registry import new_game
from tests.tasks import session_for
from tools.peers.beginner import Beginner

GAMES = 20


def player(name, spec, seed):
    if name == "beginner":
        beginner = Beginner()
        beginner.rng.seed(seed)
        return lambda game: beginner.choose(game, 1)
    session = session_for(spec, Level=name, Seed=seed)

    def choose(game):
        session.game.set_history(game.history)
        return session.search(Limits()).move

    return choose


def score(spec, name, other):
    total = 0
    for number in range(GAMES):
        game, seat = new_game(spec), number % 2
        players = player(name, spec, number + 1), player(other, spec, number + 1)
        while not game.over:
            game.play(players[game.turn != seat](game))
        total += scores_of(game.result, 2)[seat]
    return total / GAMES


@pytest.mark.parametrize("spec", ["codingame", "gomoku"])
def test_a_beginner_can_beat_the_easy_level_and_each_level_beats_the_one_below(spec):
    assert score(spec, "beginner", "easy") >= 0.25
    assert score(spec, "normal", "easy") >= 0.8
    assert score(spec, "hard", "normal") >= 0.8
