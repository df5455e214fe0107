"""Self-play's records, which need no PyTorch."""

import numpy as np
import pytest

from cython_core.weights import shipped
from engine.registry import new_game
from ninefold.training.games import Scribe
from ninefold.training.kinds import self_play


def test_values_look_back_as_far_as_a_move_that_the_search_did_not_choose():
    scribe = Scribe()
    scribe.note(0, 9)
    for turn, move, score, best in [(1, 1, 0.5, 1), (0, 2, 0.6, 7), (1, 3, 0.4, 3), (0, 4, 1.0, 4)]:
        scribe.note(turn, move, score, best)
    assert scribe.plies(0.5)["values"][:, 0] == pytest.approx([0, 0.55, 0.6, 0.8, 1])


@pytest.mark.parametrize("spec", ["L3 S4 N2 T3", "S2 N3", "L3 S5 N1 T4"])
def test_the_core_s_games_follow_the_rules_and_repeat_from_a_seed(spec):
    games = self_play(shipped("default"), spec, 20, 0, seed=5)
    game = new_game(spec)
    for ply in games.plies:
        assert ply["turn"] == game.turn
        if ply["searched"]:
            assert (ply["values"].sum(), ply["policy"].sum()) == pytest.approx((1, 1), abs=1e-4)
            assert all(map(game.is_legal, ply["policy_moves"][ply["policy"] > 0].tolist()))
        game.play(int(ply["move"]))
    assert games.results == [game.result]
    assert game.over
    assert np.array_equal(games.plies, self_play(shipped("default"), spec, 20, 0, seed=5).plies)
