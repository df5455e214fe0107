"""Every kernel against the general grid, move for move, and the vector builds against the portable ones."""

from random import Random

import pytest

from cython_core import load
from engine.registry import new_game
from tests.driver import replies
from tests.specs import SMALL_GRIDS, random_walk

KERNEL_SPECS = ["ultimate", "codingame", "classic", "cube", "qubic", "gomoku", "gomoku S20 line=exact", "L4 S6 D3"]
KERNEL_SPECS += ["caro", "L4 S7 line=caro", "L3 S6 line=caro-exact"]


def assert_same(position, game):
    assert (position.turn, position.result, position.count()) == (game.turn, game.result, game.count())
    assert position.moves() == game.moves()
    assert (position.winning_move() is None) == (game.core.winning_move() is None)


@pytest.mark.parametrize("spec", KERNEL_SPECS)
def test_a_kernel_is_chosen(spec):
    assert new_game(spec).kernel()[0] is not load("grid")


@pytest.mark.parametrize("spec", sorted({*KERNEL_SPECS, *SMALL_GRIDS}))
def test_kernels_follow_the_general_grid(spec):
    for seed in range(12):
        game, rng = new_game(spec), Random(seed)
        position, keys = game.copy().kernel()[1], []
        while not game.over:
            assert_same(position, game)
            keys.append(position.key)
            move = position.random_move(rng.getrandbits(64))
            game.play(move)
            position.play(move)
        assert_same(position, game)
        while keys:
            position.undo()
            assert position.key == keys.pop()


@pytest.mark.parametrize("spec", KERNEL_SPECS)
def test_kernels_read_position_strings(spec):
    for game in random_walk(new_game(spec), Random(5), most=80):
        for fen in (game.fen(), game.fen().rsplit(maxsplit=2)[0] + " o -"):
            loaded = game.restarted(fen)
            assert_same(loaded.kernel()[1], loaded)


def test_portable_and_vector_builds_agree():
    script = "".join(
        f"game {spec}\nplayouts 3000\nperft 3\ngo nodes 3000\n" for spec in ("ultimate", "codingame", "gomoku", "S2 N3")
    )

    def answers(portable):
        lines = replies(script + "bench", "--option", "Seed=7", NINEFOLD_PORTABLE=portable)
        return [line.split(" time")[0].split(" nps")[0] for line in lines]

    assert answers("1") == answers("0")


def test_bench_searches_the_nodes_that_it_did():
    """A change to a search or a shipped network changes this number, and nothing else may."""
    assert replies("bench")[0].split()[:3] == ["bench", "nodes", "537973"]
