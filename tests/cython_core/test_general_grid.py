"""The general grid against the reference, against brute force and against OpenSpiel."""

from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cython_core import DRAW, PLAYING
from engine.grid.game import GridGame
from engine.registry import new_game
from tests.reference import Reference
from tests.specs import grid_specs, random_walk


def assert_same_blocks(game, reference):
    blocks = {
        (len(path), reference.point(path), DRAW if owner == "draw" else owner)
        for path, owner in reference.decided.items()
        if 0 < len(path) < game.spec.depth
    }
    assert set(game.blocks()) == blocks
    result = reference.decided.get((), PLAYING)
    assert game.result == (DRAW if result == "draw" else result)


@given(grid_specs(most_cells=300), st.integers())
def test_rules_match_the_reference(spec, seed):
    game, reference, rng = GridGame(spec), Reference(spec), Random(seed)
    while not game.over:
        moves = game.moves()
        assert {spec.point(move) for move in moves} == reference.moves()
        assert game.count() == len(moves)
        assert [move for move in range(spec.cells + 2) if game.is_legal(move)] == moves
        move = rng.choice(moves)
        game.play(move)
        reference.play(spec.point(move))
    assert_same_blocks(game, reference)
    assert game.moves() == []


@pytest.mark.parametrize("spec", ["L2 S9 N3 free=nearest", "L2 S3 N4 D3 T3 send=mirror", "L3 S16 N4 free=nearest"])
def test_the_sparse_table_matches_the_reference(spec):
    """Moves keep to the corner of each block, so that blocks are decided on every level of a huge board."""
    game, rng = new_game(spec), Random(1)
    spec, reference = game.spec, Reference(game.spec)
    corner = [step for step in reference.steps if max(step) < spec.length]
    keys = []
    for _ in range(3000):
        path = reference.area + tuple(rng.choices(corner, k=spec.depth - len(reference.area)))
        move = spec.index_of(reference.point(path))
        assert game.is_legal(move) == reference.is_open(path)
        if game.is_legal(move):
            keys.append((game.core.key, game.count()))
            game.play(move)
            reference.play(reference.point(path))
    assert_same_blocks(game, reference)
    assert game.blocks()
    while keys:
        game.undo()
        assert (game.core.key, game.count()) == keys.pop()


@given(grid_specs(most_cells=100), st.integers())
def test_winning_move_is_exact(spec, seed):
    for game in random_walk(GridGame(spec), Random(seed)):
        mover, wins = game.turn, set()
        for move in game.moves():
            game.play(move)
            if game.result == mover:
                wins.add(move)
            game.undo()
        for core in (game.core, game.restarted(game.fen()).core):
            assert core.winning_move() in (wins or {None})


@pytest.mark.parametrize(("spec", "moves"), [("ultimate", 0), ("ultimate", 50), ("S2 N3", 25), ("S7", 45)])
def test_random_moves_are_uniform(spec, moves):
    game, rng = new_game(spec), Random(3)
    for _ in random_walk(game, rng, moves):
        pass
    game = game.restarted(game.fen().rsplit(maxsplit=1)[0] + " -")
    legal = game.moves()
    counts = Counter(game.random_move(rng) for _ in range(200 * len(legal)))
    assert sorted(counts) == legal != []
    chi_square = sum((count - 200) ** 2 / 200 for count in counts.values())
    assert chi_square < len(legal) + 5 * (2 * len(legal)) ** 0.5


@pytest.mark.parametrize(
    ("spec", "name", "parameters"),
    [
        ("gomoku", "gomoku", {}),
        ("qubic", "gomoku", {"size": 4, "connect": 4, "dims": 3}),
        ("L3 S4 D4", "gomoku", {"size": 4, "connect": 3, "dims": 4}),
        ("L4 S6", "mnk", {"m": 6, "n": 6, "k": 4}),
        ("S4", "mnk", {"m": 4, "n": 4, "k": 4}),
        ("ultimate", "ultimate_tic_tac_toe", {}),
    ],
)
def test_rules_match_openspiel(spec, name, parameters):
    theirs = pytest.importorskip("pyspiel").load_game(name, parameters)
    for seed in range(30):
        game, state, rng = new_game(spec), theirs.new_initial_state(), Random(seed)
        while not game.over:
            move = game.random_move(rng)
            if game.spec.depth == 1:
                assert state.legal_actions() == game.moves()
                state.apply_action(move)
            else:
                play_ultimate(state, game, move)
            game.play(move)
        assert state.is_terminal()
        assert state.returns() == {0: [1, -1], 1: [-1, 1], DRAW: [0, 0]}[game.result]


def play_ultimate(state, game, move):
    """In OpenSpiel a free move is two actions: the block, then the cell."""
    block, cell = divmod(move, 9)
    if game.core.area[0] == 0:
        assert state.legal_actions() == sorted({legal // 9 for legal in game.moves()})
        state.apply_action(block)
    assert state.legal_actions() == [legal % 9 for legal in game.moves() if legal // 9 == block]
    state.apply_action(cell)
