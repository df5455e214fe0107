from random import Random

import pytest

from engine.registry import new_game
from tests.driver import Engine, run, talk

AFTER_THE_CENTRE = [f"{row} {column}" for row in (3, 4, 5) for column in (3, 4, 5) if (row, column) != (4, 4)]


def turn(last, *cells):
    return "\n".join([last, str(len(cells)), *cells]) + "\n"


def cell(game, move):
    return " ".join(reversed(game.format_move(move).split(",")))


@pytest.mark.parametrize(("spec", "flags"), [("codingame", []), ("classic", ["--game", "classic"])])
def test_a_whole_game_against_random_moves(spec, flags):
    game, rng = new_game(spec), Random(1)
    with Engine(*flags, "--option", "MoveOverhead=1000") as engine:
        while not game.over:
            cells = {cell(game, move): move for move in game.moves()}
            last = cell(game, game.history[-1]) if game.history else "-1 -1"
            engine.send(turn(last, *rng.sample(list(cells), len(cells))))
            [answer] = engine.until("")
            assert answer in cells
            game.play(cells[answer])
            if not game.over:
                game.play(game.random_move(rng))


def test_the_row_comes_first_and_the_list_is_kept_to():
    script = turn("0 5", "2 7", "8 8").replace("\n", " \r\n\r\n") + turn("7 3 good luck", "3 1", "0 0")
    assert talk(f"\ufeff{script}") == ["2 7", "3 1"]


def test_minus_one_begins_another_game():
    assert talk(turn("-1 -1", "4 4") * 2) == ["4 4", "4 4"]


def test_an_illegal_move_is_answered_in_the_free_text_and_changes_nothing():
    done = run(turn("-1 -1", "4 4") + turn("0 0", "1 1") + turn("3 3", "2 2"))
    error = "error illegal move 0 0: one that is legal is 3 3"
    assert done.stdout.decode().splitlines() == ["4 4", f"1 1 {error}", "2 2"]
    assert done.stderr.decode().splitlines() == [error]


def test_stray_lines_go_to_the_debug_stream():
    script = "0 0\nhello\n500\n" + turn("4 4", "x y", "3 5") + "7\n" + turn("1 7", "5 5")
    done = run(script)
    assert done.stdout.decode().splitlines() == ["3 5", "5 5"]
    assert done.stderr.decode().splitlines() == [
        "error hello is neither ROW COLUMN nor a count",
        "error the count must be from 0 to 81, not 500",
        "error x y in the list of moves is not ROW COLUMN",
        "error the count 7 must follow the other side's ROW COLUMN, or -1 -1",
    ]


def test_another_game_is_not_played():
    done = run(turn("4 4", *AFTER_THE_CENTRE), "--game", "gomoku", "--strict")
    assert done.returncode == 1
    assert done.stderr == b"error CodinGame has only the games codingame and classic, and not L5 S15 N1\n"
