"""The general grid's network: kept up move by move, it must give what it gives afresh."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cython_core import load
from cython_core.job import Job
from engine.grid.game import GridGame
from engine.memory import allocate
from engine.registry import new_game
from tests.specs import grid_specs, random_walk


def values_of_moves(searcher, game):
    """One node for each of a few moves, so each value is the network's own, unless the move is proven."""
    moves = sorted({game.random_move(Random(seed)) for seed in range(3)})
    values = {}
    for move in moves:
        searcher.clear()
        searcher.start(game.core, Job(bytearray(1), max_nodes=1, moves=[move]))
        searcher.run(0)
        value, mate, _ = searcher.lines()[0]
        if mate is None:
            values[move] = value
    return values


def assert_agrees_with_fresh_positions(game, rng, most):
    searcher = load("grid").TreeSearch(allocate(1))
    for _ in random_walk(game, rng, most):
        if rng.random() < 0.1:
            searcher.clear()
            searcher.start(game.core, Job(bytearray(1), max_nodes=60))  # which leaves its traces in the journal
            searcher.run(0)
            for move, value in values_of_moves(searcher, game).items():
                mover, after = game.turn, game.copy()
                after.play(move)
                if not after.over:
                    assert value == pytest.approx(after.restarted(after.fen()).core.expected_scores()[mover], abs=0.01)


@given(grid_specs(most_cells=256), st.integers())
def test_moves_made_and_taken_back_leave_no_trace(spec, seed):
    assert_agrees_with_fresh_positions(GridGame(spec), Random(seed), 150)


@pytest.mark.parametrize("spec", ["L2 S5 N4", "L3 S6 N3 D3 T3 free=nearest"])
def test_nor_on_a_board_that_is_kept_in_a_hash_table(spec):
    assert_agrees_with_fresh_positions(new_game(spec), Random(1), 300)


@pytest.mark.parametrize("spec", ["meta", "L3 S4 N2 T3", "L4 S9 T4"])
def test_a_mirrored_game_has_the_same_values(spec):
    game, mirrored = new_game(spec), new_game(spec)
    for _ in range(40):
        game.play(move := game.random_move(Random(len(game.history))))
        x, y = game.spec.point(move)
        mirrored.play(game.spec.index_of((y, game.spec.width - 1 - x)))
        if not game.over:
            assert game.core.expected_scores() == pytest.approx(mirrored.core.expected_scores(), abs=0.005)


def test_it_knows_where_a_move_sends_the_next_team():
    """x needs the middle block of the top row, and can take it at once. o may send x there, or elsewhere."""
    game = new_game("S3 N2 send=mirror").restarted("xxxxx1xxx/9/9/9/4x4/9/o1o6/9/o7o o 4,4")
    odds = game.core.policy()
    assert odds[game.parse_move("4,3")] < 0.05


def test_the_shipped_gomoku_network_sees_what_an_open_three_is_worth():
    game = new_game("gomoku")
    game.play_words(["7,7", "0,0", "8,7", "14,0", "9,7", "0,14"])
    assert game.kernel()[1].evaluate() > 300
