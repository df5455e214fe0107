from random import Random

from engine.registry import new_game
from ninefold.training.dice.exact import Oracle
from tools.dice.bench import DECISIONS, faults


def test_a_search_of_tachon_gives_little_away_against_the_table():
    game = new_game("tachon chars=5 size=4 kill=lost wasted=erase")
    losses = [loss for loss, _ in faults(game, Oracle(game, 16), Random(1))]
    assert len(losses) == DECISIONS
    assert 0 <= sum(losses) / DECISIONS < 0.005
