from random import Random

from hypothesis import given

from engine.grid.drawing import MAX_COLUMNS, MAX_ROWS
from engine.grid.game import GridGame
from engine.registry import new_game
from tests.specs import grid_specs, random_walk


@given(grid_specs())
def test_every_board_fits_a_screen(spec):
    game = GridGame(spec)
    for _ in random_walk(game, Random(1), most=2):
        *picture, status = game.board().splitlines()
        assert len(picture) <= MAX_ROWS + 1
        assert max(map(len, picture)) <= MAX_COLUMNS
        assert status.startswith(game.status())
        marked = "".join(picture).count("[.]")
        assert marked == game.count() or picture[-1].startswith("showing")


def test_bars_count_the_levels_and_labels_are_hexadecimal():
    lines = new_game("S2 N4").board().splitlines()
    assert lines[0].split() == list("0123456789ABCDEF")
    assert lines[1].replace("[.]", ".") == "0 ..|..||..|..|||..|..||..|.."


def test_a_board_too_large_shows_the_allowed_area():
    game = new_game("S4 N4")
    game.play_words(["27,201"])
    assert game.board().splitlines() == [
        "   108 109 110 111",
        "36  [.] [.] [.] [.]",
        "37  [.] [.] [.] [.]",
        "38  [.] [.] [.] [.]",
        "39  [.] [.] [.] [.]",
        "showing 108,36 to 111,39 of a board that runs from 0,0 to 255,255",
        "o to move in 108,36 to 111,39; last move 27,201",
    ]
