"""Specs, moves and position strings of the grids."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError, SpecError
from engine.grid.game import GridGame
from engine.registry import new_game
from tests.specs import grid_specs, random_walk


@given(grid_specs(), st.randoms(), st.sampled_from([" ", ",", " , ", "\t"]))
def test_a_spec_reads_back_in_any_order_and_case(spec, rng, gap):
    parts = str(spec).swapcase().split()
    rng.shuffle(parts)
    assert new_game(gap.join(parts)).spec == spec


@given(grid_specs(), st.integers())
def test_position_strings_and_undo(spec, seed):
    game = GridGame(spec)
    start = game.fen(), game.count(), game.core.key
    for _ in random_walk(game, Random(seed), most=70):
        pass
    twin = game.restarted(game.fen().upper())
    for fact in (GridGame.fen, GridGame.count, GridGame.area, GridGame.blocks, GridGame.status, GridGame.board):
        assert fact(twin) == fact(game)
    assert twin.core.key == game.core.key or game.over
    game.undo(len(game.history))
    assert (game.fen(), game.count(), game.core.key) == start


@pytest.mark.parametrize(
    ("text", "canonical"),
    [("s3n2d3", "S3 N2 D3"), ("S25", "S25 N1"), ("codingame tiebreak = draw", "S3 N2"), ("qubic S5", "S5 N1 D3")],
)
def test_canonical_specs(text, canonical):
    assert str(new_game(text).spec) == canonical


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (",", "names no game"),
        ("S1", "not 1"),
        ("S26", "to 25"),
        ("S17 N2", "to 16"),
        ("L4", "from 2 to 3"),
        ("gomoku S4", "from 2 to 4"),
        ("N5", "N must"),
        ("D1", "D must"),
        ("T5", "T must"),
        ("S3 S3", "S is given twice"),
        ("line=exact line=exact", "line is given twice"),
        ("tiebreak=count", "N2 or more"),
        ("free=far", "anywhere or nearest"),
        ("lines=exact", "did you mean line"),
        ("ultimat", "did you mean ultimate"),
        ("triumph.", "did you mean triumph"),
        ("'gomoku'", "did you mean gomoku"),
        ("S3 gomoku", "come first"),
        ("S\u0663", "unknown part"),
        ("S" + "9" * 500, "whole number"),
        ("S3 " * 1000, "longer than"),
    ],
)
def test_bad_specs_name_the_cause(text, cause):
    with pytest.raises(SpecError, match=cause):
        new_game(text)


@pytest.mark.parametrize("fen", ["x../.o./___ x 1,1", "X3O4 P1 1,1", "x2/1o1/.2  x  01,1"])
def test_other_spellings_of_a_position(fen):
    assert new_game("classic").restarted(fen).fen() == "x2/1o1/3 x 1,1"


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        ("3/3/3 x", "too short"),
        ("3/3/3 x - 0", "one word too many"),
        ("3/3 x -", "2 rows"),
        ("4/2/3 x -", "row 0 .* 4 cells"),
        ("8 x -", "8 cells"),
        ("9x x -", "10 cells"),
        ("0/3/3 x -", "no run"),
        ("9" * 5000 + " x -", "no run"),
        ("t8 x -", "t in the cells"),
        ("9 t -", "x or o, not t"),
        ("xxx/ooo/3 x -", "lines of two teams"),
        ("x8 o 1,1", "empty cell"),
        ("x8 o 3,0", "0 to 2"),
    ],
)
def test_bad_positions_name_the_cause(fen, cause):
    with pytest.raises(InputError, match=cause):
        new_game("classic").restarted(fen)


def test_a_long_run_is_no_exact_line():
    fen = "xxxx1/5/5/5/5 o -"
    assert not new_game("L3 S5 line=exact").restarted(fen).over
    assert new_game("L3 S5").restarted(fen).line() == [(1, 0), (2, 0), (3, 0)]


def test_the_last_cell_of_the_largest_board_is_a_move():
    game = new_game("S16 N4 D4")
    game.play_words(["65535,65535,65535,65535"])
    assert game.fen() == f"{2**64 - 1}x o 65535,65535,65535,65535"
    assert len(game.moves()) == 65535
    assert game.restarted(f"{2**64 - 1}x o -").count() == 2**64 - 1
